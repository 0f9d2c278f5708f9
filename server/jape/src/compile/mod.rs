//! From syntax to phases that can run. Macros and templates carry over from each file to the next.

mod actions;
mod automaton;
mod patterns;
mod starts;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use actions::{Action, Item, Target};
pub(crate) use automaton::{Automaton, Constraint, Element, bit};
use patterns::Pattern;
pub(crate) use patterns::{Condition, Meta, Property};
use postil_text::Span;
use rustc_hash::FxHashMap;
pub(crate) use starts::Starts;

use crate::syntax::cursor::MAX_NESTING;
use crate::syntax::{self, Body, Definition, LiteralKind, Name, PatternKind};
use crate::{Grammar, Loader, Rule, SourceFile, Symbol, Value};

const MAX_FILES_LISTED: usize = 5_000;
const MAX_TEMPLATE_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Appelt,
    Brill,
    All,
    First,
    Once,
}

pub(crate) struct Options {
    pub control: Control,
    pub match_group: bool,
    negation_grouping: bool,
}

pub(crate) struct Phase {
    /// Empty for every type.
    pub input: Vec<Symbol>,
    pub options: Options,
    pub rules: Vec<CompiledRule>,
    pub automaton: Automaton,
    pub starts: Starts,
}

pub(crate) struct CompiledRule {
    pub source: Arc<Rule>,
    pub priority: i64,
    pub actions: Vec<Action>,
}

#[derive(Clone)]
enum Macro {
    Pattern(Arc<Pattern>),
    Action(Action),
    Broken,
}

/// Its methods give `None` for what is faulty, once they have reported it.
pub(crate) struct Compiler<'l, 's> {
    loader: &'l mut Loader<'s>,
    file: Arc<SourceFile>,
    files_listed: usize,
    macros: FxHashMap<String, Macro>,
    templates: FxHashMap<String, Option<Value<'static>>>,
    /// By their text, so that an element written many times is compiled once and tested once.
    elements: FxHashMap<String, Arc<Pattern>>,
    grammar: Grammar,
}

impl<'l, 's> Compiler<'l, 's> {
    pub(crate) fn new(loader: &'l mut Loader<'s>) -> Self {
        let file = Arc::new(SourceFile::new(PathBuf::new(), String::new()));
        let (macros, templates, elements, grammar) = Default::default();
        Self { loader, file, files_listed: 0, macros, templates, elements, grammar }
    }

    pub(crate) fn finish(self) -> Grammar {
        self.grammar
    }

    fn fail<T>(&mut self, span: Span, message: impl std::fmt::Display) -> Option<T> {
        self.loader.error(&self.file, span, message);
        None
    }

    fn warn(&mut self, span: Span, message: String) {
        self.loader.warn(&self.file, span, message);
    }

    fn flag_java(&mut self, name: &Name) {
        let problem = self.file.warning(name.span, format!("{} has Java, which Postil does not run", name.text));
        self.loader.problems.push(problem.clone());
        self.grammar.java.push(problem);
    }

    /// `listing` holds the files that led to this one.
    pub(crate) fn add_file(&mut self, file: &Arc<SourceFile>, listing: &mut Vec<PathBuf>) {
        let (parsed, errors) = syntax::parse(&file.text);
        let earlier = self.loader.problems.len();
        self.file = file.clone();
        self.loader.problems.extend(errors.iter().map(|error| file.error(error.span, &error.message)));
        parsed.hooks.iter().filter(|(_, java)| !java.is_empty).for_each(|(name, _)| self.flag_java(name));
        parsed.phases.iter().for_each(|phase| self.add_phase(phase));
        self.loader.problems[earlier..].sort_by_key(|problem| problem.span.start);

        listing.push(file.path.clone());
        for Name { text, span } in &parsed.listed {
            self.files_listed += 1;
            if self.files_listed > MAX_FILES_LISTED || listing.len() > MAX_NESTING {
                let message = format!("a grammar may list {MAX_FILES_LISTED} files, {MAX_NESTING} deep");
                self.loader.error(file, *span, message);
                break;
            }
            match self.loader.open_listed(file, *span, &format!("{text}.jape")) {
                Some(listed) if listing.contains(&listed.path) => {
                    self.loader.error(file, *span, format!("{text} leads back to this file"));
                }
                Some(listed) => self.add_file(&listed, listing),
                None => {}
            }
        }
        listing.pop();
    }

