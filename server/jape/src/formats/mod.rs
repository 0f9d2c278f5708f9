//! Annotations as other programs write and read them.

pub mod gate_xml;
pub mod json;

use postil_text::Span;

use crate::{Document, Id};

/// The annotations from `first` on, of a document that stands for the part of a text at `offset`.
pub struct Part<'a> {
    pub document: Document<'a>,
    pub offset: usize,
    pub first: Id,
}

impl Part<'_> {
    /// Each with its span in the whole text.
    pub fn annotations(&self) -> impl Iterator<Item = (Id, Span)> {
        self.document.live_from(self.first).map(|id| (id, self.document[id].span.shifted(self.offset)))
    }
}

/// Converts between bytes and another unit of a text.
struct Offsets {
    /// The byte at which each unit starts. Empty for ASCII, where the units are bytes.
    starts: Vec<usize>,
    bytes: usize,
}

impl Offsets {
    fn new(text: &str, units: fn(char) -> usize) -> Self {
        let counted = if text.is_ascii() { "" } else { text };
        let starts = counted.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at, units(character)));
        Self { starts: starts.collect(), bytes: text.len() }
    }

    fn units(&self, byte: usize) -> usize {
        if self.starts.is_empty() { byte } else { self.starts.partition_point(|&start| start < byte) }
    }

    fn byte(&self, units: usize) -> Option<usize> {
        match self.starts.len() {
            0 => (units <= self.bytes).then_some(units),
            all if all == units => Some(self.bytes),
            _ => self.starts.get(units).copied(),
        }
    }
}
