//! Which words of the corpus are learned from, and which are drawn as negatives.

use std::cmp::Reverse;

use fastrand::Rng;

use super::LINE_END;

/// A word that survived subsampling.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub row: u32,
    /// Counted within its piece of the corpus. It is a float, as the kernel compares it in vector lanes.
    pub line: f32,
}

pub(super) struct Words {
    /// The word of each row.
    pub kept: Vec<u32>,
    /// For each word, its row, and the chance in 2³² that an occurrence is used.
    fates: Vec<(u32, u32)>,
}

impl Words {
    pub(super) fn new(counts: &[u64], min_count: u64, sample: f64) -> Self {
        let count = |word: &u32| counts[*word as usize];
        let mut kept: Vec<u32> = (0..counts.len() as u32).filter(|word| count(word) >= min_count).collect();
        kept.sort_by_key(|word| Reverse(count(word)));
        let threshold = sample * kept.iter().map(count).sum::<u64>() as f64;
        let mut fates = vec![(0, 0); counts.len()];
        for (row, word) in (0..).zip(&kept) {
            let ratio = if sample > 0.0 { threshold / count(word) as f64 } else { 1.0 };
            fates[*word as usize] = (row, ((ratio.sqrt() + ratio) * f64::from(u32::MAX)) as u32);
        }
        Self { kept, fates }
    }

    pub(super) fn sample(&self, piece: &[u32], random: &mut Rng) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(piece.len());
        for (line, words) in piece.split(|&word| word == LINE_END).enumerate() {
            let used = words.iter().map(|&word| self.fates[word as usize]).filter(|fate| random.u32(..) < fate.1);
            tokens.extend(used.map(|(row, _)| Token { row, line: line as f32 }));
        }
        tokens
    }
}

/// Rows, each repeated in proportion to its count to the power of 3/4.
pub(super) struct Negatives(Vec<u32>);

impl Negatives {
    const SLOTS_PER_WORD: usize = 32;

    pub(super) fn new(counts: impl Iterator<Item = u64>) -> Self {
        let weights: Vec<f64> = counts.map(|count| (count as f64).powf(0.75)).collect();
        let slots_per_weight = (weights.len() * Self::SLOTS_PER_WORD) as f64 / weights.iter().sum::<f64>();
        let (mut table, mut end) = (Vec::new(), 0.0);
        for (row, weight) in (0..).zip(weights) {
            end += weight * slots_per_weight;
            table.resize(end.round() as usize, row);
        }
        Self(table)
    }

    /// Steps of the golden ratio cover the table evenly: each batch gets common and rare words, and each word its
    /// due, with less noise than independent draws.
    pub(super) fn draws(&self, start: u64) -> impl Iterator<Item = u32> {
        let points = std::iter::successors(Some(start), |point| Some(point.wrapping_add(0x9e37_79b9_7f4a_7c15)));
        points.map(|point| self.0[((u128::from(point) * self.0.len() as u128) >> u64::BITS) as usize])
    }
}
