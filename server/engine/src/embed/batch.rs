//! The update: sixteen neighbouring words at once, against their contexts and one shared set of negatives.
//!
//! A word's pairs all have the same negatives, so each negative is scored once and weighted by the number of pairs.
//! That leaves three small matrix products, with one word in each vector lane of the scores.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::Options;
use super::matrix::{Block, LANES, Matrix};
use super::sampling::Token;

/// No more pairs than this share a set of negatives. A wide window draws several sets.
const PAIRS: usize = 128;
/// The most that one word's gradients may add up to in a batch.
const MAX_STEP: f32 = 0.5;
/// How many rows of a product are held in registers.
const TILE: usize = 4;

pub(super) struct Model {
    pub inputs: Matrix,
    pub outputs: Matrix,
}

/// One thread's working copies. The targets are the negatives, and then the words around the centres.
pub(super) struct Batch<D> {
    draws: D,
    dimensions: usize,
    window: usize,
    negatives: usize,
    /// What one drawn negative counts for, in each pair.
    negative_weight: f32,
    /// For each place around the centres, the chance that word2vec's randomly narrowed window reaches it from each.
    reach: Vec<Block>,
    target_rows: Vec<u32>,
    /// By block, and then by target.
    targets: Vec<Block>,
    /// By block, and then by centre.
    centres: Vec<[Block; LANES]>,
    /// By block, and then by dimension, with a centre in each lane.
    transposed: Vec<[Block; LANES]>,
    /// By target, with a centre in each lane: first the pairs' weights, and then their gradients.
    gradients: Vec<Block>,
}

impl<D: Iterator<Item = u32>> Batch<D> {
    pub(super) fn new(options: &Options, draws: D) -> Self {
        let &Options { dimensions, window, .. } = options;
        let negatives = (options.negatives * (LANES * (window + 1)).div_ceil(PAIRS)).next_multiple_of(TILE);
        let chance = |place: usize, centre: usize| match place.abs_diff(centre + window) {
            0 => 0.0,
            distance => (window + 1).saturating_sub(distance) as f32 / window as f32,
        };
        let places = (LANES + 2 * window).next_multiple_of(TILE);
        let width = dimensions.div_ceil(LANES);
        Self {
            draws,
            dimensions,
            window,
            negatives,
            negative_weight: options.negatives as f32 / negatives as f32,
            reach: (0..places).map(|place| Block(from_fn(|centre| chance(place, centre)))).collect(),
            target_rows: vec![0; negatives + places],
            targets: vec![Block::default(); width * (negatives + places)],
            centres: vec![Default::default(); width],
            transposed: vec![Default::default(); width],
            gradients: vec![Block::default(); negatives + places],
        }
    }

    #[inline(always)]
    pub(super) fn learn<S: Simd>(&mut self, simd: S, model: &Model, tokens: &[Token], rate: f32) {
        let Some(&first) = tokens.first() else { return };
        // The margins are on no line, not even each other's, so their pairs have no weight.
        let margin = |length| std::iter::repeat_n(Token { line: f32::NAN, ..first }, length);
        let padded: Vec<_> =
            margin(self.window).chain(tokens.iter().copied()).chain(margin(self.reach.len())).collect();
        let batches = tokens.len().div_ceil(LANES);
        let drawn: Vec<u32> = self.draws.by_ref().take(batches * self.negatives).collect();
        for (batch, negatives) in drawn.chunks_exact(self.negatives).enumerate() {
            let places = &padded[batch * LANES..][..self.reach.len()];
            let centres: [Token; LANES] = from_fn(|lane| places[self.window + lane]);
            let rows = negatives.iter().copied().chain(places.iter().map(|token| token.row));
            self.target_rows.iter_mut().zip(rows).for_each(|(slot, row)| *slot = row);
            self.weigh_pairs(simd, places, &centres, rate);
            self.gather(simd, model, &centres);

            // Waiting for memory would take a third of the time, so the next batch is fetched during the scoring.
            let mut next_negatives = drawn[(batch + 1) * self.negatives..].iter().take(self.negatives);
            let mut next_tokens = padded[(batch + 1) * LANES + self.window..].iter().take(LANES + self.window);
            self.score(simd, || {
                next_negatives.by_ref().take(2).for_each(|&row| model.outputs.prefetch(row));
                for token in next_tokens.by_ref().take(2) {
                    model.inputs.prefetch(token.row);
                    model.outputs.prefetch(token.row);
                }
            });
            self.limit_steps(simd, &centres);
            self.update(simd, model, &centres);
        }
    }

