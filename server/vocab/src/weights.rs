//! A logistic model of whether a proposed mention is one, over hashed features.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use postil_files::{Format, Image, ImageWriter, Result};

use crate::{Category, words};

const FORMAT: Format = Format { name: "concept-weights", version: 1 };
const SLOTS: usize = 1 << 18;
/// Weights are stored as whole numbers of this part of a unit.
const STEPS: f32 = 24.0;
const EPOCHS: usize = 12;
const LEARNING_RATE: f32 = 0.12;
const DECAY: f32 = 0.015;

pub(crate) const FEATURES: usize = 28;
pub(crate) type Features = [u64; FEATURES];

/// The default judges nothing.
#[derive(Clone, Default)]
pub struct Weights {
    table: Arc<[i8]>,
    /// A bit for each category that there was gold for.
    categories: u32,
}

pub(crate) struct Example {
    pub features: Features,
    /// From 0 for wrong to 1 for right.
    pub truth: f32,
    pub category: Category,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(&Image::open(path, FORMAT)?)
    }

    /// The bytes must be aligned to eight.
    pub fn embedded(bytes: &'static [u8]) -> Result<Self> {
        Self::read(&Image::from_bytes(bytes, Path::new("the built-in weights"), FORMAT)?)
    }

    fn read(image: &Image) -> Result<Self> {
        let categories = image.column("categories")?.first().copied().unwrap_or_default();
        Ok(Self { table: image.column::<i8>("weights")?[..].into(), categories })
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut image = ImageWriter::new(out, FORMAT)?;
        image.column("categories", &[self.categories])?;
        image.column("weights", &self.table)
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        words::hash(bytemuck::cast_slice(&self.table))
    }

    pub(crate) fn judges(&self, category: Category) -> bool {
        self.categories >> category as u32 & 1 == 1
    }

    fn steps(&self, feature: u64) -> i8 {
        self.table.get(feature as usize % SLOTS).copied().unwrap_or_default()
    }

    /// The log odds that the mention is right.
    pub(crate) fn score(&self, features: &[u64]) -> f32 {
        features.iter().map(|&feature| i32::from(self.steps(feature))).sum::<i32>() as f32 / STEPS
    }

    /// Carries on from these weights, by AdaGrad, and decays towards them.
    pub(crate) fn trained(&self, mut examples: Vec<Example>) -> Self {
        let before: Vec<f32> = (0..SLOTS as u64).map(|slot| f32::from(self.steps(slot)) / STEPS).collect();
        let (mut weights, mut squares) = (before.clone(), vec![0.5f32; SLOTS]);
        for epoch in 0..EPOCHS {
            let mut position = 0;
            examples.sort_by_cached_key(|_| {
                position += 1;
                words::extend(epoch as u64, position)
            });
            for example in &examples {
                let slots = example.features.map(|feature| feature as usize % SLOTS);
                let score: f32 = slots.iter().map(|&slot| weights[slot]).sum();
                let error = 1.0 / (1.0 + (-score).exp()) - example.truth;
                for slot in slots {
                    let gradient = error + DECAY * (weights[slot] - before[slot]);
                    squares[slot] += gradient * gradient;
                    weights[slot] -= LEARNING_RATE * gradient / squares[slot].sqrt();
                }
            }
        }
        let table: Vec<i8> = weights.iter().map(|weight| (weight * STEPS).round() as i8).collect();
        let categories = examples.iter().fold(self.categories, |bits, example| bits | 1 << example.category as u32);
        Self { table: table.into(), categories }
    }
}
