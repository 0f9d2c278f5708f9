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
