//! Part-of-speech tags, from a linear model that reads left to right. The `train_tagger` example learns its weights.

mod features;
mod tag;

use std::io::{self, Read, Write};
use std::sync::LazyLock;

pub use features::{Feature, Word, features};
use flate2::read::GzDecoder;
use rustc_hash::FxHashMap;
pub use tag::Tag;

const HEADING: &[u8] = b"postil tagger 1\n";

pub struct Tagger {
    pub weights: FxHashMap<Feature, [i8; Tag::COUNT]>,
}

impl Tagger {
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Tagger> = LazyLock::new(|| {
            let compressed: &[u8] = include_bytes!("../../../../assets/tagger/weights.gz");
            Tagger::read(GzDecoder::new(compressed)).expect("the built-in weights are whole")
        });
        &BUILTIN
    }

    /// Tags the words of one sentence.
    pub fn tag(&self, words: &[impl AsRef<str>]) -> Vec<Tag> {
        let words: Vec<Word> = words.iter().map(|word| Word::new(word.as_ref())).collect();
        let mut tags = Vec::with_capacity(words.len());
        for _ in &words {
            let mut scores = [0i16; Tag::COUNT];
            for weights in features(&words, &tags).filter_map(|feature| self.weights.get(&feature)) {
                scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += i16::from(*weight));
            }
            tags.push(Tag::at((0..Tag::COUNT).max_by_key(|&tag| scores[tag]).unwrap_or_default()));
        }
        tags
    }

    fn read(mut source: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes)?;
        let rows = bytes.strip_prefix(HEADING).ok_or(io::ErrorKind::InvalidData)?.chunks_exact(4 + Tag::COUNT);
        let row = |row: &[u8]| {
            (Feature::from_le_bytes(std::array::from_fn(|at| row[at])), std::array::from_fn(|tag| row[4 + tag] as i8))
        };
        Ok(Self { weights: rows.map(row).collect() })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut rows: Vec<_> = self.weights.iter().collect();
        rows.sort_unstable();
        out.write_all(HEADING)?;
        rows.into_iter().try_for_each(|(feature, weights)| {
            out.write_all(&feature.to_le_bytes())?;
            out.write_all(&weights.map(|weight| weight as u8))
        })
    }
}
