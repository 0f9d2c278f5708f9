//! One vocabulary's image, opened.

use std::ops::Deref;
use std::path::Path;

use postil_files::{Column, Format, Image, Ragged, Result};

use crate::terms::Terms;
use crate::{Builder, words};

/// The version also covers how words are folded and hashed.
pub(crate) const FORMAT: Format = Format { name: "vocabulary", version: 1 };

/// Concepts are numbered from zero within a layer.
#[derive(Clone)]
pub struct Layer {
    source: Ragged<u8>,
    pub(crate) fingerprint: u64,
    pub(crate) ids: Ragged<u8>,
    pub(crate) names: Ragged<u8>,
    pub(crate) notes: Ragged<u8>,
    pub(crate) trees: Ragged<u8>,
    pub(crate) taxa: Column<u32>,
    pub(crate) categories: Column<u8>,
    /// Hashes of the three top levels of a concept's first tree, for the weights.
    pub(crate) branches: Column<[u16; 3]>,
    pub(crate) parents: Ragged<u32>,
    sorted_trees: Ragged<u8>,
    tree_owners: Column<u32>,
    pub(crate) terms: Terms,
}

impl Layer {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(&Image::open(path, FORMAT)?)
    }

    /// The bytes must be aligned to eight.
    pub fn embedded(bytes: &'static [u8]) -> Result<Self> {
        Self::read(&Image::from_bytes(bytes, Path::new("the built-in vocabulary"), FORMAT)?)
    }

    pub(crate) fn built(builder: Builder) -> Self {
        let mut bytes = Vec::new();
        builder.write(&mut bytes).expect("writing to memory cannot fail");
        let mut aligned = vec![0; bytes.len() / 8];
        bytemuck::cast_slice_mut(&mut aligned).copy_from_slice(&bytes);
        let image = Image::from_bytes(Aligned(aligned), Path::new(""), FORMAT);
        image.and_then(|image| Self::read(&image)).expect("the builder has just written this image")
    }

    fn read(image: &Image) -> Result<Self> {
        Ok(Self {
            source: image.ragged("source")?,
            fingerprint: image.column("fingerprint")?.first().copied().unwrap_or_default(),
            ids: image.ragged("ids")?,
            names: image.ragged("names")?,
            notes: image.ragged("notes")?,
            trees: image.ragged("trees")?,
            taxa: image.column("taxa")?,
            categories: image.column("categories")?,
            branches: image.column("branches")?,
            parents: image.ragged("parents")?,
            sorted_trees: image.ragged("sorted trees")?,
            tree_owners: image.column("tree owners")?,
            terms: Terms::read(image)?,
        })
    }

    /// With its version: "MeSH 2024".
    pub fn name(&self) -> &str {
        self.source.text(0)
    }

    pub fn credit(&self) -> &str {
        self.source.text(1)
    }

    pub fn concept_count(&self) -> usize {
        self.ids.len()
    }

    /// The owners of the tree numbers that start with a prefix, in the trees' order.
    pub(crate) fn under(&self, prefix: &str) -> &[u32] {
        let first_where = |test: &dyn Fn(&str) -> bool| {
            let (mut low, mut high) = (0, self.sorted_trees.len());
            while low < high {
                let middle = low.midpoint(high);
                if test(self.sorted_trees.text(middle)) { high = middle } else { low = middle + 1 }
            }
            low
        };
        &self.tree_owners
            [first_where(&|tree| tree >= prefix)..first_where(&|tree| tree > prefix && !tree.starts_with(prefix))]
    }
}

struct Aligned(Vec<u64>);

impl Deref for Aligned {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

/// The same in any letter case.
pub(crate) fn id_key(id: &str) -> u64 {
    id.as_bytes().chunks(8).fold(1, |key, chunk| {
        words::extend(key, chunk.iter().fold(0, |number, byte| number << 8 | u64::from(byte.to_ascii_lowercase())))
    })
}
