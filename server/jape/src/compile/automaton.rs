//! A phase's rules as one Glushkov automaton: a state for each element as written, and no empty moves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::patterns::{Pattern, Shape};
use super::{Condition, push_new};
use crate::Symbol;
use crate::syntax::Repeat;

const MAX_STATES_OF_RULE: usize = 20_000;
const MAX_MOVES_OF_PHASE: usize = 5_000_000;

/// What one annotation must be.
#[derive(Clone)]
pub(crate) struct Constraint {
    pub kind: Symbol,
    pub conditions: Vec<Condition>,
}

/// One pair of braces: annotations that must start here, and others that must not.
#[derive(Default)]
pub(crate) struct Element {
    pub required: Vec<Constraint>,
    pub forbidden: Vec<Constraint>,
}

pub(crate) struct State {
    /// What is consumed on entering it.
    pub element: u32,
    /// Its place in `label_sets`.
    pub labels: u32,
    pub rule: u32,
    /// The [bits](bit) of the types that its element requires.
    pub needs: u64,
    /// Whether any state leads to it, so that two paths may meet here.
    pub has_predecessor: bool,
    pub accepts: bool,
    pub next: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Automaton {
    pub states: Vec<State>,
    pub first: Vec<u32>,
    pub elements: Vec<Element>,
    /// The labels around each state's element. The first set is empty.
    pub label_sets: Vec<Vec<Symbol>>,
    pub required_kinds: Vec<Symbol>,
}

impl Automaton {
    /// Numbers the types that elements require. All other types share the next number.
    pub(crate) fn slot(&self, kind: Symbol) -> u32 {
        self.required_kinds.iter().position(|&other| other == kind).unwrap_or(self.required_kinds.len()) as u32
    }
}

/// A set of types as one word lets most states be ruled out at a glance. Past 64 types, bits are shared.
#[inline]
pub(crate) fn bit(slot: u32) -> u64 {
    1 << (slot % 64)
}

/// The states at which a part of a pattern begins and ends.
#[derive(Default)]
struct Fragment {
    first: Vec<u32>,
    last: Vec<u32>,
    required: bool,
}

#[derive(Default)]
pub(super) struct Builder {
    automaton: Automaton,
    negation_grouping: bool,
    /// By address. The pattern is held, so that the address stays its own.
    elements: FxHashMap<*const Pattern, (u32, Arc<Pattern>)>,
    label_sets: FxHashMap<Vec<Symbol>, u32>,
    rule: u32,
    first_state_of_rule: usize,
    moves: usize,
}

impl Builder {
    pub(super) fn new(negation_grouping: bool) -> Self {
        let mut builder = Self { negation_grouping, ..Self::default() };
        builder.label_set(Vec::new());
        builder
    }

    pub(super) fn finish(mut self) -> Automaton {
        for state in &mut self.automaton.states {
            state.next.sort_unstable();
            state.next.dedup();
        }
        self.automaton
    }

    pub(super) fn add_rule(&mut self, rule: usize, pattern: &Arc<Pattern>) -> Result<(), String> {
        (self.rule, self.first_state_of_rule) = (rule as u32, self.automaton.states.len());
        let whole =
            self.fragment(pattern, 0).inspect_err(|_| self.automaton.states.truncate(self.first_state_of_rule))?;
        whole.last.iter().for_each(|&state| self.automaton.states[state as usize].accepts = true);
        self.automaton.first.extend(whole.first);
        Ok(())
    }

