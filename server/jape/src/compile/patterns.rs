//! Patterns with their macros and templates filled in, and their names interned.

use std::cmp::Ordering;
use std::sync::Arc;

use fancy_regex::Regex;

use super::{Compiler, Constraint, Macro, all, push_new};
use crate::syntax::cursor::MAX_NESTING;
use crate::syntax::{self, Operator, PatternKind, Repeat};
use crate::{Symbol, Value, java_regex};

pub(super) struct Pattern {
    pub shape: Shape,
    pub labels: Vec<Symbol>,
    /// The types that its elements look for.
    pub kinds: Vec<Symbol>,
    /// The types that `contains` and `within` look for.
    pub kinds_around: Vec<Symbol>,
    depth: usize,
}

pub(super) enum Shape {
    /// Each test, and whether it is negated.
    Element(Vec<(Constraint, bool)>),
    Sequence(Vec<Arc<Pattern>>),
    Choice(Vec<Arc<Pattern>>),
    Group(Arc<Pattern>, Repeat, Option<Symbol>),
}

#[derive(Clone)]
pub(crate) enum Condition {
    Equal {
        property: Property,
        literal: Value<'static>,
        negated: bool,
    },
    Order {
        property: Property,
        literal: Value<'static>,
        wanted: Ordering,
        or_equal: bool,
    },
    Regex {
        property: Property,
        regex: Arc<Regex>,
        negated: bool,
    },
    /// `within`, or else `contains`.
    Context {
        within: bool,
        other: Constraint,
        negated: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Property {
    Feature(Symbol),
    Meta(Meta),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meta {
    String,
    CleanString,
    Length,
}

impl Pattern {
    fn new(shape: Shape) -> Self {
        let (mut labels, mut kinds, mut kinds_around, mut depth) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let parts = match &shape {
            Shape::Element(tests) => {
                for (test, _) in tests {
                    push_new(&mut kinds, test.kind);
                    if let [Condition::Context { other, .. }] = &test.conditions[..] {
                        push_new(&mut kinds_around, other.kind);
                    }
                }
                &[][..]
            }
            Shape::Sequence(parts) | Shape::Choice(parts) => parts,
            Shape::Group(inside, _, label) => {
                labels.extend(label);
                std::slice::from_ref(inside)
            }
        };
        for part in parts {
            part.labels.iter().for_each(|&label| push_new(&mut labels, label));
            part.kinds.iter().for_each(|&kind| push_new(&mut kinds, kind));
            part.kinds_around.iter().for_each(|&kind| push_new(&mut kinds_around, kind));
            depth = depth.max(part.depth + usize::from(matches!(shape, Shape::Group(..))));
        }
        Self { shape, labels, kinds, kinds_around, depth }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn pattern(&mut self, pattern: &syntax::Pattern) -> Option<Arc<Pattern>> {
        let shape = match &pattern.kind {
            PatternKind::Element(tests) => return self.element(self.file.text[pattern.span].to_owned(), tests),
            PatternKind::Macro(name) => {
                return match self.macro_named(name)? {
                    Macro::Pattern(pattern) => Some(pattern),
                    _ => self.fail(name.span, format!("the macro {} is an action, not a pattern", name.text)),
                };
            }
            PatternKind::Sequence(parts) => Shape::Sequence(all(parts.iter().map(|part| self.pattern(part)))?),
            PatternKind::Choice(parts) => Shape::Choice(all(parts.iter().map(|part| self.pattern(part)))?),
            PatternKind::Group { inside, repeat, label } => {
                Shape::Group(self.pattern(inside)?, *repeat, label.as_ref().map(|label| Symbol::new(&label.text)))
            }
        };
        match Pattern::new(shape) {
            deep if deep.depth > MAX_NESTING => {
                self.fail(pattern.span, format!("with its macros, this is nested over {MAX_NESTING} deep"))
            }
            compiled => Some(Arc::new(compiled)),
        }
    }

    fn element(&mut self, text: String, tests: &[syntax::Test]) -> Option<Arc<Pattern>> {
        if let Some(known) = self.elements.get(&text) {
            return Some(known.clone());
        }
        let tests = all(tests.iter().map(|test| Some((self.constraint(test)?, test.negated))))?;
        Some(self.elements.entry(text).or_insert(Arc::new(Pattern::new(Shape::Element(tests)))).clone())
    }

    fn constraint(&mut self, test: &syntax::Test) -> Option<Constraint> {
        let kind = Symbol::new(&test.kind.text);
        Some(Constraint { kind, conditions: all(test.condition.iter().map(|condition| self.condition(condition)))? })
    }

    fn condition(&mut self, condition: &syntax::Condition) -> Option<Condition> {
        match condition {
            syntax::Condition::Compare(property, operator, written) => {
                let (property, literal) = (self.property(property), self.literal(written));
                let (property, literal) = (property?, literal?);
                match *operator {
                    Operator::Equal { negated } => Some(Condition::Equal { property, literal, negated }),
                    Operator::Order { wanted, or_equal } => {
                        Some(Condition::Order { property, literal, wanted, or_equal })
                    }
                    Operator::Regex { whole, negated } => match java_regex::compile(&literal.to_string(), whole) {
                        Ok(regex) => Some(Condition::Regex { property, regex: Arc::new(regex), negated }),
                        Err(message) => self.fail(written.span, message),
                    },
                }
            }
            syntax::Condition::Context(relation, other) => {
                let (within, negated) = match relation.text.as_str() {
                    "contains" => (false, false),
                    "notContains" => (false, true),
                    "within" => (true, false),
                    "notWithin" => (true, true),
                    _ => {
                        return self
                            .fail(relation.span, "expected contains, notContains, within or notWithin, or a comma");
                    }
                };
                if other.negated {
                    self.warn(other.span, "`!` is ignored here; use notContains or notWithin".into());
                }
                Some(Condition::Context { within, other: self.constraint(other)?, negated })
            }
        }
    }

    pub(super) fn property(&mut self, property: &syntax::Property) -> Option<Property> {
        match property {
            syntax::Property::Feature(name) => Some(Property::Feature(Symbol::new(&name.text))),
            syntax::Property::Meta(name) => match name.text.as_str() {
                "string" => Some(Property::Meta(Meta::String)),
                "cleanString" => Some(Property::Meta(Meta::CleanString)),
                "length" => Some(Property::Meta(Meta::Length)),
                _ => self.fail(name.span, "after `@` comes string, cleanString or length"),
            },
        }
    }
}
