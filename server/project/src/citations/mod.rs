//! The papers that a document refers to, by PMID, by DOI, or by a key of its bibliography.

mod bibliography;
mod identifier;
mod insert;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use bibliography::{Bibliography, Entries};
use identifier::{Identifier, identifiers};
pub use insert::{Insertion, NewEntry, add_entry};
use parking_lot::Mutex;
use postil_library::Record;
use postil_text::filler::OPAQUE;
use postil_text::{Markup, Prose, Span};
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::{Analyser, Input};

pub struct Citation {
    pub span: Span,
    /// None if the library lacks it, or if its entry has no PMID or DOI.
    pub record: Option<Arc<Record>>,
    /// The title in the bibliography.
    pub title: Option<String>,
}

/// Saves reading records and bibliographies on every keystroke.
#[derive(Default)]
pub(crate) struct Memo {
    records: Mutex<FxHashMap<Identifier, Option<Arc<Record>>>>,
    files: Mutex<FxHashMap<PathBuf, (postil_files::Stamp, Arc<Entries>)>>,
}

/// A run over a million documents must not remember every paper that they cite.
const MOST_REMEMBERED: usize = 10_000;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

fn is_in_latex_comment(text: &str, offset: usize) -> bool {
    const LONGEST_COMMENT: usize = 500;
    let line = text[text.floor_char_boundary(offset.saturating_sub(LONGEST_COMMENT))..offset].rsplit('\n').next();
    line.is_some_and(|line| line.match_indices('%').any(|(at, _)| !line[..at].ends_with('\\')))
}

impl Analyser {
    pub(crate) fn citations(&self, input: Input, prose: &Prose) -> Vec<Citation> {
        let is_comment = |span: &Span| input.markup == Markup::Latex && is_in_latex_comment(input.text, span.start);
        let written = identifiers(input.text).filter(|(span, _)| !is_comment(span));
        let mut citations: Vec<_> =
            written.map(|(span, id)| Citation { span, record: self.record(&id), title: None }).collect();
        let keys = cited_keys(input, prose);
        if !keys.is_empty() {
            let bibliography = Bibliography::of(self, input);
            citations.extend(keys.into_iter().filter_map(|span| {
                let entry = bibliography.entry(&input.text[span])?;
                Some(Citation {
                    span,
                    record: entry.identifiers.iter().find_map(|id| self.record(id)),
                    title: entry.title.clone(),
                })
            }));
        }
        citations
    }

    fn record(&self, identifier: &Identifier) -> Option<Arc<Record>> {
        let mut records = self.citation_memo.records.lock();
        if records.len() > MOST_REMEMBERED {
            records.clear();
        }
        let look_up = || match identifier {
            Identifier::Pmid(pmid) => self.library.by_pmid(*pmid),
            Identifier::Doi(doi) => self.library.by_doi(doi),
        };
        records.entry(identifier.clone()).or_insert_with(|| look_up().ok().flatten().map(Arc::new)).clone()
    }
}

fn cited_keys(input: Input, prose: &Prose) -> Vec<Span> {
    static PANDOC: LazyLock<Regex> = LazyLock::new(|| pattern(r"@([A-Za-z0-9_](?:[A-Za-z0-9_:./-]*[A-Za-z0-9_])?)"));
    static LATEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"cite[a-z]*\*?(?:\[[^\]]*\]|<[^>]*>)*\{([^{}]*)\}"));
    let lists = match input.markup {
        Markup::Plain => return Vec::new(),
        Markup::Markdown => PANDOC.captures_iter(input.text),
        Markup::Latex => LATEX.captures_iter(input.text),
    };
    let lists = lists.filter_map(|found| found.get(1)).filter(|list| prose.masked().as_bytes()[list.start()] == OPAQUE);
    let mut keys = Vec::new();
    for list in lists {
        let mut start = list.start();
        for piece in list.as_str().split(',') {
            let key_start = start + piece.len() - piece.trim_start().len();
            keys.push(Span::new(key_start, key_start + piece.trim().len()));
            start += piece.len() + 1;
        }
    }
    keys
}
