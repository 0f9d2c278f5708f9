//! Actions with their macros and templates filled in, and their labels checked.

use super::patterns::Pattern;
use super::{Compiler, Macro, Property, all};
use crate::syntax::{self, ActionKind, Name};
use crate::{Symbol, Value};

#[derive(Clone)]
pub(crate) enum Action {
    Make { label: Symbol, kind: Symbol, items: Vec<Item> },
    Remove(Target),
    Set(Target, Vec<Item>),
    Java { label: Option<Symbol>, is_empty: bool },
}

/// The annotations that a label bound or, with `within`, those inside its span.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub label: Symbol,
    pub kind: Option<Symbol>,
    pub within: bool,
}

#[derive(Clone)]
pub(crate) enum Item {
    Literal(Symbol, Value<'static>),
    Copy(Symbol, Target, Property),
    CopyAll(Target),
}

impl Target {
    fn new(label: &Name, kind: &Option<Name>, within: bool) -> Self {
        Self { label: Symbol::new(&label.text), kind: kind.as_ref().map(|kind| Symbol::new(&kind.text)), within }
    }
}

impl Action {
    fn labels(&self) -> impl Iterator<Item = Symbol> {
        let (own, items) = match self {
            Self::Make { label, items, .. } => (Some(*label), &items[..]),
            Self::Set(target, items) => (Some(target.label), &items[..]),
            Self::Remove(target) => (Some(target.label), &[][..]),
            Self::Java { label, .. } => (*label, &[][..]),
        };
        own.into_iter().chain(items.iter().filter_map(|item| match item {
            Item::Literal(..) => None,
            Item::Copy(_, from, _) | Item::CopyAll(from) => Some(from.label),
        }))
    }
}

impl Compiler<'_, '_> {
    /// Labels go unchecked if the pattern is itself faulty.
    pub(super) fn actions(
        &mut self,
        rule: &Name,
        written: &[syntax::Action],
        pattern: Option<&Pattern>,
    ) -> Option<Vec<Action>> {
        let actions = all(written.iter().map(|written| {
            let action = self.action(written)?;
            let unknown = action.labels().find(|label| pattern.is_some_and(|pattern| !pattern.labels.contains(label)));
            match unknown {
                Some(label) => self.fail(written.span, format!("the pattern of {} has no label :{label}", rule.text)),
                None => Some(action),
            }
        }))?;
        if actions.iter().any(|action| matches!(action, Action::Java { is_empty: false, .. })) {
            self.flag_java(rule);
        }
        Some(actions)
    }

    pub(super) fn action(&mut self, action: &syntax::Action) -> Option<Action> {
        let symbol = |name: &Name| Symbol::new(&name.text);
        let target = |target: &syntax::Target| Target::new(&target.label, &target.kind, target.within);
        Some(match &action.kind {
            ActionKind::Make { label, kind, items } => {
                Action::Make { label: symbol(label), kind: symbol(kind), items: self.items(items)? }
            }
            ActionKind::Remove(removed) => Action::Remove(target(removed)),
            ActionKind::Set(changed, items) => Action::Set(target(changed), self.items(items)?),
            ActionKind::Java(label, java) => {
                Action::Java { label: label.as_ref().map(symbol), is_empty: java.is_empty }
            }
            ActionKind::Macro(name) => match self.macro_named(name)? {
                Macro::Action(action) => action,
                _ => return self.fail(name.span, format!("the macro {} is a pattern, not an action", name.text)),
            },
        })
    }

    fn items(&mut self, items: &[syntax::Item]) -> Option<Vec<Item>> {
        all(items.iter().map(|item| {
            Some(match item {
                syntax::Item::Literal(feature, literal) => {
                    Item::Literal(Symbol::new(&feature.text), self.literal(literal)?)
                }
                syntax::Item::Copy { feature, label, kind, property } => {
                    Item::Copy(Symbol::new(&feature.text), Target::new(label, kind, false), self.property(property)?)
                }
                syntax::Item::CopyAll { label, kind } => Item::CopyAll(Target::new(label, kind, false)),
            })
        }))
    }
}
