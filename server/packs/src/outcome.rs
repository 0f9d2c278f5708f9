//! What a pack found in a text. It owns its data, so that it can be cached.

use std::ops::Range;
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
    /// The rule that made it, then those that made what that rule bound.
    pub rules: Vec<Arc<Rule>>,
}

/// The annotations that a firing made, and those made by other rules that it bound.
struct Trace {
    made: Range<Id>,
    used: Vec<Id>,
}

impl Outcome {
    pub(crate) fn of<'a>(grammar: &'a Grammar, mut document: Document<'a>) -> Self {
        let (mut firings, mut traces, first_made) = (Vec::new(), Vec::new(), document.next_id());
        let ran = grammar.run(&mut document, |firing| {
            let made = firing.made.clone().map(|id| (firing.document[id].kind, firing.document[id].span)).collect();
            firings.push(Firing { rule: firing.rule.clone(), span: firing.span, bindings: firing.bindings(), made });
            let used = firing.bound.iter().map(|&(_, id)| id).filter(|&id| id >= first_made).collect();
            traces.push(Trace { made: firing.made, used });
        });
        if let Err(stopped) = ran {
            return Self { firings, labels: Vec::new(), stopped: Some(stopped) };
        }
        let maker = |id: Id| (id >= first_made).then(|| traces.partition_point(|trace| trace.made.end <= id));
        let label = |&id: &Id| {
            let mut rules: Vec<Arc<Rule>> = Vec::new();
            let used = maker(id).into_iter().flat_map(|firing| &traces[firing].used);
            for firing in std::iter::once(&id).chain(used).filter_map(|&id| maker(id)) {
                if !rules.iter().any(|rule| Arc::ptr_eq(rule, &firings[firing].rule)) {
                    rules.push(firings[firing].rule.clone());
                }
            }
            let score = document.feature(id, SCORE).and_then(|score| score.to_decimal()).unwrap_or(1.0);
            Some(Label { label: document.feature(id, NAME_OF_LABEL)?.to_string(), span: document[id].span, score, rules })
        };
        let labels = document.layer(LABEL).iter().filter_map(label).collect();
        Self { firings, labels, stopped: None }
    }
}
