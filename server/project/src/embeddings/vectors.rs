//! What lies near a word or a concept.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use postil_engine::embed::Directions;
use postil_files::Result;
use postil_vocab::{Concept, Vocabulary};
use rustc_hash::FxHashMap;

use super::file::Reader;

/// Words with their vectors, in a file's order, which is from the most frequent down.
pub struct Table {
    words: Vec<Box<str>>,
    directions: Directions,
}

impl Table {
    /// Keeps the rows to which `name` gives a name.
    pub fn read(path: &Path, mut name: impl FnMut(&str) -> Option<Box<str>>) -> Result<Self> {
        let reader = Reader::open(path)?;
        let mut table = Self { words: Vec::new(), directions: Directions::new(reader.dimensions) };
        reader.for_each(|word, vector| {
            if let Some(name) = name(word) {
                table.words.push(name);
                table.directions.push(vector);
            }
        })?;
        Ok(table)
    }

    pub fn row(&self, word: &str) -> Option<usize> {
        self.words.iter().position(|own| **own == *word)
    }

    /// With their cosines, the nearest first.
    pub fn nearest(&self, row: usize, top: usize) -> impl Iterator<Item = (&str, f32)> {
        self.directions.nearest(row, top).into_iter().map(|(row, cosine)| (&*self.words[row], cosine))
    }
}

/// The concept that a token of `prepare`'s stands for.
pub fn concepts_by_token<'a>(vocabulary: &'a Vocabulary) -> impl Fn(&str) -> Option<Concept<'a>> {
    // From the last, so that the first of two concepts with one token has it.
    let numbers = (0..vocabulary.concept_count() as u32).rev();
    let numbers: FxHashMap<_, _> = numbers.map(|number| (vocabulary.concept(number).replacement(), number)).collect();
    move |token| match numbers.get(token) {
        Some(&number) => Some(vocabulary.concept(number)),
        None => vocabulary.get(&format!("dbSNP:{}", token.strip_prefix("snp")?)),
    }
}

/// A file of vectors. Those of its concepts are read at the first question, and kept under their ids.
pub struct Vectors {
    path: PathBuf,
    concepts: OnceLock<Result<Table>>,
}

impl Vectors {
    pub fn open(path: PathBuf) -> Result<Self> {
        Reader::open(&path)?;
        Ok(Self { path, concepts: OnceLock::new() })
    }

    /// With their cosines, the nearest first. A concept with no vector has none.
    pub fn nearest_concepts<'a>(
        &self,
        vocabulary: &'a Vocabulary,
        concept: Concept,
        top: usize,
    ) -> Result<Vec<(Concept<'a>, f32)>> {
        let table = self.concepts.get_or_init(|| {
            let concept_of = concepts_by_token(vocabulary);
            Table::read(&self.path, |token| Some(concept_of(token)?.id().into()))
        });
        let table = table.as_ref().map_err(Clone::clone)?;
        let nearest = table.row(&concept.id()).into_iter().flat_map(|row| table.nearest(row, top));
        Ok(nearest.filter_map(|(id, cosine)| Some((vocabulary.get(id)?, cosine))).collect())
    }
}
