//! What is written in the margin.

use postil_library::Record;
use postil_packs::{Firing, Label, Pack};
use postil_text::Span;
use postil_vocab::Concept;

use crate::{Analyser, Kind, Lead};

#[derive(Clone)]
pub struct Finding<'a> {
    pub span: Span,
    pub detail: Detail<'a>,
}

#[derive(Clone)]
pub enum Detail<'a> {
    Concept(Concept<'a>),
    Label {
        pack: &'a Pack,
        label: &'a Label,
    },
    /// The firing's own spans count from `offset`.
    Rule {
        firing: &'a Firing,
        offset: usize,
    },
    Hint {
        analyser: &'a Analyser,
        lead: Lead,
    },
    /// A cited paper that has been retracted.
    Retraction(&'a Record),
}

impl Finding<'_> {
    pub fn kind(&self) -> Kind {
        match self.detail {
            Detail::Concept(_) => Kind::Concept,
            Detail::Label { .. } => Kind::Label,
            Detail::Rule { .. } => Kind::Rule,
            Detail::Hint { .. } => Kind::Hint,
            Detail::Retraction(_) => Kind::Retraction,
        }
    }

    /// One line of plain text.
    pub fn message(&self) -> String {
        match &self.detail {
            Detail::Concept(concept) => format!("{} → {}", concept.name(), concept.replacement()),
            Detail::Label { label, .. } => format!("{} ({:.2})", label.label, label.score),
            Detail::Rule { firing, .. } => firing.rule.name.clone(),
            Detail::Hint { analyser, lead } => format!("{}: {}", analyser.path(lead), analyser.hint_scope()),
            Detail::Retraction(record) => format!("This paper has been retracted: {}", record.title),
        }
    }
}
