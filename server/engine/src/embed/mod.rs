//! Skip-gram with negative sampling, on a corpus of word numbers.

mod batch;
mod matrix;
mod nearest;
mod sampling;

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use batch::{Batch, Model};
use matrix::Matrix;
pub use nearest::Directions;
use sampling::{Negatives, Words};

/// Ends a line of the corpus. No window crosses it.
pub const LINE_END: u32 = u32::MAX;

/// Threads take the corpus in pieces of this many words, in a new order each epoch.
const PIECE: usize = 1 << 12;
/// The learning rate falls in a straight line between these, as in word2vec.
const RATES: [f32; 2] = [0.025, 0.0001];

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub dimensions: usize,
    pub window: usize,
    pub negatives: usize,
    pub min_count: u64,
    /// Words with more than this share of the corpus are thinned out. Zero keeps them all.
    pub sample: f64,
    pub epochs: usize,
    pub threads: usize,
    pub seed: u64,
}

pub struct Embedding {
    /// The words that were frequent enough, the most frequent first.
    pub words: Vec<u32>,
    inputs: Matrix,
}

impl Embedding {
    /// In the order of `words`.
    pub fn vectors(&mut self) -> impl Iterator<Item = Vec<f32>> {
        self.inputs.rows()
    }
}

/// `counts` says how often each number is in `corpus`. `progress` hears of each stretch of the corpus as it is done.
pub fn train(corpus: &[u32], counts: &[u64], options: Options, progress: impl Fn(usize) + Sync) -> Embedding {
    let mut random = Rng::with_seed(options.seed);
    let words = Words::new(counts, options.min_count, options.sample);
    let negatives = Negatives::new(words.kept.iter().map(|&word| counts[word as usize]));
    let Options { dimensions, epochs, .. } = options;
    let model = Model {
        inputs: Matrix::new(words.kept.len(), dimensions, || (2.0 * random.f32() - 1.0) / dimensions as f32),
        outputs: Matrix::new(words.kept.len(), dimensions, || 0.0),
    };
    let mut pieces: Vec<&[u32]> = corpus.chunks(PIECE).collect();
    for epoch in 0..epochs {
        random.shuffle(&mut pieces);
        let next = AtomicUsize::new(0);
        let work = |mut random: Rng| {
            let mut batch = Batch::new(&options, negatives.draws(random.u64(..)));
            while let at = next.fetch_add(1, Ordering::Relaxed)
                && let Some(piece) = pieces.get(at)
            {
                let done = (epoch as f32 + at as f32 / pieces.len() as f32) / epochs as f32;
                let rate = RATES[0] + (RATES[1] - RATES[0]) * done;
                let tokens = words.sample(piece, &mut random);
                dispatch!(Level::new(), simd => batch.learn(simd, &model, &tokens, rate));
                progress(piece.len());
            }
        };
        std::thread::scope(|threads| {
            for random in std::iter::repeat_with(|| random.fork()).take(options.threads) {
                threads.spawn(|| work(random));
            }
        });
    }
    Embedding { words: words.kept, inputs: model.inputs }
}
