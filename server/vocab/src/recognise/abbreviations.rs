//! Abbreviations that a text defines, as in "heart failure (HF)", after Schwartz and Hearst (2003).

use postil_text::Span;
use rustc_hash::FxHashMap;

use super::Mention;
use crate::words::{Joint, Word};

const MAX_SHORT_BYTES: usize = 12;

#[derive(Debug, Clone)]
pub(super) struct Definition {
    short: Box<str>,
    /// Where in the short form its first word with a capital starts, and that word's spelling.
    anchor: (usize, u32),
    /// None, if the long form is no concept: the short form then names nothing in this document.
    concepts: Vec<u32>,
}

pub(super) fn definitions(text: &str, words: &[Word], found: &[Mention]) -> Vec<Definition> {
    let opening = (1..words.len()).filter(|&at| words[at].joint == Joint::Bracket);
    opening.filter_map(|at| definition(text, words, at, found)).collect()
}

fn definition(text: &str, words: &[Word], at: usize, found: &[Mention]) -> Option<Definition> {
    let start = words[at].start as usize;
    let length = text.as_bytes()[start..].iter().take(MAX_SHORT_BYTES + 1).position(|byte| b")];,".contains(byte))?;
    let short = text[start..start + length].trim_end();
    let anchor = words[at..].iter().take_while(|w| (w.end as usize) <= start + length).find(|w| w.form.capitals > 0)?;
    if !text[..start].ends_with(['(', '[']) || short.contains(['=', '<', '>', '(']) {
        return None;
    }
    let long = long_form(text, &words[..at], short)?;
    let ending_there = found[found.partition_point(|mention| mention.span.end < long.end)..].iter();
    let concepts = ending_there.take_while(|mention| mention.span.end == long.end).map(|m| m.concept).collect();
    Some(Definition { short: short.into(), anchor: (anchor.start as usize - start, anchor.form.spelling), concepts })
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

/// A document's definitions by their anchors, the longest first. The first definition of a short form holds.
pub(super) struct Abbreviations<'a>(FxHashMap<u32, Vec<&'a Definition>>);

impl<'a> Abbreviations<'a> {
    pub(super) fn new(definitions: impl Iterator<Item = &'a Definition>) -> Self {
        let mut by_anchor = FxHashMap::<u32, Vec<&Definition>>::default();
        for definition in definitions {
            let alike = by_anchor.entry(definition.anchor.1).or_default();
            if alike.iter().all(|other| other.short != definition.short) {
                alike.insert(alike.partition_point(|other| other.short.len() > definition.short.len()), definition);
            }
        }
        Self(by_anchor)
    }

    /// Adds a paragraph's mentions to `out`. An abbreviation displaces all but a longer mention.
    pub(super) fn apply(&self, text: &str, capitalised: &[(u32, u32)], found: &[Mention], out: &mut Vec<Mention>) {
        let mut found = found.iter().copied().peekable();
        let mut covered = 0;
        for (span, definition) in capitalised.iter().filter_map(|&word| self.use_at(text, word)) {
            out.extend(std::iter::from_fn(|| found.next_if(|mention| mention.span.end <= span.start)));
            if span.start < covered || found.peek().is_some_and(|m| m.span.overlaps(span) && !span.contains(m.span)) {
                continue;
            }
            while found.next_if(|mention| span.contains(mention.span)).is_some() {}
            out.extend(definition.concepts.iter().map(|&concept| Mention { span, concept }));
            covered = span.end;
        }
        out.extend(found);
    }

    fn use_at(&self, text: &str, (start, spelling): (u32, u32)) -> Option<(Span, &'a Definition)> {
        self.0.get(&spelling)?.iter().find_map(|&definition| {
            let start = (start as usize).checked_sub(definition.anchor.0)?;
            let rest = text.get(start..)?.strip_prefix(&*definition.short)?;
            let stands_alone =
                !rest.starts_with(char::is_alphanumeric) && !text[..start].ends_with(char::is_alphanumeric);
            stands_alone.then(|| (Span::new(start, text.len() - rest.len()), definition))
        })
    }
}
