//! Finding concepts in masked text: first in each paragraph alone, then with what the whole document says.

mod abbreviations;

use postil_text::Span;

use crate::terms::{MAX_WORDS, rank};
use crate::words::{self, Joint, Word, words};
use crate::{Category, Vocabulary};
use abbreviations::{Abbreviations, Definition};

/// A mention that names several concepts is several of these, with one span.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    /// For [`Vocabulary::concept`].
    pub concept: u32,
}

/// What one paragraph says by itself. It holds for one [`Vocabulary::fingerprint`].
#[derive(Debug, Clone, Default)]
pub struct Candidates {
    found: Vec<Mention>,
    definitions: Vec<Definition>,
    /// The start and spelling of each word with a capital, where an abbreviation may stand.
    capitalised: Vec<(u32, u32)>,
}

impl Vocabulary {
    /// Both stages at once, for a text that is not being edited.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        self.mentions(&[(0, text, &self.candidates(text))])
    }

    pub fn candidates(&self, paragraph: &str) -> Candidates {
        let words = words(paragraph);
        let (mut found, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let Some((length, concept)) = self.longest_term(&words[at..]) else {
                at += 1;
                continue;
            };
            found.push(Mention {
                span: Span::new(words[at].start as usize, words[at + length - 1].end as usize),
                concept,
            });
            at += length;
        }
        found.retain(|mention| self.concept(mention.concept).category() < Category::People);
        let definitions = abbreviations::definitions(paragraph, &words, &found);
        let capitalised =
            words.iter().filter(|word| word.form.capitals > 0).map(|w| (w.start, w.form.spelling)).collect();
        Candidates { found, definitions, capitalised }
    }

    fn longest_term(&self, words: &[Word]) -> Option<(usize, u32)> {
        let (mut key, mut best) = (0, None);
        for (at, word) in words.iter().enumerate().take(MAX_WORDS) {
            if at > 0 && word.joint > Joint::Bracket {
                break;
            }
            key = words::extend(key, word.form.stem);
            let outlooks = self.layers().map(|layer| layer.terms.outlook(key));
            let (is_term, goes_on) =
                outlooks.fold((false, false), |sum, one| (sum.0 | one.is_term, sum.1 | one.goes_on));
            let phrase = &words[..=at];
            if is_term && words::letters(phrase) > 2 {
                let (capitals, spelling) = (words::capitals(phrase), words::spelling(phrase));
                let fitting =
                    self.terms(key).filter(|t| t.rank < rank::INVERTED && [0, capitals].contains(&t.capitals.into()));
                best = fitting.min_by_key(|term| term.spelling != spelling).map(|term| (at + 1, term.concept)).or(best);
            }
            if !goes_on {
                break;
            }
        }
        best
    }

    /// A document's mentions in order, from each paragraph's offset, text and candidates.
    pub fn mentions(&self, paragraphs: &[(usize, &str, &Candidates)]) -> Vec<Mention> {
        let abbreviations = Abbreviations::new(paragraphs.iter().flat_map(|(_, _, own)| &own.definitions));
        let mut mentions = Vec::new();
        for &(offset, text, candidates) in paragraphs {
            let first = mentions.len();
            abbreviations.apply(text, &candidates.capitalised, &candidates.found, &mut mentions);
            mentions[first..].iter_mut().for_each(|mention| mention.span = mention.span.shifted(offset));
        }
        mentions
    }
}
