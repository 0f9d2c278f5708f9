//! Finding concepts in masked text: first in each paragraph alone, then with what the whole document says.

mod abbreviations;
mod judge;
pub(crate) mod propose;
mod variants;

use std::cmp::Reverse;

use postil_text::Span;
use rustc_hash::FxHashSet;

use crate::lexicon::{Frequency, Role};
use crate::words::{self, Word};
use crate::{Origin, Vocabulary};
use abbreviations::{Abbreviations, Definition};
use judge::Verdict;
use propose::{Paragraph, Proposal};

/// Technical prose has at least one sign of it in this many words.
const WORDS_PER_SIGN: i64 = 20;

/// A mention that names several concepts is several of these, with one span. A chemical or a disease may lie inside
/// a mention of something else, as in "dopamine receptor": see [`outermost`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    /// For [`Vocabulary::concept`].
    pub concept: u32,
}

/// The mentions that lie inside no other, which can all be replaced.
pub fn outermost(mentions: &[Mention]) -> impl Iterator<Item = Mention> {
    let mut last = Span::default();
    mentions.iter().copied().filter(move |mention| {
        if mention.span.start >= last.end {
            last = mention.span;
        }
        mention.span == last
    })
}

/// What one paragraph says by itself. It holds for one [`Vocabulary::fingerprint`].
#[derive(Debug, Clone, Default)]
pub struct Candidates {
    found: Vec<(Mention, Verdict)>,
    definitions: Vec<Definition>,
    /// The start and spelling of each word with a capital, where an abbreviation may stand.
    capitalised: Vec<(u32, u16)>,
    /// Above zero in technical prose.
    technicality: i64,
    /// More "I" and "you" than rare words, as in a letter.
    is_personal: bool,
}

impl Vocabulary {
    /// Both stages at once, for a text that is not being edited.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        self.mentions(&[(0, text, &self.candidates(text))])
    }

    pub fn candidates(&self, paragraph: &str) -> Candidates {
        let paragraph = Paragraph::new(self, paragraph);
        let found = paragraph.choose(&paragraph.proposals());
        let definitions = paragraph.definitions(&found);
        let words = &paragraph.words;
        let capitalised =
            words.iter().filter(|word| word.form.capitals > 0).map(|w| (w.start, w.form.spelling)).collect();
        let signs =
            words.iter().map(sign).sum::<i64>() + found.iter().filter(|(_, v)| *v == Verdict::Yes).count() as i64;
        Candidates {
            found,
            definitions,
            capitalised,
            technicality: signs * WORDS_PER_SIGN - words.len() as i64,
            is_personal: signs < 0,
        }
    }

    /// A document's mentions, from each paragraph's offset, text and candidates. They come by their start, and then
    /// the longest first.
    pub fn mentions(&self, paragraphs: &[(usize, &str, &Candidates)]) -> Vec<Mention> {
        let all = || paragraphs.iter().map(|(_, _, candidates)| candidates);
        let is_technical = all().map(|own| own.technicality).sum::<i64>() > 0;
        let least =
            |own: &Candidates| if is_technical && !own.is_personal { Verdict::IfTechnical } else { Verdict::Yes };
        let named: FxHashSet<u32> = all()
            .flat_map(|own| own.found.iter().filter(move |(_, verdict)| *verdict >= least(own)))
            .map(|(m, _)| m.concept)
            .collect();
        let abbreviations = Abbreviations::new(all().flat_map(|own| &own.definitions));
        let (mut mentions, mut own) = (Vec::with_capacity(all().map(|own| own.found.len()).sum()), Vec::new());
        for &(offset, text, candidates) in paragraphs {
            let standing = candidates
                .found
                .iter()
                .filter(|(m, verdict)| *verdict >= least(candidates) || named.contains(&m.concept));
            own.extend(standing.map(|&(mention, _)| mention));
            abbreviations.apply(text, &candidates.capitalised, &mut own);
            mentions.extend(own.drain(..).map(|mention| Mention { span: mention.span.shifted(offset), ..mention }));
        }
        mentions
    }
}

/// What a word says for or against its text's being technical. Names are no sign.
fn sign(word: &Word) -> i64 {
    let is_rare = word.form.frequency == Frequency::Rare && word.form.letters > 4 && word.form.capitals != 1;
    i64::from(is_rare) - 2 * i64::from(word.form.role == Role::Personal)
}

fn reading_order(span: Span) -> impl Ord {
    (span.start, Reverse(span.end))
}

impl Paragraph<'_> {
    /// The leftmost and longest of the proposals that pass: first the diseases and chemicals, then the rest around them.
    fn choose(&self, proposals: &[Proposal]) -> Vec<(Mention, Verdict)> {
        let mut found = Vec::with_capacity(proposals.len());
        let mut taken: Vec<Option<Span>> = vec![None; self.words.len()];
        for (is_clinical, least) in [(true, Verdict::IfTechnical), (false, Verdict::IfConfirmed)] {
            for (at, proposal) in proposals.iter().enumerate() {
                let sense = &proposal.sense;
                let may_be_first = sense.category.is_clinical() && sense.origin != Origin::Added;
                if is_clinical && !may_be_first {
                    continue;
                }
                let span = self.span(proposal);
                let has_room = taken[proposal.words.clone()].iter().flatten().all(|&other| {
                    !may_be_first && span.contains(other) && (span != other || sense.origin == Origin::Added)
                });
                if has_room
                    && let verdict = self.verdict(proposals, at)
                    && verdict >= least
                {
                    taken[proposal.words.clone()].fill(Some(span));
                    found.extend(sense.concepts.iter().map(|&concept| (Mention { span, concept }, verdict)));
                }
            }
        }
        found.sort_by_key(|(mention, _)| reading_order(mention.span));
        found.dedup_by_key(|(mention, _)| *mention);
        found
    }

    /// With the brackets that a chemical's name opens or closes at its edge, as in "poly(ADP-ribose)".
    pub(crate) fn span(&self, proposal: &Proposal) -> Span {
        let mut span = words::span(&self.words[proposal.words.clone()]);
        if proposal.words.len() > 1 {
            let brackets = || self.text[span].bytes().filter(|byte| b"()".contains(byte));
            let (first, last) = (brackets().next(), brackets().next_back());
            span.end += usize::from(last == Some(b'(') && self.text[span.end..].starts_with(')'));
            span.start -= usize::from(first == Some(b')') && self.text[..span.start].ends_with('('));
        }
        span
    }
}