    #[inline(always)]
    fn weigh_pairs<S: Simd>(&mut self, simd: S, places: &[Token], centres: &[Token; LANES], rate: f32) {
        let (lines, zero) = (f32x16::load_array(simd, centres.map(|token| token.line)), f32x16::splat(simd, 0.0));
        let (negatives, positives) = self.gradients.split_at_mut(self.negatives);
        let mut total = zero;
        for ((weights, reach), token) in positives.iter_mut().zip(&self.reach).zip(places) {
            let own = lines.simd_eq(token.line).select(reach.load(simd) * rate, zero);
            weights.store(own);
            total += own;
        }
        negatives.fill(Block((total * self.negative_weight).to_array()));
    }

    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, model: &Model, centres: &[Token; LANES]) {
        let count = self.target_rows.len();
        for (at, &row) in self.target_rows.iter().enumerate() {
            for block in 0..self.centres.len() {
                self.targets[block * count + at].store(model.outputs.read(simd, row, block));
            }
        }
        for (at, token) in centres.iter().enumerate() {
            for (block, copies) in self.centres.iter_mut().enumerate() {
                copies[at].store(model.inputs.read(simd, token.row, block));
            }
        }
        for (centres, transposed) in self.centres.iter().zip(&mut self.transposed) {
            transpose(simd, centres, transposed);
        }
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, mut between_tiles: impl FnMut()) {
        let count = self.gradients.len();
        for (tile, gradients) in self.gradients.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            between_tiles();
            let mut scores = Tile::new(simd);
            for (block, transposed) in self.transposed.iter().enumerate() {
                let targets = &self.targets[block * count + tile * TILE..][..TILE];
                scores.add_products(targets, transposed, 0..LANES.min(self.dimensions - block * LANES));
            }
            let label = if tile * TILE < self.negatives { 0.0 } else { 1.0 };
            for (gradient, score) in gradients.iter_mut().zip(scores.0) {
                gradient.store(gradient.load(simd) * (f32x16::splat(simd, label) - sigmoid(simd, score)));
            }
        }
    }

    /// Pair by pair, each step would shrink the next one's gradient. Summed, they can overshoot without end.
    #[inline(always)]
    fn limit_steps<S: Simd>(&mut self, simd: S, centres: &[Token; LANES]) {
        let mut total = f32x16::splat(simd, 0.0);
        for gradient in &self.gradients {
            total += gradient.load(simd).abs();
        }
        let (rows, zero) = (u32x16::load_array(simd, centres.map(|token| token.row)), f32x16::splat(simd, 0.0));
        let mut of_word = zero;
        for (token, own) in centres.iter().zip(total.to_array()) {
            of_word += rows.simd_eq(token.row).select(f32x16::splat(simd, own), zero);
        }
        let scale = f32x16::splat(simd, MAX_STEP) / of_word.max(MAX_STEP);
        for gradient in &mut self.gradients {
            gradient.store(gradient.load(simd) * scale);
        }
    }

    /// Both products pass over the pairs that are further apart than the window.
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, model: &Model, centres: &[Token; LANES]) {
        let (count, negatives, span) = (self.gradients.len(), self.negatives, 2 * self.window);
        for (block, targets) in self.targets.chunks_exact(count).enumerate() {
            for first in (0..LANES).step_by(TILE) {
                let mut changes = Tile::new(simd);
                for part in [0..negatives, negatives + first..negatives + first + TILE + span] {
                    for (gradients, target) in self.gradients[part.clone()].iter().zip(&targets[part]) {
                        changes.add_multiples(from_fn(|at| gradients.0[first + at]), target);
                    }
                }
                for (token, change) in centres[first..].iter().zip(changes.0) {
                    model.inputs.add(simd, token.row, block, change);
                }
            }
            for first in (0..count).step_by(TILE) {
                let near = |place: usize| place.saturating_sub(span)..LANES.min(place + TILE);
                let lanes = first.checked_sub(negatives).map_or(0..LANES, near);
                let mut changes = Tile::new(simd);
                changes.add_products(&self.gradients[first..][..TILE], &self.centres[block], lanes);
                for (&row, change) in self.target_rows[first..].iter().zip(changes.0) {
                    model.outputs.add(simd, row, block, change);
                }
            }
        }
    }
}

/// Running sums for a few rows of a product.
struct Tile<S: Simd>([f32x16<S>; TILE], S);

