use std::path::Path;

use crate::mask::Mask;
use crate::{Span, layout};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Plain,
    /// With Pandoc's and Quarto's additions.
    Markdown,
    Latex,
}

impl Markup {
    /// The markup that a file name's ending stands for, in any letter case and under `.gz`.
    pub fn of_file(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "txt" => Some(Self::Plain),
            "md" | "markdown" | "qmd" | "rmd" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            _ => None,
        }
    }
}

/// A document with its markup masked in place, cut into paragraphs.
#[derive(Debug, Clone)]
pub struct Prose {
    masked: String,
    paragraphs: Vec<Span>,
}

impl Prose {
    pub fn new(source: &str, markup: Markup) -> Self {
        Self::skipping(source, markup, &[])
    }

    /// `commands` names further LaTeX commands whose arguments are not prose.
    pub fn skipping(source: &str, markup: Markup, commands: &[String]) -> Self {
        let (masked, blocks) = Mask::of(source, markup, commands).finish();
        let mut paragraphs = Vec::new();
        for block in blocks {
            layout::add_paragraphs(&masked, block, &mut paragraphs);
        }
        Self { masked, paragraphs }
    }

    /// As long as the source, with [fillers](crate::filler) for its markup.
    pub fn masked(&self) -> &str {
        &self.masked
    }

    /// In order. Headings, list items and table cells are paragraphs too.
    pub fn paragraphs(&self) -> &[Span] {
        &self.paragraphs
    }
}
