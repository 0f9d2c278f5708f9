//! A segment's text index. For each field, the words of all rows are numbered in one run, and each word has the list of
//! its positions in that run. A phrase is then a merge of lists, and a position's row is found from the rows' ends.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use postil_files::{Column, Image, Ragged, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Title,
    /// With the keywords, as in PubMed's `[tiab]`.
    Abstract,
    Authors,
    Journal,
}

impl Field {
    pub(crate) const ALL: [Self; 4] = [Self::Title, Self::Abstract, Self::Authors, Self::Journal];

    pub(super) fn column(self, part: &str) -> String {
        format!("{}.{part}", ["title", "abstract", "authors", "journal"][self as usize])
    }
}

pub(crate) struct TextIndex {
    /// Sorted.
    words: Ragged<u8>,
    /// For each word, how many rows have it.
    row_counts: Column<u32>,
    /// For each word, the steps from one position to the next, seven bits to a byte.
    positions: Ragged<u8>,
    /// For each row, the position after its last.
    ends: Column<u32>,
}

impl TextIndex {
    pub(super) fn open(image: &Image, field: Field) -> Result<Self> {
        Ok(Self {
            words: image.ragged(&field.column("words"))?,
            row_counts: image.column(&field.column("row_counts"))?,
            positions: image.ragged(&field.column("positions"))?,
            ends: image.column(&field.column("row_ends"))?,
        })
    }

    /// For a prefix, a row counts once for each of its words that start so.
    pub(crate) fn row_count(&self, word: &str, is_prefix: bool) -> usize {
        self.row_counts[self.matching(word, is_prefix)].iter().map(|&count| count as usize).sum()
    }

    /// Calls `found` with each row that has the phrase, how often it does, and its length over the mean length.
    pub(crate) fn search(&self, phrase: &[String], ends_in_prefix: bool, mut found: impl FnMut(usize, f32, f32)) {
        let per_mean_length = self.ends.len() as f32 / self.ends.last().map_or(1.0, |&end| end as f32);
        let starts = self.phrase_starts(phrase, ends_in_prefix);
        let (mut starts, mut row) = (&starts[..], 0);
        while let Some(&start) = starts.first() {
            row += gallop(&self.ends[row..], |end| end <= start);
            let Some(&end) = self.ends.get(row) else { return };
            let count = starts.iter().take_while(|&&start| start < end).count();
            let length = end - row.checked_sub(1).map_or(0, |before| self.ends[before]);
            found(row, count as f32, length as f32 * per_mean_length);
            starts = &starts[count..];
        }
    }

    fn phrase_starts(&self, phrase: &[String], ends_in_prefix: bool) -> Vec<u32> {
        let words = (0..)
            .zip(phrase)
            .map(|(offset, word)| (offset, self.matching(word, ends_in_prefix && offset as usize + 1 == phrase.len())));
        let mut words: Vec<(u32, Range<usize>)> = words.collect();
        words.sort_by_key(|(_, range)| {
            self.row_counts[range.clone()].iter().map(|&count| u64::from(count)).sum::<u64>()
        });
        let mut starts: Option<Vec<u32>> = None;
        for (offset, range) in words {
            let mut others = self.starts(range, offset);
            if let Some(starts) = &starts {
                others = shared(starts, others);
            }
            if starts.insert(others).is_empty() {
                break;
            }
        }
        starts.unwrap_or_default()
    }

    /// In order, where a phrase would start that had one of these words at an offset.
    fn starts(&self, words: Range<usize>, offset: u32) -> Vec<u32> {
        let mut starts = vec![0; words.clone().map(|word| self.positions.row(word).len()).sum()];
        let mut count = 0;
        for word in words.clone() {
            let (mut start, mut shift) = (offset.wrapping_neg(), 0);
            // Without a branch, since the lengths of a common word's steps cannot be predicted.
            for &byte in self.positions.row(word) {
                let goes_on = u32::from(byte >> 7);
                start = start.wrapping_add(u32::from(byte & 0x7f).wrapping_shl(shift));
                shift = shift.wrapping_add(7) & goes_on.wrapping_neg();
                starts[count] = start;
                count += usize::from((goes_on == 0) & (start <= u32::MAX - offset));
            }
        }
        starts.truncate(count);
        if words.len() > 1 {
            starts.sort();
        }
        starts
    }

    fn matching(&self, word: &str, is_prefix: bool) -> Range<usize> {
        let word = word.as_bytes();
        let is_match = |other: &[u8]| if is_prefix { other.starts_with(word) } else { other == word };
        self.first_word_not(|other| other < word)..self.first_word_not(|other| other < word || is_match(other))
    }

    fn first_word_not(&self, is_before: impl Fn(&[u8]) -> bool) -> usize {
        let (mut low, mut high) = (0, self.words.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if is_before(self.words.row(middle)) { (middle + 1, high) } else { (low, middle) };
        }
        low
    }
}

/// What two sorted lists have in common.
fn shared(few: &[u32], mut many: Vec<u32>) -> Vec<u32> {
    const SPARSE: usize = 256;
    let end = few.last().map_or(0, |&last| last as usize + 1);
    if few.len() * SPARSE < end {
        let mut rest = &many[..];
        let is_shared = |&value: &u32| {
            rest = &rest[gallop(rest, |other| other < value)..];
            rest.first() == Some(&value)
        };
        return few.iter().copied().filter(is_shared).collect();
    }
    // For two common words, marking and testing beats a merge, whose every step is a guess.
    let mut marked = FixedBitSet::with_capacity(end);
    few.iter().for_each(|&value| marked.insert(value as usize));
    let mut count = 0;
    for at in 0..many.len() {
        let value = many[at];
        many[count] = value;
        count += usize::from(marked.contains(value as usize));
    }
    many.truncate(count);
    many
}

/// `partition_point`, for a point that is likely near the start.
#[inline]
fn gallop(values: &[u32], is_before: impl Fn(u32) -> bool) -> usize {
    let mut end = 8;
    while end < values.len() && is_before(values[end]) {
        end *= 4;
    }
    values[..end.min(values.len())].partition_point(|&value| is_before(value))
}

pub(super) fn encode_positions(positions: &[u32], bytes: &mut Vec<u8>) {
    let mut before = 0;
    for &position in positions {
        let mut step = position - std::mem::replace(&mut before, position);
        while step >= 0x80 {
            bytes.push(step as u8 | 0x80);
            step >>= 7;
        }
        bytes.push(step as u8);
    }
}
