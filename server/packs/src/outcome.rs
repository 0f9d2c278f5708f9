//! What a pack found in a text. It owns its data, so that it can be cached.

use std::sync::Arc;

use postil_jape::symbol::{LABEL, NAME_OF_LABEL, SCORE};
use postil_jape::{Document, Grammar, Id, Rule, Stopped, Symbol};
use postil_text::Span;

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// In the order in which they fired.
    pub firings: Vec<Firing>,
    /// In the order of the text.
    pub labels: Vec<Label>,
    /// Set if a rule reached a limit. There are then no labels, and only the firings up to that point.
    pub stopped: Option<Stopped>,
}

#[derive(Debug, Clone)]
pub struct Firing {
    pub rule: Arc<Rule>,
    pub span: Span,
    pub bindings: Vec<(Symbol, Span)>,
    /// The type and span of each annotation that it made.
    pub made: Vec<(Symbol, Span)>,
}

/// An annotation of the type `Label` that the rules left.
#[derive(Debug, Clone)]
pub struct Label {
    pub label: String,
    pub span: Span,
    /// One, unless the rule gives another.
    pub score: f64,
    /// The rule that made it, then those that made the annotations in and around its match that it tests.
    pub rules: Vec<Arc<Rule>>,
}

impl Outcome {
    pub(crate) fn of<'a>(grammar: &'a Grammar, mut document: Document<'a>) -> Self {
        let (mut firings, mut makers, first_made) = (Vec::new(), Vec::new(), document.next_id());
        let ran = grammar.run(&mut document, |firing| {
            let made = firing.made.clone().map(|id| (firing.document[id].kind, firing.document[id].span)).collect();
            makers.extend(firing.made.clone().map(|_| firings.len()));
            firings.push(Firing { rule: firing.rule.clone(), span: firing.span, bindings: firing.bindings(), made });
        });
        if let Err(stopped) = ran {
            return Self { firings, labels: Vec::new(), stopped: Some(stopped) };
        }
        let maker = |id: Id| id.checked_sub(first_made).map(|nth| &firings[makers[nth as usize]]);
        let label = |&id: &Id| {
            let mut rules = Vec::new();
            if let Some(Firing { rule, span, .. }) = maker(id) {
                rules.push(rule.clone());
                let near = rule
                    .reads
                    .iter()
                    .flat_map(|&kind| document.covering(kind, *span).chain(document.inside(kind, *span)));
                for earlier in near.filter(|&other| other < id).filter_map(maker) {
                    if !rules.iter().any(|known| Arc::ptr_eq(known, &earlier.rule)) {
                        rules.push(earlier.rule.clone());
                    }
                }
            }
            let score = document.feature(id, SCORE).and_then(|score| score.to_decimal()).unwrap_or(1.0);
            Some(Label {
                label: document.feature(id, NAME_OF_LABEL)?.to_string(),
                span: document[id].span,
                score,
                rules,
            })
        };
        let labels = document.layer(LABEL).iter().filter_map(label).collect();
        Self { firings, labels, stopped: None }
    }
}
