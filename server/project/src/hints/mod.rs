//! Swanson-linking hints for the main concepts of a document's paragraphs.

mod evidence;
mod leads;

use std::sync::{Arc, OnceLock};

pub use evidence::Step;
pub use leads::Lead;
use parking_lot::Mutex;
use postil_text::Span;
use postil_vocab::{Category, Mention};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Analyser, Analysis, Detail, Finding};

const SOURCES_PER_PARAGRAPH: usize = 2;
const HINTS_IN_EDITOR: usize = 3;
/// How far from the last edit the editor looks for its hints.
const SOURCES_IN_EDITOR: usize = 24;
const FEWEST_PAPERS: u32 = 3;

/// What has been worked out for one library and one vocabulary.
#[derive(Default)]
pub(crate) struct Memo {
    counts: OnceLock<Vec<u32>>,
    leads: Mutex<FxHashMap<u32, Arc<OnceLock<Vec<Lead>>>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    Wait,
    /// Gives only what is memoised, so that a keystroke never waits for discovery.
    Now,
}

#[derive(Default)]
pub struct Hints<'a> {
    pub findings: Vec<Finding<'a>>,
    /// Whether waiting could give others.
    pub are_pending: bool,
}

impl Patience {
    fn get<T>(self, cell: &OnceLock<T>, work_out: impl FnOnce() -> T) -> Option<&T> {
        if self == Self::Wait { Some(cell.get_or_init(work_out)) } else { cell.get() }
    }
}

impl Analysis {
    /// Every hint.
    pub(crate) fn hints(&self) -> Vec<Finding<'_>> {
        self.hints_for(self.prose.paragraphs(), usize::MAX, usize::MAX, Patience::Wait).findings
    }

    /// The few hints that an editor shows: those of the paragraphs nearest to an offset.
    pub fn hints_near(&self, focus: usize, patience: Patience) -> Hints<'_> {
        let mut paragraphs = self.prose.paragraphs().to_vec();
        paragraphs.sort_by_key(|paragraph| paragraph.distance_to(focus));
        self.hints_for(&paragraphs, SOURCES_IN_EDITOR, HINTS_IN_EDITOR, patience)
    }

    fn hints_for(&self, paragraphs: &[Span], most_sources: usize, most_hints: usize, patience: Patience) -> Hints<'_> {
        let Analyser { library, vocabulary, hint_memo: memo, .. } = &*self.analyser;
        if library.is_empty() {
            return Hints::default();
        }
        let Some(counts) = patience.get(&memo.counts, || library.all().unretracted().counts()) else {
            return Hints { findings: Vec::new(), are_pending: true };
        };
        // A target that the writer names, or that another hint does, is no news.
        let mut named: FxHashSet<u32> = self.mentions.iter().map(|mention| mention.concept).collect();
        let mut tried = FxHashSet::default();
        let sources = paragraphs.iter().flat_map(|&paragraph| self.main_concepts(paragraph, counts));
        let mut hints = Hints::default();
        for source in sources.filter(|source| tried.insert(source.concept)).take(most_sources) {
            let cell = memo.leads.lock().entry(source.concept).or_default().clone();
            let leads =
                patience.get(&cell, || leads::leads(library, counts, vocabulary, vocabulary.concept(source.concept)));
            hints.are_pending |= leads.is_none();
            if let Some(lead) = leads.into_iter().flatten().find(|lead| named.insert(lead.target)) {
                hints.findings.push(Finding {
                    span: source.span,
                    detail: Detail::Hint { analyser: &self.analyser, lead: lead.clone() },
                });
            }
            if hints.findings.len() == most_hints {
                break;
            }
        }
        hints
    }

    /// The first mentions of what a paragraph is about: concepts that it repeats and that the library finds distinctive.
    fn main_concepts(&self, paragraph: Span, counts: &[u32]) -> Vec<Mention> {
        let Analyser { library, vocabulary, .. } = &*self.analyser;
        let mut mentions = self.mentions_in(paragraph).to_vec();
        mentions.sort_by_key(|mention| mention.concept);
        let weighed = mentions.chunk_by(|a, b| a.concept == b.concept).filter_map(|same| {
            let concept = vocabulary.concept(same[0].concept);
            let is_source = !leads::target_categories(concept.category()).is_empty() && !concept.is_check_tag();
            let papers = counts[is_source.then(|| library.concept(&concept.id()))??.index()];
            let preference = if concept.category() == Category::Disease { 2.0 } else { 1.0 };
            (papers >= FEWEST_PAPERS)
                .then(|| (preference * same.len() as f64 / f64::from(papers).ln_1p().sqrt(), same[0]))
        });
        let mut weighed: Vec<_> = weighed.collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        weighed.into_iter().take(SOURCES_PER_PARAGRAPH).map(|(_, first)| first).collect()
    }
}
