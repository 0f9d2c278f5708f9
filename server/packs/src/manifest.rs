//! `pack.toml`.

use std::path::Path;

use postil_jape::{GazetteerOptions, Loader};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Manifest {
    pub description: String,
    pub scope: Scope,
    pub gazetteer: GazetteerOptions,
    #[serde(rename = "label")]
    pub scheme: Vec<LabelDefinition>,
}

/// How much text a pack's rules see at once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Paragraph,
    #[default]
    Document,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabelDefinition {
    pub name: String,
    /// When an annotator should give it.
    #[serde(default)]
    pub guideline: String,
    #[serde(alias = "color")]
    pub colour: Option<String>,
    /// The key that gives it in an editor.
    pub key: Option<char>,
}

impl Manifest {
    pub(crate) fn load(loader: &mut Loader, path: &Path) -> Option<Self> {
        let file = loader.open(path)?;
        let parsed = toml::from_str::<Self>(&file.text);
        let manifest =
            parsed.map_err(|error| loader.error(&file, error.span().unwrap_or(0..0).into(), error.message())).ok()?;
        for (index, label) in manifest.scheme.iter().enumerate() {
            let clashes =
                |other: &&LabelDefinition| other.name == label.name || (label.key.is_some() && other.key == label.key);
            if let Some(other) = manifest.scheme[..index].iter().find(clashes) {
                let span =
                    file.text.match_indices("[[label]]").nth(index).map_or(0..0, |(at, text)| at..at + text.len());
                loader.error(&file, span.into(), format!("this label has the same name or key as {}", other.name));
            }
        }
        Some(manifest)
    }
}
