//! What the tagger sees of a word and its neighbours, as hashes. A change here calls for training again.

use super::Tag;
use crate::wordnet::{self, WordClass};

pub type Feature = u32;

/// FNV-1a, since stored weights need a hash that never changes.
fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn mix(template: usize, parts: &[u64]) -> Feature {
    let mixed = parts
        .iter()
        .fold(template as u64 + 1, |mixed, part| (mixed.rotate_left(26) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (mixed >> 32) as Feature
}

/// The default stands for the edge of the sentence.
#[derive(Clone, Default)]
pub struct Word {
    exact: u64,
    lower: u64,
    shape: u64,
    /// What follows the last hyphen.
    last_part: u64,
    /// The classes that WordNet allows, as a headword and as an inflection.
    classes: u64,
    prefixes: [u64; 4],
    suffixes: [u64; 5],
}

impl Word {
    pub fn new(word: &str) -> Self {
        let folded = |character: char| match character {
            '’' | '‘' => '\'',
            '0'..='9' => '0',
            _ => character,
        };
        let lower: String = word.chars().flat_map(char::to_lowercase).map(folded).collect();
        let mut shape: Vec<u8> = word.chars().map(shape_of).collect();
        shape.dedup();
        let last_part = lower.rsplit('-').next().unwrap_or_default();
        let classes = WordClass::ALL.map(|class| {
            u8::from(wordnet::is_headword(last_part, class))
                + 2 * u8::from(!wordnet::base_forms(last_part, class).is_empty())
        });
        Self {
            exact: hash(word.bytes()),
            lower: hash(lower.bytes()),
            shape: hash(shape),
            last_part: hash(last_part.bytes()),
            classes: hash(classes),
            prefixes: std::array::from_fn(|length| hash(lower.bytes().take(length + 1))),
            suffixes: std::array::from_fn(|length| hash(lower.bytes().rev().take(length + 1))),
        }
    }
}

fn shape_of(character: char) -> u8 {
    match character {
        _ if character.is_uppercase() => b'X',
        _ if character.is_alphabetic() => b'x',
        _ if character.is_numeric() => b'0',
        _ => character.try_into().unwrap_or(b'?'),
    }
}

/// The features of the first word that has no tag yet.
pub fn features(words: &[Word], tags: &[Tag]) -> impl Iterator<Item = Feature> + Clone + use<> {
    let edge = Word::default();
    let word_at = |step: isize| tags.len().checked_add_signed(step).and_then(|index| words.get(index)).unwrap_or(&edge);
    let tag_back = |step: usize| tags.len().checked_sub(step).map_or(Tag::COUNT, |index| tags[index].index()) as u64;
    let (word, before, after, second_after) = (word_at(0), word_at(-1), word_at(1), word_at(2));
    let (tag, earlier_tag) = (tag_back(1), tag_back(2));
    let verb_back =
        tags.iter().rev().take(12).find(|tag| tag.name().starts_with(['V', 'M'])).map_or(0, |tag| tag.index()) as u64;
    let templates: [&[u64]; 37] = [
        &[word.exact],
        &[word.lower],
        &[word.last_part],
        &[word.shape],
        &[word.shape, word.classes],
        &[word.suffixes[1], word.classes],
        &[word.prefixes[0], word.shape],
        &[word.prefixes[1]],
        &[word.prefixes[2]],
        &[word.prefixes[3]],
        &[word.suffixes[0], word.shape],
        &[word.suffixes[1]],
        &[word.suffixes[2]],
        &[word.suffixes[3]],
        &[word.suffixes[4]],
        &[tag],
        &[tag, earlier_tag],
        &[tag, word.lower],
        &[tag, word.classes],
        &[tag, word.suffixes[1]],
        &[tag, after.lower],
        &[tag, verb_back, word.classes],
        &[before.lower],
        &[before.lower, word.lower],
        &[before.suffixes[2]],
        &[word_at(-2).lower],
        &[after.lower],
        &[word.lower, after.lower],
        &[word.lower, after.classes],
        &[word.classes, after.classes],
        &[word.suffixes[1], after.lower],
        &[after.suffixes[2]],
        &[after.classes, second_after.classes],
        &[second_after.lower],
        &[before.shape, word.shape],
        &[word.shape, after.shape],
        &[before.shape, word.shape, after.shape],
    ];
    std::array::from_fn::<_, 37, _>(|template| mix(template, templates[template])).into_iter()
}
