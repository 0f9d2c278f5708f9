//! A text and its annotations: what rules read and change.

use std::borrow::Cow;
use std::ops::Range;

use postil_text::{Paragraph, Span, visible};
use rustc_hash::FxHashMap;

use crate::prose::{token_feature, token_features};
use crate::symbol::STRING;
use crate::{Symbol, Value};

/// Annotations are numbered in the order in which they were made.
pub type Id = u32;

pub struct Annotation<'a> {
    pub kind: Symbol,
    pub span: Span,
    features: Range<u32>,
    /// A token's features stay in its paragraph's columns until a rule asks for one.
    token: Option<(&'a Paragraph, u32)>,
    removed: bool,
}

/// The live annotations of one type, by start and then by id.
#[derive(Default)]
struct Layer {
    ids: Vec<Id>,
    longest: usize,
}

pub struct Document<'a> {
    text: &'a str,
    has_fillers: bool,
    annotations: Vec<Annotation<'a>>,
    features: Vec<(Symbol, Value<'a>)>,
    layers: FxHashMap<Symbol, Layer>,
}

impl<'a> Document<'a> {
    /// A text that is matched as it stands.
    pub fn new(text: &'a str) -> Self {
        Self { text, has_fillers: false, annotations: Vec::new(), features: Vec::new(), layers: FxHashMap::default() }
    }

    /// A text whose markup is masked. Rules do not see the fillers.
    pub fn masked(text: &'a str) -> Self {
        Self { has_fillers: matches!(visible(text), Cow::Owned(_)), ..Self::new(text) }
    }

    pub(crate) fn reserve(&mut self, annotations: usize, features: usize) {
        self.annotations.reserve(annotations);
        self.features.reserve(features);
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn covered(&self, span: Span) -> Cow<'a, str> {
        if self.has_fillers { visible(&self.text[span]) } else { Cow::Borrowed(&self.text[span]) }
    }

    /// The id that the next annotation will get.
    pub fn next_id(&self) -> Id {
        self.annotations.len() as Id
    }

