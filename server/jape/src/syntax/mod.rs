//! A grammar file as it is written, with a span on every node. Macros and templates are not yet expanded.

mod actions;
pub(crate) mod cursor;
pub mod lexer;
mod parser;
mod patterns;

pub use parser::parse;
use postil_text::Span;

use crate::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    /// The files after `Phases:`.
    pub listed: Vec<Name>,
    pub imports: Option<Java>,
    /// `ControllerStarted:` and its like.
    pub hooks: Vec<(Name, Java)>,
    pub phases: Vec<Phase>,
}

#[derive(Debug)]
pub struct Phase {
    pub name: Name,
    pub input: Vec<Name>,
    pub options: Vec<(Name, Name)>,
    pub definitions: Vec<Definition>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    pub body: Body,
    pub span: Span,
}

#[derive(Debug)]
pub enum Body {
    Rule {
        priority: i64,
        pattern: Pattern,
        actions: Vec<Action>,
    },
    PatternMacro(Pattern),
    ActionMacro(Action),
    Template(Literal),
    /// It has a syntax error. Its name is kept, so that its uses are not reported too.
    Broken,
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum PatternKind {
    /// `{Token.kind == word, !Lookup}`
    Element(Vec<Test>),
    Macro(Name),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Group {
        inside: Box<Pattern>,
        repeat: Repeat,
        label: Option<Name>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Repeat {
    pub least: usize,
    pub most: Option<usize>,
}

#[derive(Debug)]
pub struct Test {
    pub negated: bool,
    pub kind: Name,
    pub condition: Option<Condition>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Condition {
    Compare(Property, Operator, Literal),
    /// `within Sentence`
    Context(Name, Box<Test>),
}

#[derive(Debug)]
pub enum Property {
    /// `.kind`
    Feature(Name),
    /// `@length`
    Meta(Name),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Equal { negated: bool },
    Order { wanted: std::cmp::Ordering, or_equal: bool },
    Regex { whole: bool, negated: bool },
}

#[derive(Debug)]
pub struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum LiteralKind {
    Plain(Value<'static>),
    /// `[url page = "home"]`
    Template(Name, Vec<(Name, Literal)>),
}

/// A block of Java, braces included.
#[derive(Debug, Clone, Copy)]
pub struct Java {
    pub span: Span,
    pub is_empty: bool,
}

#[derive(Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ActionKind {
    /// `:dose.Dose = {unit = mg}`
    Make {
        label: Name,
        kind: Name,
        items: Vec<Item>,
    },
    /// The extension `@remove :x.Lookup`
    Remove(Target),
    /// The extension `@set :x.Token = {negated = true}`
    Set(Target, Vec<Item>),
    Java(Option<Name>, Java),
    Macro(Name),
}

/// `:x`, `:x.Token`, or `Token within :x`
#[derive(Debug)]
pub struct Target {
    pub label: Name,
    pub kind: Option<Name>,
    pub within: bool,
}

#[derive(Debug)]
pub enum Item {
    Literal(Name, Literal),
    /// `unit = :x.Token.string`, or `text = :x@string`
    Copy {
        feature: Name,
        label: Name,
        kind: Option<Name>,
        property: Property,
    },
    /// `:x`, or `:x.Lookup`
    CopyAll {
        label: Name,
        kind: Option<Name>,
    },
}
