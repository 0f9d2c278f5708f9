//! The parser's place among the tokens, and the small things that every part of a grammar is made of.

use postil_text::Span;

use super::lexer::{KEYWORDS, Kind, Token, lex};
use super::{Literal, LiteralKind, Name, Property, SyntaxError};
use crate::Value;

pub(crate) const MAX_NESTING: usize = 100;

pub(super) type Parsed<T> = Result<T, SyntaxError>;

pub(super) struct Parser<'t> {
    text: &'t str,
    tokens: Vec<Token>,
    pub at: usize,
    depth: usize,
    pub errors: Vec<SyntaxError>,
}

impl<'t> Parser<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, tokens: lex(text), at: 0, depth: 0, errors: Vec::new() }
    }

    pub(super) fn ahead(&self, by: usize) -> &Token {
        &self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub(super) fn kind(&self) -> &Kind {
        &self.ahead(0).kind
    }

    pub(super) fn span(&self) -> Span {
        self.ahead(0).span
    }

    pub(super) fn text_ahead(&self, by: usize) -> &'t str {
        &self.text[self.ahead(by).span]
    }

    pub(super) fn since(&self, first: Span) -> Span {
        Span::new(first.start, self.tokens[self.at.saturating_sub(1)].span.end.max(first.start))
    }

    /// Moves past the current token, and gives it as a name.
    pub(super) fn take(&mut self) -> Name {
        let name = Name { text: self.text_ahead(0).to_owned(), span: self.span() };
        self.at += usize::from(*self.kind() != Kind::End);
        name
    }

    /// Whether this mark or keyword comes next.
    pub(super) fn sees(&self, wanted: &str) -> bool {
        match self.kind() {
            Kind::Keyword(keyword) => *keyword == wanted,
            _ => self.text_ahead(0) == wanted,
        }
    }

    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        let seen = self.sees(wanted);
        self.at += usize::from(seen);
        seen
    }

    pub(super) fn expect(&mut self, mark: &str, purpose: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}` {purpose}"))) }
    }

    /// A keyword with a space before its colon.
    pub(super) fn sees_split_keyword(&self) -> bool {
        let is_it = |keyword: &&str| keyword.trim_end_matches(':').eq_ignore_ascii_case(self.text_ahead(0));
        self.text_ahead(1) == ":" && KEYWORDS.iter().any(is_it)
    }

    pub(super) fn expected(&self, what: &str) -> SyntaxError {
        let found = self.text_ahead(0);
        let message = match self.kind() {
            Kind::Invalid(message) => message.clone(),
            Kind::End => format!("expected {what}, but the file ends"),
            _ if self.sees_split_keyword() => format!("write `{found}:` with no space before the colon"),
            _ if found.starts_with(['“', '”']) => format!("`{found}` is a curly quote; write a straight one"),
            _ => format!("expected {what}, but found `{found}`"),
        };
        SyntaxError { span: self.span(), message }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(SyntaxError { span: self.span(), message: format!("this is nested over {MAX_NESTING} deep") });
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub(super) fn sees_identifier(&self) -> bool {
        *self.kind() == Kind::Name && !self.sees_split_keyword()
    }

    pub(super) fn identifier(&mut self, what: &str) -> Parsed<Name> {
        if *self.kind() == Kind::Name { Ok(self.take()) } else { Err(self.expected(what)) }
    }

    /// The name of a type or a feature, which may be quoted.
    pub(super) fn name(&mut self, what: &str) -> Parsed<Name> {
        match self.kind() {
            Kind::Literal(Value::Text(text)) => Ok(Name { text: text.to_string(), span: self.take().span }),
            _ => self.identifier(what),
        }
    }

    pub(super) fn integer(&mut self, what: &str) -> Parsed<i64> {
        let &Kind::Literal(Value::Integer(number)) = self.kind() else { return Err(self.expected(what)) };
        self.at += 1;
        Ok(number)
    }

    pub(super) fn property(&mut self) -> Parsed<Option<Property>> {
        Ok(if self.eat(".") {
            Some(Property::Feature(self.name("a feature's name")?))
        } else if self.eat("@") {
            Some(Property::Meta(self.identifier("string, cleanString or length")?))
        } else {
            None
        })
    }

    pub(super) fn literal(&mut self) -> Parsed<Literal> {
        let first = self.span();
        let kind = match self.kind().clone() {
            Kind::Literal(value) => {
                self.at += 1;
                LiteralKind::Plain(value)
            }
            Kind::Name => LiteralKind::Plain(self.take().text.into()),
            _ if self.eat("[") => self.nested(Self::template_call)?,
            _ => return Err(self.expected("a value")),
        };
        Ok(Literal { kind, span: self.since(first) })
    }

    fn template_call(&mut self) -> Parsed<LiteralKind> {
        let (name, mut arguments) = (self.identifier("a template's name")?, Vec::new());
        while !self.eat("]") {
            let parameter = self.identifier("a parameter or `]`")?;
            self.expect("=", "after the parameter")?;
            arguments.push((parameter, self.literal()?));
            self.eat(",");
        }
        Ok(LiteralKind::Template(name, arguments))
    }
}