    fn fragment(&mut self, pattern: &Arc<Pattern>, labels: u32) -> Result<Fragment, String> {
        match &pattern.shape {
            Shape::Element(tests) => {
                let state = self.automaton.states.len();
                if state - self.first_state_of_rule == MAX_STATES_OF_RULE {
                    return Err(format!(
                        "has over {MAX_STATES_OF_RULE} elements, once ranges and macros are written out"
                    ));
                }
                let (element, mut needs) = (self.element(pattern, tests), 0);
                for (test, _) in tests.iter().filter(|(_, negated)| !negated) {
                    push_new(&mut self.automaton.required_kinds, test.kind);
                    needs |= bit(self.automaton.slot(test.kind));
                }
                self.automaton.states.push(State {
                    element,
                    labels,
                    rule: self.rule,
                    needs,
                    has_predecessor: false,
                    accepts: false,
                    next: Vec::new(),
                });
                Ok(Fragment { first: vec![state as u32], last: vec![state as u32], required: true })
            }
            Shape::Sequence(parts) => parts.iter().try_fold(Fragment::default(), |before, part| {
                let after = self.fragment(part, labels)?;
                self.join(before, after)
            }),
            Shape::Choice(parts) => {
                parts.iter().try_fold(Fragment { required: true, ..Fragment::default() }, |mut any, part| {
                    let option = self.fragment(part, labels)?;
                    any.first.extend(option.first);
                    any.last.extend(option.last);
                    Ok(Fragment { required: any.required && option.required, ..any })
                })
            }
            Shape::Group(inside, repeat, label) => {
                let mut around = self.automaton.label_sets[labels as usize].clone();
                around.extend(label.filter(|label| !around.contains(label)));
                around.sort_by_key(|label| label.name());
                let labels = self.label_set(around);
                self.repeated(inside, *repeat, labels)
            }
        }
    }

    /// Writes `(a)[1,3]` as `a (a (a)?)?`, which has fewer moves than `a (a)? (a)?`.
    fn repeated(&mut self, inside: &Arc<Pattern>, repeat: Repeat, labels: u32) -> Result<Fragment, String> {
        let mut copies = Vec::new();
        for _ in 0..repeat.most.unwrap_or(1) {
            copies.push(self.fragment(inside, labels)?);
        }
        if repeat.most.is_none() {
            self.link(&copies[0].last, &copies[0].first)?;
        }
        copies.into_iter().enumerate().try_rfold(Fragment::default(), |after, (index, copy)| {
            let joined = self.join(copy, after)?;
            Ok(Fragment { required: joined.required && index < repeat.least, ..joined })
        })
    }

    fn join(&mut self, mut before: Fragment, mut after: Fragment) -> Result<Fragment, String> {
        self.link(&before.last, &after.first)?;
        if !before.required {
            before.first.append(&mut after.first);
        }
        if !after.required {
            after.last.append(&mut before.last);
        }
        Ok(Fragment { first: before.first, last: after.last, required: before.required || after.required })
    }

    fn link(&mut self, from: &[u32], to: &[u32]) -> Result<(), String> {
        if self.moves + from.len() * to.len() > MAX_MOVES_OF_PHASE {
            return Err(format!("takes its phase past {MAX_MOVES_OF_PHASE} ways for one element to follow another"));
        }
        self.moves += from.len() * to.len();
        to.iter().for_each(|&state| self.automaton.states[state as usize].has_predecessor |= !from.is_empty());
        from.iter().for_each(|&state| self.automaton.states[state as usize].next.extend(to));
        Ok(())
    }

    fn label_set(&mut self, labels: Vec<Symbol>) -> u32 {
        *self.label_sets.entry(labels).or_insert_with_key(|labels| {
            self.automaton.label_sets.push(labels.clone());
            self.automaton.label_sets.len() as u32 - 1
        })
    }

    /// Tests of one type and sign describe one annotation.
    fn element(&mut self, pattern: &Arc<Pattern>, tests: &[(Constraint, bool)]) -> u32 {
        let known = self.elements.entry(Arc::as_ptr(pattern)).or_insert_with(|| {
            let mut element = Element::default();
            for (test, negated) in tests {
                let side = if *negated { &mut element.forbidden } else { &mut element.required };
                match side.iter_mut().find(|other| other.kind == test.kind && (!negated || self.negation_grouping)) {
                    Some(merged) => merged.conditions.extend_from_slice(&test.conditions),
                    None => side.push(test.clone()),
                }
            }
            self.automaton.elements.push(element);
            (self.automaton.elements.len() as u32 - 1, pattern.clone())
        });
        known.0
    }
}
