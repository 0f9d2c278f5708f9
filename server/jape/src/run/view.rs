//! The annotations that a phase can match. What its rules add or remove leaves them as they were.

use crate::compile::Phase;
use crate::{Document, Id};

/// Small, since every phase lists every token again.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub start: u32,
    pub end: u32,
    pub id: Id,
    /// Its type, as the automaton numbers it.
    pub slot: u32,
}

impl Entry {
    fn order(&self) -> u64 {
        u64::from(self.start) << 32 | u64::from(self.id)
    }
}

/// In the order of their starts, and then of their ids.
#[derive(Default)]
pub(super) struct View(Vec<Entry>);

impl View {
    pub(super) fn freeze(&mut self, document: &Document, phase: &Phase) {
        self.0.clear();
        let mut kinds = if phase.input.is_empty() { document.kinds().collect() } else { phase.input.clone() };
        kinds.sort_by_key(|&kind| document.layer(kind).len());
        let mut any_empty = false;
        for kind in kinds {
            let (layer, slot) = (document.layer(kind), phase.automaton.slot(kind));
            self.merge(layer.iter().map(|&id| {
                let span = document[id].span;
                any_empty |= span.is_empty();
                Entry { start: span.start as u32, end: span.end as u32, id, slot }
            }));
        }
        if any_empty {
            self.0.retain(|entry| entry.start < entry.end);
        }
    }

    /// Merges in place, from the back.
    fn merge(&mut self, layer: impl DoubleEndedIterator<Item = Entry> + ExactSizeIterator) {
        let (mut unmoved, mut free) = (self.0.len(), self.0.len() + layer.len());
        self.0.resize(free, Entry::default());
        let entries = self.0.as_mut_slice();
        for entry in layer.rev() {
            while unmoved > 0 && entries[unmoved - 1].order() > entry.order() {
                (unmoved, free) = (unmoved - 1, free - 1);
                entries[free] = entries[unmoved];
            }
            free -= 1;
            entries[free] = entry;
        }
    }

    /// The entry at an index, and the later ones that start where it does.
    #[inline]
    pub(super) fn starting_with(&self, at: usize) -> &[Entry] {
        let rest = &self.0[at..];
        &rest[..rest.iter().take_while(|entry| entry.start == rest[0].start).count()]
    }

    /// The index of the first entry that starts at or after an offset. It is mostly close to `at`.
    #[inline]
    pub(super) fn first_from(&self, at: usize, offset: u32) -> usize {
        let rest = &self.0[at..];
        let near = rest.iter().take(8).position(|entry| entry.start >= offset);
        at + near.unwrap_or_else(|| rest.partition_point(|entry| entry.start < offset))
    }
}
