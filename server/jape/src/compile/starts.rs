//! An index of the rules by their first tests, so that most rules are never tried at most places.

use rustc_hash::FxHashMap;

use super::{Automaton, Condition, Constraint, Property, push_new};
use crate::{Document, Id, Symbol};

#[derive(Default)]
pub(crate) struct Starts {
    /// States whose element has only negations.
    anywhere: Vec<u32>,
    by_slot: Vec<OfKind>,
    kinds: Vec<Symbol>,
}

#[derive(Default)]
struct OfKind {
    always: Vec<u32>,
    by_feature: Vec<(Symbol, ByText)>,
}

#[derive(Default)]
struct ByText {
    states: FxHashMap<String, Vec<u32>>,
    /// The [`sketch`] of every key, which spares most texts the hashing.
    sketches: u128,
}

#[inline]
fn sketch(text: &str) -> u128 {
    1 << ((text.len() * 29 + usize::from(text.bytes().next().unwrap_or(0))) % 128)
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

impl Starts {
    pub(super) fn new(automaton: &Automaton) -> Self {
        let mut starts = Self::default();
        starts.by_slot.resize_with(automaton.required_kinds.len() + 1, OfKind::default);
        for &state in &automaton.first {
            let required = &automaton.elements[automaton.states[state as usize].element as usize].required;
            let Some(constraint) = required.iter().find(|constraint| key(constraint).is_some()).or(required.first())
            else {
                starts.anywhere.push(state);
                continue;
            };
            push_new(&mut starts.kinds, constraint.kind);
            let of_kind = &mut starts.by_slot[automaton.slot(constraint.kind) as usize];
            match key(constraint) {
                Some((name, text)) => {
                    let known = of_kind.by_feature.iter().position(|(other, _)| *other == name);
                    let place = known.unwrap_or(of_kind.by_feature.len());
                    of_kind.by_feature.extend(known.is_none().then(|| (name, ByText::default())));
                    let (_, by_text) = &mut of_kind.by_feature[place];
                    by_text.sketches |= sketch(text);
                    by_text.states.entry(text.to_owned()).or_default().push(state);
                }
                None => of_kind.always.push(state),
            }
        }
        starts
    }

    pub(crate) fn can_start_in(&self, document: &Document) -> bool {
        !self.anywhere.is_empty() || self.kinds.iter().any(|&kind| !document.layer(kind).is_empty())
    }

    /// Fills `states` with those worth trying where these annotations start (each by its slot and id), in the order of the rules.
    #[inline]
    pub(crate) fn find(&self, document: &Document, here: impl Iterator<Item = (u32, Id)>, states: &mut Vec<u32>) {
        states.clear();
        self.anywhere.iter().for_each(|&state| states.push(state));
        for (slot, id) in here {
            let of_kind = &self.by_slot[slot as usize];
            of_kind.always.iter().for_each(|&state| states.push(state));
            for (name, by_text) in &of_kind.by_feature {
                let find = |text: &str| (by_text.sketches & sketch(text) != 0).then(|| by_text.states.get(text))?;
                if let Some(Some(found)) = document.with_text(id, *name, find) {
                    states.extend(found);
                }
            }
        }
        if states.len() > 1 {
            states.sort_unstable();
            states.dedup();
        }
    }
}
