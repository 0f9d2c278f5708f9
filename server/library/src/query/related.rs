//! Papers that are like a passage.

use postil_files::Result;

use super::parse::{Node, Operator};
use super::plan::{self, Lookup, joined, papers_having};
use super::term::{Phrase, TextField};
use crate::store::Field;
use crate::words::Words;
use crate::{Concept, Library, Link, Paper};

const MAX_WORDS_READ: usize = 400;
const MAX_WORDS_SEARCHED: usize = 16;
/// A word in more than this share of the papers says little, and is slow to search.
const COMMON_SHARE: f64 = 0.1;
/// In a small library, a share says nothing.
const NEVER_COMMON_PAPERS: usize = 20;

impl Library {
    /// The papers that best share a passage's rarer words and its concepts. None is retracted.
    pub fn related(&self, text: &str, concepts: &[Concept], limit: usize) -> Result<Vec<Paper<'_>>> {
        let mut parts = Vec::new();
        for word in self.telling_words(text) {
            let phrase = Phrase { written: word.clone(), words: vec![word], is_prefix: false };
            parts.push(plan::text(self, TextField::TitleOrAbstract, &phrase));
        }
        parts.extend(concepts.iter().map(|&concept| plan::concepts(self, vec![concept], Link::ANY)));
        let plan = joined(Operator::Not, [joined(Operator::Or, parts), Node::Leaf(Lookup::Retracted)]);
        Ok(self.rank(&plan, limit).papers)
    }

    fn telling_words(&self, text: &str) -> Vec<String> {
        let is_word = |word: &String| word.len() > 2 && word.contains(char::is_alphabetic);
        let mut words: Vec<String> = Words::new(text).filter(is_word).take(MAX_WORDS_READ).collect();
        words.sort_unstable();
        words.dedup();
        let most = NEVER_COMMON_PAPERS.max((COMMON_SHARE * self.len() as f64) as usize);
        let papers = |word: &str| papers_having(self, &[Field::Title, Field::Abstract], word, false);
        let mut counted: Vec<_> = words.into_iter().map(|word| (papers(&word), word)).collect();
        counted.retain(|(papers, _)| (1..=most).contains(papers));
        counted.sort_unstable();
        counted.into_iter().take(MAX_WORDS_SEARCHED).map(|(_, word)| word).collect()
    }
}
