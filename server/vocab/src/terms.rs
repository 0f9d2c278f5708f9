//! The index from a phrase's key to the concepts that it may name.

use std::io::{self, Write};

use bytemuck::{Pod, Zeroable};
use postil_files::{Column, Image, ImageWriter, Ragged, RaggedBuilder, Result};

use crate::words::{self, Word};

/// How a term names its concept. Of two terms that read alike, the lower rank wins.
pub(crate) mod rank {
    pub(crate) const HEADING: u8 = 0;
    pub(crate) const ENTRY: u8 = 1;
    pub(crate) const SUPPLEMENTARY_NAME: u8 = 2;
    pub(crate) const SUPPLEMENTARY_ENTRY: u8 = 3;
    /// Made from a term by rule.
    pub(crate) const DERIVED: u8 = 4;
    /// Without its salt, or a word such as "compound".
    pub(crate) const SHORTENED: u8 = 5;
    /// Found by name, but never in running text: "Neoplasms, Gingival".
    pub(crate) const INVERTED: u8 = 6;
    pub(crate) const ID: u8 = 7;
    pub(crate) const NEAR: u8 = 8;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Term {
    /// The low half of the key, whose high half chose the bucket.
    check: u32,
    pub rank: u8,
    /// For an acronym, how many capitals a mention must have. Zero lets any case pass.
    pub capitals: u8,
    wording: [u8; 2],
    pub concept: u32,
}

/// How closely a phrase follows a term that has its key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    Inflected,
    /// With a synonym or an adjective in place of a word.
    Reworded,
}

impl Term {
    pub(crate) fn new(words: &[Word], concept: u32, rank: u8, is_acronym: bool) -> Self {
        let capitals = if is_acronym { words::capitals(words) as u8 } else { 0 };
        Self { check: words::key(words) as u32, rank, capitals, wording: words::wording(words), concept }
    }

    pub(crate) fn fit(self, wording: [u8; 2]) -> Fit {
        match (self.wording[0] == wording[0], self.wording[1] == wording[1]) {
            (true, true) => Fit::Exact,
            (false, true) => Fit::Inflected,
            _ => Fit::Reworded,
        }
    }

    /// From a layer's numbers to its vocabulary's.
    pub(crate) fn shifted(self, first: u32) -> Self {
        Self { concept: self.concept + first, ..self }
    }
}

/// What the filter says of a phrase. It may err towards yes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook {
    pub is_term: bool,
    pub goes_on: bool,
}

#[inline]
fn slot(key: u64, slots: usize) -> usize {
    (((key >> 32) * slots as u64) >> 32) as usize
}

#[inline]
fn bits(key: u64) -> u64 {
    1 << (key & 63) | 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63)
}

/// A longer term is found by name only.
pub(crate) const MAX_WORDS: usize = 16;

#[derive(Clone)]
pub(crate) struct Terms {
    /// A blocked Bloom filter of terms and their beginnings, which turns most phrases away in one read.
    filter: Column<u64>,
    buckets: Ragged<Term>,
}

impl Terms {
    pub(crate) fn read(image: &Image) -> Result<Self> {
        Ok(Self { filter: image.column("filter")?, buckets: image.ragged("terms")? })
    }

    #[inline]
    pub(crate) fn outlook(&self, key: u64) -> Outlook {
        let block = self.filter[slot(key, self.filter.len())];
        Outlook { is_term: bits(key) & !block == 0, goes_on: bits(key >> 18) & !block == 0 }
    }

    /// Best rank first.
    #[inline]
    pub(crate) fn get(&self, key: u64) -> impl Iterator<Item = &Term> {
        self.buckets.row(slot(key, self.buckets.len())).iter().filter(move |term| term.check == key as u32)
    }
}

#[derive(Default)]
pub(crate) struct TermsBuilder {
    terms: Vec<(u64, Term)>,
    beginnings: Vec<u64>,
}

impl TermsBuilder {
    pub(crate) fn add_key(&mut self, key: u64, concept: u32, rank: u8) {
        self.terms.push((key, Term { check: key as u32, rank, concept, ..Term::default() }));
    }

    pub(crate) fn add(&mut self, words: &[Word], concept: u32, rank: u8, is_acronym: bool) {
        let Some((_, beginning)) = words.split_last() else { return };
        if rank < rank::INVERTED && words.len() <= MAX_WORDS {
            self.beginnings.extend(beginning.iter().scan(0, |key, word| {
                *key = words::extend(*key, word.form.stem);
                Some(*key)
            }));
        }
        self.terms.push((words::key(words), Term::new(words, concept, rank, is_acronym)));
    }

    pub(crate) fn write(mut self, image: &mut ImageWriter<impl Write>) -> io::Result<()> {
        self.terms.sort_unstable_by_key(|&(key, _)| key);
        self.beginnings.sort_unstable();
        self.beginnings.dedup();
        let in_prose = || self.terms.iter().filter(|(_, term)| term.rank < rank::INVERTED);
        let mut filter = vec![0; (in_prose().count() + self.beginnings.len()) / 5 + 1];
        let blocks = filter.len();
        for &key in &self.beginnings {
            filter[slot(key, blocks)] |= bits(key >> 18);
        }
        for &(key, _) in in_prose() {
            filter[slot(key, blocks)] |= bits(key);
        }
        image.column::<u64>("filter", &filter)?;

        let count = self.terms.len() / 3 + 1;
        let (mut buckets, mut bucket) = (RaggedBuilder::default(), Vec::new());
        let mut terms = self.terms.into_iter().peekable();
        for number in 0..count {
            bucket.clear();
            bucket.extend(std::iter::from_fn(|| terms.next_if(|&(key, _)| slot(key, count) == number)).map(|(_, t)| t));
            bucket.sort_unstable();
            bucket.dedup();
            buckets.push(&bucket);
        }
        image.ragged("terms", &buckets)
    }
}
