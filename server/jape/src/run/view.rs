//! The annotations that a phase can match. What its rules add or remove leaves them as they were.

use postil_text::Span;

use crate::{Document, Id, Symbol};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub span: Span,
    pub kind: Symbol,
    pub id: Id,
}

/// In the order of their starts, and then of their ids.
#[derive(Default)]
pub(super) struct View(Vec<Entry>);

impl View {
    pub(super) fn freeze(&mut self, document: &Document, input: &[Symbol]) {
        let entry = |id: Id| Entry { span: document[id].span, kind: document[id].kind, id };
        self.0.clear();
        if input.is_empty() {
            self.0.extend(document.live_from(0).map(entry));
        }
        input.iter().for_each(|&kind| self.0.extend(document.layer(kind).iter().copied().map(entry)));
        self.0.retain(|entry| !entry.span.is_empty());
        // The stable sort merges the layers, which are in order already.
        self.0.sort_by_key(|entry| (entry.span.start, entry.id));
    }

    /// The entry at an index, and the later ones that start where it does.
    #[inline]
    pub(super) fn starting_with(&self, at: usize) -> &[Entry] {
        let rest = &self.0[at..];
        &rest[..rest.iter().take_while(|entry| entry.span.start == rest[0].span.start).count()]
    }

    /// The index of the first entry that starts at or after an offset. It is mostly close to `at`.
    #[inline]
    pub(super) fn first_from(&self, at: usize, offset: usize) -> usize {
        let rest = &self.0[at..];
        let near = rest.iter().take(8).position(|entry| entry.span.start >= offset);
        at + near.unwrap_or_else(|| rest.partition_point(|entry| entry.span.start < offset))
    }
}
