//! The breadth-first search from one place. Paths that reach the same state at the same offset merge, so it takes
//! polynomial time; only a search for every binding keeps them apart, and that one has a limit.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Judge;
use super::view::{Entry, View};
use crate::compile::{Element, Phase, bit};
use crate::{Document, Id, Symbol};

const MAX_PATHS: usize = 1_000_000;
/// For how many neighbouring places an element's failure is remembered.
const MEMO_WIDTH: usize = 4;

/// The rule that reached a limit, and which.
pub(super) type Limit = (u32, &'static str);
const TOO_MANY_PATHS: &str = "it can match in over a million ways from one place; narrow its repeats, or use appelt";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// The matches of fewest elements.
    Soonest,
    /// One match for each place at which a rule can end.
    EveryEnd,
    EveryBinding,
}

#[derive(Clone, Copy)]
pub(super) struct Match {
    pub rule: u32,
    pub end: u32,
    /// The number of its last link, or zero. In a search for every binding, equal bindings have equal numbers.
    pub bindings: u32,
}

/// An annotation bound by a set of labels, and the link before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link {
    before: u32,
    labels: u32,
    id: Id,
}

#[derive(Clone, Copy)]
struct Path {
    state: u32,
    bindings: u32,
    /// The index in the view of what comes next.
    at: usize,
}

#[derive(Default)]
pub(super) struct Search {
    pub matches: Vec<Match>,
    paths: Vec<Path>,
    links: Vec<Link>,
    link_numbers: FxHashMap<Link, u32>,
    /// State, offset and bindings. It outlives a search that found nothing, since none of it leads to a match.
    reached: FxHashSet<(u32, u32, u32)>,
    /// For each element, the places at which it has failed and the era in which it did.
    failures: Vec<(u32, u32)>,
    /// Advances whenever an action may have changed what a test finds.
    era: u32,
    /// The ways to consume the element at hand, as an end and bindings.
    ways: Vec<(u32, u32)>,
}

struct Context<'c> {
    phase: &'c Phase,
    judge: Judge<'c>,
    view: &'c View,
    goal: Goal,
}

impl Search {
    pub(super) fn begin_phase(&mut self, phase: &Phase) {
        self.forget();
        self.failures.resize(self.failures.len().max(phase.automaton.elements.len() * MEMO_WIDTH), (0, 0));
    }

    pub(super) fn forget(&mut self) {
        self.era += 1;
        self.forget_paths();
    }

    fn forget_paths(&mut self) {
        // Clearing takes as long as a table is large.
        self.reached.clear();
        self.reached.shrink_to(256);
        self.link_numbers.clear();
        self.link_numbers.shrink_to(256);
    }

    /// Leaves in `matches` those that begin with one of `states` at an index of the view, soonest first.
    pub(super) fn explore(
        &mut self,
        phase: &Phase,
        document: &Document,
        view: &View,
        at: usize,
        states: &[u32],
        goal: Goal,
    ) -> Result<(), Limit> {
        if goal == Goal::EveryBinding || self.reached.len() > MAX_PATHS {
            self.forget_paths();
        }
        self.matches.clear();
        self.paths.clear();
        self.links.clear();
        let context = Context { phase, judge: Judge { document, gave_up: Cell::new(false) }, view, goal };
        self.advance(&context, states, at, 0)?;
        let mut done = 0;
        while done < self.paths.len() && (goal != Goal::Soonest || self.matches.is_empty()) {
            let level = std::mem::replace(&mut done, self.paths.len())..self.paths.len();
            for index in level {
                let Path { state, bindings, at } = self.paths[index];
                self.advance(&context, &phase.automaton.states[state as usize].next, at, bindings)?;
            }
        }
        Ok(())
    }

    /// Tries to enter each of `states` by consuming what starts at an index of the view.
    fn advance(&mut self, context: &Context, states: &[u32], at: usize, bindings: u32) -> Result<(), Limit> {
        let (automaton, here) = (&context.phase.automaton, context.view.starting_with(at));
        let present = here.iter().fold(0, |bits, entry| bits | bit(entry.slot));
        for &number in states {
            let state = &automaton.states[number as usize];
            if state.needs & !present != 0 {
                continue;
            }
            let (memo, now) = (state.element as usize * MEMO_WIDTH + at % MEMO_WIDTH, (at as u32, self.era));
            if self.failures[memo] == now {
                continue;
            }
            self.consume(context, &automaton.elements[state.element as usize], state.labels, here, bindings);
            if context.judge.gave_up.get() {
                return Err((state.rule, "a regular expression in it backtracks too much"));
            }
            if self.ways.is_empty() {
                self.failures[memo] = now;
            }
            for &(end, bindings) in &self.ways {
                let apart = if context.goal == Goal::EveryBinding { bindings } else { 0 };
                if state.has_predecessor && !self.reached.insert((number, end, apart)) {
                    continue;
                }
                if state.accepts {
                    self.matches.push(Match { rule: state.rule, end, bindings });
                }
                if !state.next.is_empty() {
                    self.paths.push(Path { state: number, bindings, at: context.view.first_from(at, end) });
                }
            }
            if self.ways.len() + self.paths.len() + self.matches.len() > MAX_PATHS {
                return Err((state.rule, TOO_MANY_PATHS));
            }
        }
        Ok(())
    }

    /// Fills `ways` with every combination of annotations here that satisfies an element.
    fn consume(&mut self, context: &Context, element: &Element, labels: u32, here: &[Entry], bindings: u32) {
        self.ways.clear();
        if element.forbidden.iter().any(|unwanted| here.iter().any(|entry| context.judge.fits(unwanted, entry.id))) {
            return;
        }
        // An element with only negations consumes any one annotation.
        for entry in here
            .iter()
            .filter(|entry| element.required.first().is_none_or(|wanted| context.judge.fits(wanted, entry.id)))
        {
            let bindings = self.link(Link { before: bindings, labels, id: entry.id }, context.goal);
            self.ways.push((entry.end, bindings));
        }
        for wanted in element.required.iter().skip(1) {
            let earlier = self.ways.len();
            for entry in here.iter().filter(|entry| earlier > 0 && context.judge.fits(wanted, entry.id)) {
                for way in 0..earlier {
                    let (end, before) = self.ways[way];
                    let bindings = self.link(Link { before, labels, id: entry.id }, context.goal);
                    self.ways.push((end.max(entry.end), bindings));
                }
                if self.ways.len() > MAX_PATHS {
                    return;
                }
            }

            self.ways.drain(..earlier);
        }
    }

    fn link(&mut self, link: Link, goal: Goal) -> u32 {
        let mut add = || {
            self.links.push(link);
            self.links.len() as u32
        };
        match goal {
            _ if link.labels == 0 => link.before,
            Goal::EveryBinding => *self.link_numbers.entry(link).or_insert_with(add),
            _ => add(),
        }
    }

    /// Fills `bound` with a match's labels and their annotations, in the order of the text.
    pub(super) fn bound(&self, phase: &Phase, found: &Match, bound: &mut Vec<(Symbol, Id)>) {
        bound.clear();
        let mut number = found.bindings;
        while number > 0 {
            let link = self.links[number as usize - 1];
            bound.extend(phase.automaton.label_sets[link.labels as usize].iter().rev().map(|&label| (label, link.id)));
            number = link.before;
        }
        bound.reverse();
    }
}