    /// The span must lie on character boundaries of the text, and the features must have different names.
    pub fn add(&mut self, kind: Symbol, span: Span, features: impl IntoIterator<Item = (Symbol, Value<'a>)>) -> Id {
        let (id, first) = (self.next_id(), self.features.len() as u32);
        self.features.extend(features);
        let features = first..self.features.len() as u32;
        self.annotations.push(Annotation { kind, span, features, token: None, removed: false });

        let layer = self.layers.entry(kind).or_default();
        let is_before = |other: &Id| self.annotations[*other as usize].span.start <= span.start;
        if layer.ids.last().is_none_or(is_before) {
            layer.ids.push(id);
        } else {
            layer.ids.insert(layer.ids.partition_point(is_before), id);
        }
        layer.longest = layer.longest.max(span.len());
        id
    }

    /// Paragraphs must come in the order of the text.
    pub(crate) fn add_tokens(&mut self, kind: Symbol, paragraph: &'a Paragraph, offset: usize) {
        let (tokens, first) = (paragraph.tokens(), self.next_id());
        self.annotations.extend(tokens.iter().zip(0..).map(|(token, index)| Annotation {
            kind,
            span: token.span.shifted(offset),
            features: 0..0,
            token: Some((paragraph, index)),
            removed: false,
        }));
        let layer = self.layers.entry(kind).or_default();
        layer.ids.extend(first..self.annotations.len() as Id);
        layer.longest = tokens.iter().map(|token| token.span.len()).fold(layer.longest, usize::max);
    }

    /// The annotation leaves the live set, but a phase that is under way can still match and read it.
    pub fn remove(&mut self, id: Id) {
        let Annotation { kind, span, .. } = self[id];
        let place = self.layer(kind).binary_search_by_key(&(span.start, id), |&other| (self[other].span.start, other));
        if let (Ok(place), Some(layer)) = (place, self.layers.get_mut(&kind)) {
            layer.ids.remove(place);
            self.annotations[id as usize].removed = true;
        }
    }

    /// The annotations that have not been removed, from an id on.
    pub fn live_from(&self, first: Id) -> impl Iterator<Item = Id> {
        (first..self.next_id()).filter(|&id| !self[id].removed)
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Symbol> {
        self.layers.keys().copied()
    }

    /// The live annotations of a type, in the order of the text.
    pub fn layer(&self, kind: Symbol) -> &[Id] {
        self.layers.get(&kind).map_or(&[], |layer| &layer.ids)
    }

    pub fn inside(&self, kind: Symbol, span: Span) -> impl Iterator<Item = Id> {
        self.starting_in(kind, span.range()).filter(move |&id| self[id].span.end <= span.end)
    }

    pub fn covering(&self, kind: Symbol, span: Span) -> impl Iterator<Item = Id> {
        let earliest = span.end.saturating_sub(self.layers.get(&kind).map_or(0, |layer| layer.longest));
        self.starting_in(kind, earliest..span.start + 1).filter(move |&id| self[id].span.end >= span.end)
    }

    fn starting_in(&self, kind: Symbol, starts: Range<usize>) -> impl Iterator<Item = Id> {
        let ids = self.layer(kind);
        let first = ids.partition_point(|&id| self[id].span.start < starts.start);
        ids[first..].iter().copied().take_while(move |&id| self[id].span.start < starts.end)
    }

    #[inline]
    fn stored(&self, id: Id) -> &[(Symbol, Value<'a>)] {
        let Range { start, end } = self[id].features;
        &self.features[start as usize..end as usize]
    }

    #[inline]
    pub fn feature(&self, id: Id, name: Symbol) -> Option<Value<'_>> {
        match self.stored(id).iter().find(|(other, _)| *other == name) {
            Some((_, value)) => Some(value.borrowed()),
            None => self[id].token.and_then(|(paragraph, index)| token_feature(paragraph, index as usize, name)),
        }
    }

    /// As [`Self::feature`], for strings only. It is the matcher's most frequent question.
    #[inline(always)]
    pub(crate) fn with_text<T>(&self, id: Id, name: Symbol, read: impl FnOnce(&str) -> T) -> Option<T> {
        match (self.stored(id).iter().find(|(other, _)| *other == name), self[id].token) {
            (Some((_, value)), _) => value.as_text().map(read),
            (None, Some(_)) if name == STRING && !self.has_fillers => Some(read(&self.text[self[id].span])),
            (None, Some(_)) => self.feature(id, name)?.as_text().map(read),
            (None, None) => None,
        }
    }

    pub fn features(&self, id: Id) -> impl Iterator<Item = (Symbol, Value<'_>)> {
        let stored = self.stored(id);
        let lazy = self[id].token.into_iter().flat_map(|(paragraph, index)| token_features(paragraph, index as usize));
        lazy.filter(|(name, _)| stored.iter().all(|(other, _)| other != name))
            .chain(stored.iter().map(|(name, value)| (*name, value.borrowed())))
    }

    pub fn set_feature(&mut self, id: Id, name: Symbol, value: Value<'a>) {
        let Range { mut start, end } = self[id].features;
        if let Some(place) = self.stored(id).iter().position(|(other, _)| *other == name) {
            self.features[start as usize + place].1 = value;
            return;
        }
        // All features share one vector, so an annotation's own can only grow at its end.
        if end as usize != self.features.len() {
            let moved = start as usize..end as usize;
            start = self.features.len() as u32;
            self.features.extend_from_within(moved);
        }
        self.features.push((name, value));
        self.annotations[id as usize].features = start..self.features.len() as u32;
    }
}

impl<'a> std::ops::Index<Id> for Document<'a> {
    type Output = Annotation<'a>;

    #[inline]
    fn index(&self, id: Id) -> &Annotation<'a> {
        &self.annotations[id as usize]
    }
}
