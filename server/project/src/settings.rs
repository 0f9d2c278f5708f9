//! `postil.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use postil_files::{FileError, Result};
use serde::{Deserialize, Serialize};

pub const SETTINGS_FILE: &str = "postil.toml";

/// The kinds of finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Concept,
    Label,
    Rule,
    Hint,
    Retraction,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Concept, Self::Label, Self::Rule, Self::Hint, Self::Retraction];

    pub fn name(self) -> &'static str {
        ["concept", "label", "rule", "hint", "retraction"][self as usize]
    }
}

/// What a project is for, which decides what its margin shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Writing,
    Annotating,
    Rules,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Off,
    Hint,
    Information,
    Warning,
    Error,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(rename = "for")]
    pub purposes: Vec<Purpose>,
    /// Names of built-in packs, and paths of the project's own packs and grammars.
    pub packs: Vec<String>,
    /// A folder in the project that takes the place of the user's data folder.
    pub data: Option<PathBuf>,
    /// LaTeX commands whose arguments are not prose.
    pub latex_skip: Vec<String>,
    show: BTreeMap<Kind, Severity>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            purposes: vec![Purpose::Writing],
            packs: vec!["abstracts".into()],
            data: None,
            latex_skip: Vec::new(),
            show: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let text = postil_files::read_text(path)?;
        toml::from_str(&text).map_err(|error| {
            let line = text[..error.span().unwrap_or_default().start].matches('\n').count() + 1;
            FileError::new(path, error.message()).on_line(line)
        })
    }

    /// How a kind of finding shows as a diagnostic.
    pub fn severity(&self, kind: Kind) -> Severity {
        let (purpose, usual) = match kind {
            Kind::Concept => (Purpose::Writing, Severity::Hint),
            Kind::Hint => (Purpose::Writing, Severity::Information),
            Kind::Retraction => (Purpose::Writing, Severity::Warning),
            Kind::Label => (Purpose::Annotating, Severity::Information),
            Kind::Rule => (Purpose::Rules, Severity::Hint),
        };
        let by_purpose = if self.purposes.contains(&purpose) { usual } else { Severity::Off };
        self.show.get(&kind).copied().unwrap_or(by_purpose)
    }
}
