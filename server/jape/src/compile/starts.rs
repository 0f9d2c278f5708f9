//! An index of the rules by their first tests, so that most rules are never tried at most places.

use rustc_hash::FxHashMap;

use super::{Automaton, Condition, Constraint, Property};
use crate::{Document, Id, Symbol, Value};

#[derive(Default)]
pub(crate) struct Starts {
    /// States whose element has only negations.
    anywhere: Vec<u32>,
    by_kind: Vec<OfKind>,
}

struct OfKind {
    kind: Symbol,
    always: Vec<u32>,
    by_feature: Vec<(Symbol, FxHashMap<String, Vec<u32>>)>,
}

/// A feature that must be exactly some string.
fn key(constraint: &Constraint) -> Option<(Symbol, &str)> {
    constraint.conditions.iter().find_map(|condition| match condition {
        Condition::Equal { property: Property::Feature(name), literal, negated: false } => {
            Some((*name, literal.as_text()?))
        }
        _ => None,
    })
}

fn find_or_push<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> &mut T {
    let place = list.iter().position(is_it).unwrap_or(list.len());
    if place == list.len() {
        list.push(new);
    }
    &mut list[place]
}

impl Starts {
    pub(super) fn new(automaton: &Automaton) -> Self {
        let mut starts = Self::default();
        for &state in &automaton.first {
            let required = &automaton.elements[automaton.states[state as usize].element as usize].required;
            let Some(constraint) = required.iter().find(|constraint| key(constraint).is_some()).or(required.first())
            else {
                starts.anywhere.push(state);
                continue;
            };
            let kind = constraint.kind;
            let empty = OfKind { kind, always: Vec::new(), by_feature: Vec::new() };
            let of_kind = find_or_push(&mut starts.by_kind, |other| other.kind == kind, empty);
            match key(constraint) {
                Some((name, text)) => {
                    let (_, by_text) =
                        find_or_push(&mut of_kind.by_feature, |other| other.0 == name, (name, FxHashMap::default()));
                    by_text.entry(text.to_owned()).or_default().push(state);
                }
                None => of_kind.always.push(state),
            }
        }
        starts
    }

    pub(crate) fn can_start_in(&self, document: &Document) -> bool {
        !self.anywhere.is_empty() || self.by_kind.iter().any(|of_kind| !document.layer(of_kind.kind).is_empty())
    }

    /// Fills `states` with those worth trying where these annotations start, in the order of the rules.
    #[inline]
    pub(crate) fn find(&self, document: &Document, here: impl Iterator<Item = (Symbol, Id)>, states: &mut Vec<u32>) {
        states.clear();
        states.extend(&self.anywhere);
        for (kind, id) in here {
            let Some(of_kind) = self.by_kind.iter().find(|of_kind| of_kind.kind == kind) else { continue };
            states.extend(&of_kind.always);
            for (name, by_text) in &of_kind.by_feature {
                if let Some(Value::Text(text)) = document.feature(id, *name) {
                    states.extend(by_text.get(&*text).into_iter().flatten());
                }
            }
        }
        if states.len() > 1 {
            states.sort_unstable();
            states.dedup();
        }
    }
}
