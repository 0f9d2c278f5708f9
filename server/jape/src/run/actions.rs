//! What a rule does once its match is chosen. An action whose label bound nothing is skipped.

use postil_text::Span;

use super::conditions::{measure, read};
use crate::compile::{Action, Item, Property, Target};
use crate::{Document, Id, Symbol};

type Bound = [(Symbol, Id)];

pub(super) fn perform<'a>(action: &'a Action, document: &mut Document<'a>, bound: &Bound) {
    match action {
        Action::Make { label, kind, items } => {
            if let Some(span) = span_of(document, bound, *label) {
                let made = document.add(*kind, span, []);
                items.iter().for_each(|item| assign(item, made, document, bound));
            }
        }
        Action::Remove(target) => targets(document, bound, *target).into_iter().for_each(|id| document.remove(id)),
        Action::Set(target, items) => {
            for id in targets(document, bound, *target) {
                items.iter().for_each(|item| assign(item, id, document, bound));
            }
        }
        Action::Java { .. } => {}
    }
}

pub(super) fn span_of(document: &Document, bound: &Bound, label: Symbol) -> Option<Span> {
    let spans = bound.iter().filter(|(other, _)| *other == label).map(|&(_, id)| document[id].span);
    spans.reduce(|all, span| Span::new(all.start, all.end.max(span.end)))
}

fn bound_to(document: &Document, bound: &Bound, target: Target) -> impl Iterator<Item = Id> {
    let of_label = bound.iter().filter(move |(label, _)| *label == target.label).map(|&(_, id)| id);
    of_label.filter(move |&id| target.kind.is_none_or(|kind| document[id].kind == kind))
}

fn targets(document: &Document, bound: &Bound, target: Target) -> Vec<Id> {
    match (target.within, target.kind, span_of(document, bound, target.label)) {
        (true, Some(kind), Some(span)) => document.inside(kind, span).collect(),
        _ => bound_to(document, bound, target).collect(),
    }
}

fn assign<'a>(item: &'a Item, to: Id, document: &mut Document<'a>, bound: &Bound) {
    match *item {
        Item::Literal(name, ref value) => document.set_feature(to, name, value.borrowed()),
        Item::Copy(name, from, property) => {
            let value = match (from.kind, property) {
                (None, Property::Meta(meta)) => {
                    span_of(document, bound, from.label).map(|span| measure(document, span, meta))
                }
                _ => bound_to(document, bound, from).find_map(|id| Some(read(document, id, property)?.into_owned())),
            };
            if let Some(value) = value {
                document.set_feature(to, name, value);
            }
        }
        Item::CopyAll(from) => {
            let source = bound_to(document, bound, from).find(|&id| document.features(id).next().is_some());
            let features = source.into_iter().flat_map(|id| document.features(id));
            for (name, value) in features.map(|(name, value)| (name, value.into_owned())).collect::<Vec<_>>() {
                document.set_feature(to, name, value);
            }
        }
    }
}
