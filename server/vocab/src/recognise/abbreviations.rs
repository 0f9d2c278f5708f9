//! Abbreviations that a text defines, as in "heart failure (HF)", after Schwartz and Hearst (2003).

use postil_text::Span;
use rustc_hash::FxHashMap;

use super::judge::Verdict;
use super::propose::Paragraph;
use super::{Mention, reading_order};
use crate::Category;
use crate::overlay::Objection;
use crate::words::{Joint, Word};

const MAX_SHORT_BYTES: usize = 12;
/// How far back among the mentions in reading order one that holds a given place can be.
const MAX_NESTED: usize = 8;

#[derive(Debug, Clone)]
pub(super) struct Definition {
    /// In the singular.
    short: Box<str>,
    /// Where in the short form its first word with a capital starts, and that word's spellings: singular and plural.
    anchor: (usize, [u16; 2]),
    /// None, if the long form is no concept: the short form then names nothing in this document.
    concepts: Vec<u32>,
}

impl Paragraph<'_> {
    pub(super) fn definitions(&self, found: &[(Mention, Verdict)]) -> Vec<Definition> {
        let opening = (1..self.words.len()).filter(|&at| self.words[at].joint == Joint::Bracket);
        opening.filter_map(|at| self.definition(at, found)).collect()
    }

    pub(crate) fn defined_short_forms(&self) -> Vec<String> {
        self.definitions(&[]).into_iter().map(|definition| definition.short.into()).collect()
    }

    fn definition(&self, at: usize, found: &[(Mention, Verdict)]) -> Option<Definition> {
        let (text, start) = (self.text, self.words[at].start as usize);
        let length =
            text.as_bytes()[start..].iter().take(MAX_SHORT_BYTES + 1).position(|byte| b")];,".contains(byte))?;
        let written = Span::new(start, start + text[start..start + length].trim_end().len());
        let words = &self.words[at..at + self.words[at..].iter().take_while(|w| w.end as usize <= written.end).count()];
        let anchor = words.iter().find(|word| word.form.capitals > 0)?;
        if !text[..start].ends_with(['(', '[']) || text[written].contains(['=', '<', '>', '(', '%']) {
            return None;
        }
        let singular = |word: &'_ str| -> usize {
            word.strip_suffix('s')
                .filter(|rest| rest.len() > 1 && rest.ends_with(char::is_uppercase))
                .unwrap_or(word)
                .len()
        };
        let short = &text[start..start + singular(&text[written])];

        let until = found.partition_point(|(mention, _)| mention.span.start <= start);
        let near = found[until.saturating_sub(MAX_NESTED)..until]
            .iter()
            .filter(|(_, verdict)| *verdict > Verdict::IfConfirmed);
        let near = near.map(|(mention, _)| mention);
        let before = near.clone().find(|mention| {
            mention.span.end.abs_diff(self.words[at - 1].end as usize) <= 1 && mention.span.end < start
        });
        let own = near.clone().find(|mention| mention.span == written);
        let category = |mention: &Mention| self.vocabulary.concept(mention.concept).category();
        let long = long_form(text, &self.words[..at], short);
        let meant = match (long, before, own) {
            (Some(long), Some(before), _) if before.span.start <= long.start || own.is_none() => Some(before),
            // A known abbreviation outweighs a long form that is known in part, or is a chemical's full name.
            (Some(_), before, Some(own))
                if before.is_some() || category(own) != Category::Disease && short.len() > 3 =>
            {
                Some(own)
            }
            (Some(_), ..) => None,
            // A drug's code needn't follow its letters: "cisplatin (CDDP)".
            (None, Some(before), None)
                if category(before) == Category::Chemical && is_code(words, &text[before.span], short) =>
            {
                Some(before)
            }
            (None, ..) => return None,
        };
        let concepts = near.filter(|mention| Some(mention.span) == meant.map(|meant| meant.span)).map(|m| m.concept);
        let allowed = |&concept: &u32| self.overlay.objection(words, concept) != Some(Objection::Project);

        let word = &text[anchor.start as usize..anchor.end as usize];
        let word = &word[..singular(word)];
        let spellings = [word, &format!("{word}s")].map(|word| crate::words::Form::of(word).spelling);
        let anchor = (anchor.start as usize - start, spellings);
        Some(Definition { short: short.into(), anchor, concepts: concepts.filter(allowed).collect() })
    }
}

