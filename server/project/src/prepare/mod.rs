//! marea's pipeline: relevant papers, with concepts as single tokens, and the other words cleaned.

mod lemma;
mod relevance;
mod words;

use std::cmp::Reverse;

use postil_text::Span;
use postil_vocab::{Category, Concept, Mention, Vocabulary, outermost, prefixed, replacement};

use crate::Analysis;

pub use relevance::Relevance;

/// Indexers' "Humans" would stand for man, girl, mother and patient alike.
const HUMAN: &str = "ncbitaxon9606";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Preset {
    #[default]
    Postil,
    /// As marea was published, with its slips.
    Paper,
}

/// A token that takes a mention's place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    pub span: Span,
    pub token: String,
}

impl Analysis {
    /// A part of the text as `postil prepare` writes it.
    pub fn prepared(&self, part: Span, preset: Preset) -> String {
        let replacements = preset.for_mentions(&self.mentions_from(part), &self.analyser.vocabulary);
        preset.tokens(&self.prose.masked()[part], replacements)
    }
}

impl Preset {
    /// For what the recogniser found.
    pub fn for_mentions(self, mentions: &[Mention], vocabulary: &Vocabulary) -> Vec<Replacement> {
        let concept = |mention: &Mention| vocabulary.concept(mention.concept);
        let mut wanted = mentions.to_vec();
        wanted.retain(|mention| self.replaces(concept(mention)));
        let mut all = Vec::with_capacity(wanted.len());
        all.extend(outermost(&wanted).map(|one| Replacement { span: one.span, token: concept(&one).replacement() }));
        all.retain(|one| one.token != HUMAN);
        all
    }

    fn replaces(self, concept: Concept) -> bool {
        use Category::*;
        let is_in_pubtator =
            || matches!(concept.category(), Disease | Chemical | Protein | Gene | Organism | Variant | CellLine);
        self == Self::Postil || is_in_pubtator()
    }

    /// For an annotation from PubTator or BioC, with its ids as the file has them.
    pub fn for_annotation(self, span: Span, category: Category, ids: &[String]) -> Vec<Replacement> {
        let tokens = |id: &String| match category {
            Category::CellLine if self == Self::Paper => id.split('_').map(replacement).collect(),
            // A cell line's species follows its id.
            Category::CellLine if id.starts_with("NCBITax") => Vec::new(),
            Category::Variant => rs_number(id).map(|number| format!("snprs{number}")).into_iter().collect(),
            _ => vec![replacement(&prefixed(id, category))],
        };
        let wanted = ids.iter().flat_map(tokens).filter(|token| token != HUMAN && !token.is_empty());
        wanted.map(|token| Replacement { span, token }).collect()
    }

    /// The text's tokens, with a space between each two.
    pub fn tokens(self, text: &str, mut replacements: Vec<Replacement>) -> String {
        replacements.sort_by_key(|one| (one.span.start, Reverse(one.span.end)));
        let (mut line, mut done) = (Vec::with_capacity(text.len()), 0);
        for same in replacements.chunk_by(|a, b| a.span == b.span) {
            let span = same[0].span;
            if span.start >= done {
                words::clean(text, done..span.start, self, &mut line);
            } else if self == Self::Postil {
                continue;
            }
            for (at, one) in same.iter().enumerate() {
                if !same[..at].contains(one) {
                    line.extend_from_slice(one.token.as_bytes());
                    line.push(b' ');
                }
            }
            done = done.max(span.end);
        }
        words::clean(text, done..text.len(), self, &mut line);
        line.pop();
        String::from_utf8(line).expect("tokens are whole strings")
    }
}

/// From `rs4680`, `RS#:4680` or `dbSNP:rs4680`.
fn rs_number(id: &str) -> Option<u64> {
    id.to_lowercase().rsplit_once("rs")?.1.trim_start_matches(['#', ':']).parse().ok()
}
