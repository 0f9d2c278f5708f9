//! Which papers are worth preparing.

use postil_library::Record;
use postil_vocab::{Concept, Vocabulary};
use rustc_hash::FxHashSet;

pub struct Relevance<'a> {
    vocabulary: &'a Vocabulary,
    /// The chosen descriptors and their descendants. With none, every subject is relevant.
    ids: FxHashSet<String>,
    major_only: bool,
}

impl<'a> Relevance<'a> {
    pub fn new(vocabulary: &'a Vocabulary, descriptors: &[Concept<'a>], major_only: bool) -> Self {
        let all = descriptors.iter().flat_map(|&top| vocabulary.descendants(top).into_iter().chain([top]));
        Self { vocabulary, ids: all.map(|concept| concept.id().into_owned()).collect(), major_only }
    }

    /// A paper needs an abstract, and one of the descriptors as a heading or as the whole of a keyword.
    pub fn admits(&self, record: &Record) -> bool {
        let mut headings = record.headings.iter().filter(|heading| heading.major || !self.major_only);
        let mut keywords = record.keywords.iter().flat_map(|keyword| self.vocabulary.meanings(keyword));
        record.sections.iter().any(|section| !section.text.trim().is_empty())
            && (self.ids.is_empty()
                || headings.any(|heading| self.ids.contains(&heading.id))
                || keywords.any(|concept| self.ids.contains(&*concept.id())))
    }
}