/// Whether a few capitals have at least half of their letters from a name.
fn is_code(words: &[Word], name: &str, short: &str) -> bool {
    let shared = short.chars().filter(|letter| name.contains(|other: char| other.eq_ignore_ascii_case(letter))).count();
    words.len() <= 2 && crate::words::capitals(words) >= 2 && !short.contains(' ') && shared * 2 >= short.len()
}

/// The fewest words that hold the short form's characters in order, the first of them at the start of a word.
fn long_form(text: &str, before: &[Word], short: &str) -> Option<Span> {
    let mut wanted = short.bytes().rev().filter(u8::is_ascii_alphanumeric).peekable();
    let first = short.bytes().find(u8::is_ascii_alphanumeric)?;
    let mut left = wanted.clone().count();
    for word in before.iter().rev().take(left + 5) {
        for (at, byte) in text.as_bytes()[word.start as usize..word.end as usize].iter().enumerate().rev() {
            if left > 1 && wanted.next_if(|wanted| wanted.eq_ignore_ascii_case(byte)).is_some() {
                left -= 1;
            } else if left == 1 && at == 0 && first.eq_ignore_ascii_case(byte) {
                return Some(Span::new(word.start as usize, before.last()?.end as usize));
            }
        }
        if word.joint == Joint::Break {
            break;
        }
    }
    None
}

/// A document's definitions by their anchors, the longest first. The first definition that names a concept holds.
pub(super) struct Abbreviations<'a>(FxHashMap<u16, Vec<&'a Definition>>);

impl<'a> Abbreviations<'a> {
    pub(super) fn new(definitions: impl Iterator<Item = &'a Definition>) -> Self {
        let mut by_anchor = FxHashMap::<u16, Vec<&Definition>>::default();
        for (definition, spelling) in definitions.flat_map(|definition| definition.anchor.1.map(|s| (definition, s))) {
            let alike = by_anchor.entry(spelling).or_default();
            match alike.iter_mut().find(|other| other.short == definition.short) {
                Some(earlier) if earlier.concepts.is_empty() => *earlier = definition,
                Some(_) => {}
                None => {
                    alike.insert(alike.partition_point(|other| other.short.len() > definition.short.len()), definition)
                }
            }
        }
        Self(by_anchor)
    }

    /// Corrects a paragraph's mentions. An abbreviation displaces all but a longer mention.
    pub(super) fn apply(&self, text: &str, capitalised: &[(u32, u16)], mentions: &mut Vec<Mention>) {
        if self.0.is_empty() {
            return;
        }
        let (found, mut covered) = (mentions.len(), 0);
        for (span, definition) in capitalised.iter().filter_map(|&word| self.use_at(text, word)) {
            let until = mentions[..found].partition_point(|mention| mention.span.start < span.end);
            let near = &mut mentions[until.saturating_sub(MAX_NESTED)..until];
            if span.start < covered || near.iter().any(|other| other.span.overlaps(span) && !span.contains(other.span))
            {
                continue;
            }
            near.iter_mut()
                .filter(|other| span.contains(other.span))
                .for_each(|other| other.span.end = other.span.start);
            mentions.extend(definition.concepts.iter().map(|&concept| Mention { span, concept }));
            covered = span.end;
        }
        if covered > 0 {
            mentions.retain(|mention| !mention.span.is_empty());
            mentions.sort_by_key(|mention| reading_order(mention.span));
        }
    }

    fn use_at(&self, text: &str, (start, spelling): (u32, u16)) -> Option<(Span, &'a Definition)> {
        self.0.get(&spelling)?.iter().find_map(|&definition| {
            let start = (start as usize).checked_sub(definition.anchor.0)?;
            let rest = text.get(start..)?.strip_prefix(&*definition.short)?;
            let rest = rest.strip_prefix('s').filter(|_| definition.short.len() > 1).unwrap_or(rest);
            let stands_alone =
                !rest.starts_with(char::is_alphanumeric) && !text[..start].ends_with(char::is_alphanumeric);
            stands_alone.then(|| (Span::new(start, text.len() - rest.len()), definition))
        })
    }
}
