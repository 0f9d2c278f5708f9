//! A text as the words that terms are made of: the scanner's runs of letters and of digits, hashed.

use std::cell::RefCell;

use postil_text::{Gap, RunKind, Span, scan, visible};

use crate::lexicon::{self, Frequency, Role};
use crate::spelling;

/// What lies between a word and the one before it, from the closest tie to none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Joint {
    /// As in `IL6`.
    Touching,
    Hyphen,
    /// Other marks with no space, as in `1,2` and `bis(chloro`.
    Marks,
    #[default]
    Space,
    /// An opening bracket after a space.
    Bracket,
    Comma,
    Break,
}

/// What a word is, wherever it stands.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Form {
    /// Shared by the word's inflections, spellings, adjective and synonyms.
    pub stem: u64,
    /// Shared by its inflections and spellings.
    pub inflection: u16,
    /// Shared by the word in any letter case.
    pub spelling: u16,
    pub frequency: Frequency,
    pub role: Role,
    pub letters: u8,
    pub capitals: u8,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Word {
    pub form: Form,
    pub start: u32,
    pub end: u32,
    pub joint: Joint,
}

impl Form {
    pub(crate) fn of(word: &str) -> Self {
        let word = visible(word);
        let plain = spelling::plain(&word);
        let count = |test: fn(char) -> bool| word.chars().filter(|&c| test(c)).count().min(255) as u8;
        let uninflected = spelling::stem(&plain);
        let (stem, role) = lexicon::class(&uninflected);
        Self {
            stem,
            inflection: hash(uninflected.as_bytes()) as u16,
            spelling: hash(plain.as_bytes()) as u16,
            frequency: lexicon::frequency(&plain),
            role,
            letters: count(char::is_alphabetic),
            capitals: count(char::is_uppercase),
        }
    }
}

/// Stored in images, so it must not depend on the platform or on another crate's version.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(bytes.len() as u64, |hash, chunk| {
        extend(hash, chunk.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    })
}

/// The key of a phrase, from the key of its beginning and the stem of its last word.
#[inline]
pub(crate) fn extend(key: u64, stem: u64) -> u64 {
    let product = u128::from(key.rotate_left(23) ^ stem ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

pub(crate) fn key(words: &[Word]) -> u64 {
    words.iter().fold(0, |key, word| extend(key, word.form.stem))
}

/// Tells apart the phrases that share a key: by their spelling, and by their words without inflection.
pub(crate) fn wording(words: &[Word]) -> [u8; 2] {
    let step =
        |[a, b]: [u64; 2], word: &Word| [extend(a, word.form.spelling.into()), extend(b, word.form.inflection.into())];
    words.iter().fold([0; 2], step).map(|hash| hash as u8)
}

pub(crate) fn span(words: &[Word]) -> Span {
    Span::new(words[0].start as usize, words[words.len() - 1].end as usize)
}

pub(crate) fn capitals(words: &[Word]) -> usize {
    words.iter().map(|word| usize::from(word.form.capitals)).sum()
}

pub(crate) fn is_acronym(words: &[Word]) -> bool {
    let letters = letters(words);
    letters <= 6 && (capitals(words) * 2 >= letters || words.iter().any(|word| word.form.capitals > 1))
}

pub(crate) fn letters(words: &[Word]) -> usize {
    words.iter().map(|word| usize::from(word.form.letters)).sum()
}

const REMEMBERED_FORMS: usize = 1 << 15;

thread_local! {
    /// Folding a word costs far more than finding it here, by its bytes.
    static FORMS: RefCell<Vec<(u128, Form)>> = RefCell::new(vec![Default::default(); REMEMBERED_FORMS]);
}

#[inline]
fn remembered_form(forms: &mut [(u128, Form)], text: &str, span: Span) -> Form {
    let bytes = &text.as_bytes()[span.start..];
    let packed = match bytes.first_chunk() {
        _ if span.len() > 16 => return Form::of(&text[span]),
        Some(chunk) => u128::from_le_bytes(*chunk) & (u128::MAX >> (128 - 8 * span.len())),
        None => bytes[..span.len()].iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)),
    };
    let slot = &mut forms[extend((packed >> 64) as u64, packed as u64) as usize % REMEMBERED_FORMS];
    if slot.0 != packed {
        *slot = (packed, Form::of(&text[span]));
    }
    slot.1
}

/// A possessive ending is no word.
pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::with_capacity(text.len() / 5 + 1);
    let (mut joint, mut spaced) = (Joint::Break, false);
    FORMS.with_borrow_mut(|forms| {
        for run in scan(text) {
            spaced |= run.gap != Gap::None;
            match run.kind {
                RunKind::Opaque => joint = Joint::Break,
                RunKind::Mark => joint = joint.max(joint_of_mark(&text[run.span], spaced)),
                _ if joint == Joint::Hyphen && !spaced && is_possessive(text, run.span) => joint = Joint::Touching,
                _ => {
                    let form = remembered_form(forms, text, run.span);
                    let (start, end) = (run.span.start as u32, run.span.end as u32);
                    words.push(Word { form, start, end, joint: settle(joint, spaced, words.last()) });
                    (joint, spaced) = (Joint::Touching, false);
                }
            }
        }
    });
    words
}

fn is_possessive(text: &str, span: Span) -> bool {
    span.len() == 1 && matches!(&text[span], "s" | "S") && text[..span.start].ends_with(['\'', '’'])
}

fn joint_of_mark(mark: &str, spaced: bool) -> Joint {
    match mark {
        "-" if spaced => Joint::Bracket,
        "-" | "‐" | "‑" | "–" | "'" | "’" | "′" => Joint::Hyphen,
        "(" | "[" if spaced => Joint::Bracket,
        "(" | "[" | ")" | "]" | "+" | "/" | "." | ":" => Joint::Marks,
        "," => Joint::Comma,
        _ => Joint::Break,
    }
}

#[inline]
fn settle(joint: Joint, spaced: bool, before: Option<&Word>) -> Joint {
    match (joint, spaced) {
        (Joint::Touching | Joint::Hyphen, true) => Joint::Space,
        // As in "E. coli" and "Na+ channel".
        (Joint::Marks, true) if before.is_some_and(|word| word.form.capitals > 0 && word.form.letters < 3) => {
            Joint::Bracket
        }
        (Joint::Marks, true) => Joint::Break,
        (Joint::Comma, false) => Joint::Marks,
        _ => joint,
    }
}