impl<S: Simd> Tile<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); TILE], simd)
    }

    #[inline(always)]
    fn add_multiples(&mut self, factors: [f32; TILE], block: &Block) {
        let block = block.load(self.1);
        for (sum, factor) in self.0.iter_mut().zip(factors) {
            *sum = block.mul_add(factor, *sum);
        }
    }

    #[inline(always)]
    fn add_products(&mut self, left: &[Block], right: &[Block; LANES], lanes: Range<usize>) {
        for lane in lanes {
            self.add_multiples(from_fn(|at| left[at].0[lane]), &right[lane]);
        }
    }
}

/// Four perfect shuffles of sixteen rows are a transposition.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &[Block; LANES], to: &mut [Block; LANES]) {
    #[inline(always)]
    fn shuffle<S: Simd>(simd: S, from: &[Block; LANES], to: &mut [Block; LANES]) {
        for at in 0..LANES / 2 {
            let (low, high) = from[at].load(simd).interleave(from[at + LANES / 2].load(simd));
            to[2 * at].store(low);
            to[2 * at + 1].store(high);
        }
    }
    let mut between = Default::default();
    shuffle(simd, from, &mut between);
    shuffle(simd, &between, to);
    shuffle(simd, to, &mut between);
    shuffle(simd, &between, to);
}

/// Within 0.001, as word2vec's table is: e⁻ˣ is three terms of the series for e^(-x/64), squared six times.
#[inline(always)]
fn sigmoid<S: Simd>(simd: S, score: f32x16<S>) -> f32x16<S> {
    let small = score.max(-16.0).min(16.0) * (-1.0 / 64.0);
    let mut power = small.mul_add(0.5, 1.0).mul_add(small, 1.0);
    for _ in 0..6 {
        power *= power;
    }
    f32x16::splat(simd, 1.0) / (power + 1.0)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// One batch is the sum of word2vec's own updates, pair by pair, from the same weights.
    #[test]
    fn equals_skip_gram_pair_by_pair() {
        const WORDS: u32 = 30;
        const RATE: f32 = 0.0002;
        for (seed, level) in (0..40).zip([Level::new(), Level::baseline()].into_iter().cycle()) {
            let mut random = Rng::with_seed(seed);
            let (dimensions, window, negatives) = (random.usize(1..70), random.usize(1..12), random.usize(1..22));
            let options =
                Options { dimensions, window, negatives, min_count: 1, sample: 0.0, epochs: 1, threads: 1, seed };
            let token = |at: usize| Token { row: random.u32(..WORDS), line: (at / 11) as f32 };
            let tokens: Vec<_> = (0..1 + seed as usize % LANES).map(token).collect();
            let mut matrix = || Matrix::new(WORDS as usize, dimensions, || random.f32() - 0.5);
            let mut model = Model { inputs: matrix(), outputs: matrix() };
            let rows = |model: &mut Model| [model.inputs.rows().collect::<Vec<_>>(), model.outputs.rows().collect()];
            let draws = || (0..WORDS).cycle().step_by(7);
            let mut batch = Batch::new(&options, draws());

            let [inputs, outputs] = rows(&mut model);
            let mut expected = [inputs.clone(), outputs.clone()];
            let mut step = |input: u32, output: u32, label: f32, weight: f32| {
                let (a, b) = (&inputs[input as usize], &outputs[output as usize]);
                let score: f32 = a.iter().zip(b).map(|(a, b)| a * b).sum();
                let gradient = RATE * weight * (label - 1.0 / (1.0 + (-score).exp()));
                for at in 0..dimensions {
                    expected[0][input as usize][at] += gradient * b[at];
                    expected[1][output as usize][at] += gradient * a[at];
                }
            };
            for (i, centre) in tokens.iter().enumerate() {
                for (j, context) in tokens.iter().enumerate().filter(|(j, c)| *j != i && c.line == centre.line) {
                    let chance =
                        (1..=window).filter(|&narrowed| i.abs_diff(j) <= narrowed).count() as f32 / window as f32;
                    step(centre.row, context.row, 1.0, chance);
                    let share = negatives as f32 / batch.negatives as f32;
                    draws().take(batch.negatives).for_each(|negative| step(centre.row, negative, 0.0, chance * share));
                }
            }

            dispatch!(level, simd => batch.learn(simd, &model, &tokens, RATE));
            for (found, expected) in rows(&mut model).concat().concat().into_iter().zip(expected.concat().concat()) {
                assert!((found - expected).abs() < 2e-5, "seed {seed}: {found} for {expected}");
            }
        }
    }
}
