//! What the library knows of one paper.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub pmid: Option<u32>,
    /// Bare, as in `10.1000/xyz`.
    pub doi: Option<String>,
    pub title: String,
    /// The abstract.
    pub sections: Vec<Section>,
    pub authors: Vec<Author>,
    pub journal: String,
    pub volume: String,
    pub issue: String,
    pub pages: String,
    /// The earliest year of publication, online or in print.
    pub year: Option<u16>,
    /// The year of the journal's issue, which a citation gives.
    pub issue_year: Option<u16>,
    pub keywords: Vec<String>,
    /// MeSH headings, as indexed.
    pub headings: Vec<Heading>,
    /// Substances and other supplementary concepts, as indexed.
    pub substances: Vec<Heading>,
    /// Concepts found in the text of a record that has no headings.
    pub recognised: Vec<Heading>,
    pub retracted: bool,
    /// The file or download that the record came from.
    pub source: String,
    pub(crate) format: Format,
    /// The PMID's version, which only XML gives.
    pub(crate) version: Option<u16>,
    /// When NLM last revised the record, as YYYYMMDD.
    pub(crate) revised: Option<u32>,
    /// Lower versions of this PMID, lowest first. The last comes back if this one is deleted.
    pub(crate) earlier: Vec<Record>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub label: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    /// The surname, or the whole name of a group.
    pub family: String,
    /// Forenames or initials. A group has none.
    pub given: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// `MESH:D008881`, or `HEADING:` and the name for one that the vocabulary lacks.
    pub id: String,
    pub name: String,
    pub major: bool,
}

/// The kinds of file that the library reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Xml,
    Pubmed,
    Ris,
    Csv,
    AbstractText,
    JsonLines,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Xml => "PubMed XML",
            Self::Pubmed => "PubMed format",
            Self::Ris => "RIS",
            Self::Csv => "CSV",
            Self::AbstractText => "Abstract (text)",
            Self::JsonLines => "JSON Lines",
        }
    }
}

impl Record {
    /// The abstract as one paragraph, with its section labels.
    pub fn abstract_text(&self) -> String {
        let labelled = |section: &Section| match &section.label {
            Some(label) => format!("{label}: {}", section.text),
            None => section.text.clone(),
        };
        self.sections.iter().map(labelled).collect::<Vec<_>>().join(" ")
    }

    /// The title and the abstract's sections, a line each, without labels.
    pub fn text(&self) -> String {
        let parts = std::iter::once(&self.title).chain(self.sections.iter().map(|section| &section.text));
        parts.map(String::as_str).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn published_in(&mut self, year: Option<u16>) {
        self.year = self.year.into_iter().chain(year).min();
    }

    pub(crate) fn issued_in(&mut self, year: Option<u16>) {
        self.issue_year = self.issue_year.or(year);
        self.published_in(year);
    }
}

impl Author {
    /// `MA` for Mohammad Ali, M. A. and MA alike.
    pub fn initials(&self) -> String {
        let names = self.given.split(|c: char| !c.is_alphabetic());
        let letters = |name: &str| if name.chars().all(char::is_uppercase) { 3 } else { 1 };
        names.flat_map(|name| name.chars().take(letters(name))).flat_map(char::to_uppercase).collect()
    }

    /// As PubMed lists an author: `Swanson DR`.
    pub fn short_name(&self) -> String {
        match self.initials() {
            initials if initials.is_empty() => self.family.clone(),
            initials => [&self.family, " ", &initials].concat(),
        }
    }
}
