//! What a hint says, and the papers that it rests on.

use postil_library::Paper;
use postil_report::counted;

use super::Lead;
use crate::Analyser;

/// The papers that have some concepts, and are not retracted.
pub struct Step<'a> {
    pub count: usize,
    pub newest: Vec<Paper<'a>>,
}

impl Analyser {
    /// The concepts are the vocabulary's numbers.
    pub fn papers_with(&self, concepts: &[u32], limit: usize) -> Step<'_> {
        let stored = concepts.iter().map(|&concept| self.library.concept(&self.vocabulary.concept(concept).id()));
        let Some(stored) = stored.collect::<Option<Vec<_>>>() else { return Step { count: 0, newest: Vec::new() } };
        let papers = self.library.all().unretracted().with(&stored);
        Step { count: papers.len(), newest: papers.newest(limit) }
    }

    /// `Migraine Disorders → Vasoconstriction / Serotonin → Magnesium`
    pub fn path(&self, lead: &Lead) -> String {
        let name = |&concept: &u32| self.vocabulary.concept(concept).name();
        format!(
            "{} → {} → {}",
            name(&lead.source),
            lead.via.iter().map(name).collect::<Vec<_>>().join(" / "),
            name(&lead.target)
        )
    }

    /// The library is all that a hint speaks for, so this is no claim of novelty.
    pub fn hint_scope(&self) -> String {
        format!("not linked in your {}", counted(self.library.len(), "record"))
    }
}