    fn add_phase(&mut self, phase: &syntax::Phase) {
        let mut input = Vec::new();
        phase.input.iter().for_each(|name| push_new(&mut input, Symbol::new(&name.text)));
        self.grammar.kinds_read.extend(&input);
        let options = self.options(&phase.options);
        let (mut automaton, mut rules) = (automaton::Builder::new(options.negation_grouping), Vec::new());
        for Definition { name, body, span } in &phase.definitions {
            let Body::Rule { priority, pattern, actions } = body else {
                self.define(name, body);
                continue;
            };
            let pattern = self.pattern(pattern);
            let actions = self.actions(name, actions, pattern.as_deref());
            let (Some(pattern), Some(actions)) = (pattern, actions) else { continue };
            for kind in pattern.kinds.iter().filter(|kind| !input.is_empty() && !input.contains(kind)) {
                self.warn(
                    name.span,
                    format!("{} tests {kind}, which it cannot see unless `Input:` lists it", name.text),
                );
            }
            if let Err(message) = automaton.add_rule(rules.len(), &pattern) {
                self.loader.error(&self.file, name.span, format!("{} {message}", name.text));
                continue;
            }
            let (name, phase, file) = (name.text.clone(), phase.name.text.clone(), self.file.clone());
            let mut reads = pattern.kinds.clone();
            pattern.kinds_around.iter().for_each(|&kind| push_new(&mut reads, kind));
            self.grammar.kinds_read.extend(&reads);
            let source = Arc::new(Rule { name, phase, line: file.line_of(span.start), file, span: *span, reads });
            rules.push(CompiledRule { source, priority: *priority, actions });
        }
        let automaton = automaton.finish();
        self.grammar.phases.push(Phase { input, options, rules, starts: Starts::new(&automaton), automaton });
    }

    fn options(&mut self, written: &[(Name, Name)]) -> Options {
        let mut options = Options { control: Control::Brill, match_group: false, negation_grouping: true };
        for (name, value) in written {
            match (name.text.to_lowercase().as_str(), value.text.to_lowercase().as_str()) {
                ("control", "appelt") => options.control = Control::Appelt,
                ("control", "brill") => options.control = Control::Brill,
                ("control", "all") => options.control = Control::All,
                ("control", "first") => options.control = Control::First,
                ("control", "once") => options.control = Control::Once,
                ("control", _) => {
                    self.warn(value.span, "control is appelt, brill, all, first or once, so this is ignored".into());
                }
                ("matchgroup", value) => options.match_group = matches!(value, "true" | "yes" | "y"),
                ("negationgrouping", value) => options.negation_grouping = !matches!(value, "false" | "no" | "n"),
                ("debug", _) => {}
                _ => self.warn(name.span, "the options are control, negationGrouping, matchGroup and debug".into()),
            }
        }
        options
    }

    fn define(&mut self, name: &Name, body: &Body) {
        let defined = match body {
            Body::Template(literal) => {
                let value = self.literal(literal);
                self.templates.insert(name.text.clone(), value);
                // The same text may now mean another value.
                return self.elements.clear();
            }
            Body::PatternMacro(syntax::Pattern { kind: PatternKind::Macro(other), .. }) => self.macro_named(other),
            Body::PatternMacro(pattern) => self.pattern(pattern).map(Macro::Pattern),
            Body::ActionMacro(action) => self.action(action).map(Macro::Action),
            Body::Rule { .. } | Body::Broken => {
                self.templates.entry(name.text.clone()).or_default();
                None
            }
        };
        self.macros.insert(name.text.clone(), defined.unwrap_or(Macro::Broken));
    }

    fn macro_named(&mut self, name: &Name) -> Option<Macro> {
        match self.macros.get(&name.text) {
            Some(Macro::Broken) => None,
            Some(found) => Some(found.clone()),
            None => self.fail(name.span, format!("no macro called {} is defined before this point", name.text)),
        }
    }

    fn literal(&mut self, literal: &syntax::Literal) -> Option<Value<'static>> {
        let (name, arguments) = match &literal.kind {
            LiteralKind::Plain(value) => return Some(value.clone()),
            LiteralKind::Template(name, arguments) => (name, arguments),
        };
        let Some(template) = self.templates.get(&name.text) else {
            return self.fail(name.span, format!("no template called {} is defined before this point", name.text));
        };
        let mut value = template.clone()?;
        for (parameter, argument) in arguments {
            let (placeholder, argument) = (format!("${{{}}}", parameter.text), self.literal(argument)?.to_string());
            let text = value.as_text().unwrap_or_default();
            value = match text.matches(&placeholder).count() {
                0 => return self.fail(parameter.span, format!("the template {} has no {placeholder}", name.text)),
                uses if text.len() + uses * argument.len() > MAX_TEMPLATE_BYTES => {
                    return self.fail(literal.span, "this value is longer than the limit of 1 MB");
                }
                _ => text.replace(&placeholder, &argument).into(),
            };
        }
        Some(value)
    }
}

fn push_new<T: PartialEq>(set: &mut Vec<T>, member: T) {
    if !set.contains(&member) {
        set.push(member);
    }
}

/// As `collect`, but it goes on past a failure, so that every one is reported.
fn all<T>(results: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
