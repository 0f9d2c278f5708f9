//! Nearest neighbours by cosine.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::matrix::LANES;

/// Vectors scaled to length one, and padded with zeros to whole blocks.
pub struct Directions {
    blocks: Vec<[f32; LANES]>,
    width: usize,
}

impl Directions {
    pub fn new(dimensions: usize) -> Self {
        Self { blocks: Vec::new(), width: dimensions.div_ceil(LANES) }
    }

    pub fn push(&mut self, vector: &[f32]) {
        let length = vector.iter().map(|&number| f64::from(number).powi(2)).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        let scaled = |at: usize| vector.get(at).map_or(0.0, |&number| (f64::from(number) / length) as f32);
        self.blocks.extend((0..self.width).map(|block| std::array::from_fn(|lane| scaled(block * LANES + lane))));
    }

    /// The other rows with their cosines, the nearest first.
    pub fn nearest(&self, row: usize, top: usize) -> Vec<(usize, f32)> {
        let mut cosines = dispatch!(Level::new(), simd => self.cosines(simd, row));
        cosines.swap_remove(row);
        let nearer = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if top < cosines.len() {
            cosines.select_nth_unstable_by(top, nearer);
            cosines.truncate(top);
        }
        cosines.sort_unstable_by(nearer);
        cosines
    }

    #[inline(always)]
    fn cosines<S: Simd>(&self, simd: S, row: usize) -> Vec<(usize, f32)> {
        let query = &self.blocks[row * self.width..][..self.width];
        let mut cosines = Vec::with_capacity(self.blocks.len() / self.width);
        for (at, other) in self.blocks.chunks_exact(self.width).enumerate() {
            let mut sum = f32x16::splat(simd, 0.0);
            for (a, b) in query.iter().zip(other) {
                sum = f32x16::load_array_ref(simd, a).mul_add(f32x16::load_array_ref(simd, b), sum);
            }
            cosines.push((at, sum.reduce_sum()));
        }
        cosines
    }
}
