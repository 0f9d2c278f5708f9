//! Runs phases over a document: finds the matches at each place, and lets the control style choose among them.

mod actions;
mod conditions;
mod search;
mod view;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use postil_text::Span;
use search::{Goal, Search};
use view::View;

use crate::compile::{Control, Phase};
use crate::{Document, Id, Rule, Symbol};

/// How many annotations the rules may bind and make in one document, beyond ten for each byte of its text.
const MAX_BOUND_AND_MADE: usize = 5_000_000;

/// A rule has matched, and its actions have run.
pub struct Firing<'f> {
    pub rule: &'f Arc<Rule>,
    /// The whole match, with its unlabelled context.
    pub span: Span,
    /// Each label with each annotation that it bound, in the order of the text.
    pub bound: &'f [(Symbol, Id)],
    pub made: Range<Id>,
    pub document: &'f Document<'f>,
}

impl Firing<'_> {
    /// Each label that bound something, with its span.
    pub fn bindings(&self) -> Vec<(Symbol, Span)> {
        let mut bindings: Vec<(Symbol, Span)> = Vec::new();
        for &(label, _) in self.bound {
            if bindings.iter().all(|(other, _)| *other != label) {
                bindings.extend(actions::span_of(self.document, self.bound, label).map(|span| (label, span)));
            }
        }
        bindings
    }
}

/// A rule reached a limit, so the document's annotations are incomplete.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}:{}: the rule {} was stopped: {reason}", rule.file.path.display(), rule.line, rule.name)]
pub struct Stopped {
    pub rule: Arc<Rule>,
    /// Where its match began.
    pub offset: usize,
    pub reason: &'static str,
}

pub(crate) fn phases<'a>(
    phases: &'a [Phase],
    document: &mut Document<'a>,
    observe: &mut dyn FnMut(Firing),
) -> Result<(), Stopped> {
    let allowance = MAX_BOUND_AND_MADE + 10 * document.text().len();
    let (view, search, bound) = Default::default();
    let mut run = Run { document, observe, view, search, bound, allowance };
    phases.iter().try_for_each(|phase| run.phase(phase))
}

struct Run<'r, 'a> {
    document: &'r mut Document<'a>,
    observe: &'r mut dyn FnMut(Firing),
    view: View,
    search: Search,
    bound: Vec<(Symbol, Id)>,
    allowance: usize,
}

impl<'a> Run<'_, 'a> {
    fn phase(&mut self, phase: &'a Phase) -> Result<(), Stopped> {
        if !phase.starts.can_start_in(self.document) {
            return Ok(());
        }
        self.view.freeze(self.document, phase);
        self.search.begin_phase(phase);
        let (mut at, mut states) = (0, Vec::new());
        while let here @ [first, ..] = self.view.starting_with(at) {
            let (start, next) = (first.start as usize, at + here.len());
            phase.starts.find(self.document, here.iter().map(|entry| (entry.slot, entry.id)), &mut states);
            if states.is_empty() {
                at = next;
                continue;
            }
            let end = self.fire_at(phase, at, &mut states).map_err(|(rule, reason)| Stopped {
                rule: phase.rules[rule as usize].source.clone(),
                offset: start,
                reason,
            })?;
            at = match (end, phase.options.control) {
                (None, _) | (_, Control::All) => next,
                (_, Control::Once) => break,
                (Some(end), _) => self.view.first_from(at, end),
            };
        }
        Ok(())
    }

    /// Fires what the control style chooses among the matches that start here, and gives their greatest end.
    fn fire_at(&mut self, phase: &'a Phase, at: usize, states: &mut Vec<u32>) -> Result<Option<u32>, search::Limit> {
        let control = phase.options.control;
        let goal = if matches!(control, Control::First | Control::Once) { Goal::Soonest } else { Goal::EveryEnd };
        self.search.explore(phase, self.document, &self.view, at, states, goal)?;
        let matches = &mut self.search.matches;
        let best = match goal {
            Goal::Soonest => matches.iter().min_by_key(|found| (found.rule, Reverse(found.end))),
            _ => matches
                .iter()
                .min_by_key(|found| (Reverse((found.end, phase.rules[found.rule as usize].priority)), found.rule)),
        };
        let Some(&best) = best else { return Ok(None) };

        let fires_all = matches!(control, Control::Brill | Control::All);
        if !fires_all {
            matches.clear();
            matches.push(best);
        }
        if fires_all || (control == Control::Appelt && phase.options.match_group) {
            // Telling paths apart costs more, so it is done only for the rules that are known to match.
            states
                .retain(|&state| matches.iter().any(|found| found.rule == phase.automaton.states[state as usize].rule));
            self.search.explore(phase, self.document, &self.view, at, states, Goal::EveryBinding)?;
            let matches = &mut self.search.matches;
            matches.retain(|found| fires_all || found.end == best.end);
            matches.sort_unstable_by_key(|found| (found.rule, found.bindings, Reverse(found.end)));
            matches.dedup_by_key(|found| (found.rule, found.bindings));
        }

        let start = self.view.starting_with(at)[0].start as usize;
        for found in &self.search.matches {
            let (rule, first_made) = (&phase.rules[found.rule as usize], self.document.next_id());
            self.search.bound(phase, found, &mut self.bound);
            rule.actions.iter().for_each(|action| actions::perform(action, self.document, &self.bound));
            let made = first_made..self.document.next_id();
            let left = self.allowance.checked_sub(self.bound.len() + made.len());
            self.allowance = left.ok_or((found.rule, "the rules have bound or made over five million annotations"))?;
            let span = Span::new(start, found.end as usize);
            (self.observe)(Firing { rule: &rule.source, span, bound: &self.bound, made, document: self.document });
        }
        self.search.forget();
        Ok(Some(best.end))
    }
}
