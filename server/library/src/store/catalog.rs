//! What changes from one generation to the next: the table of concepts, which only grows, and the tombstones.

use std::path::Path;

use fixedbitset::FixedBitSet;
use postil_files::{Column, Format, Image, ImageWriter, Ragged, RaggedBuilder, Result, write_atomically};
use rustc_hash::FxHashMap;

use crate::{Concept, Heading};

const FORMAT: Format = Format { name: "library-catalog", version: 1 };

pub(crate) struct Catalog {
    pub ids: Ragged<u8>,
    pub names: Ragged<u8>,
    in_id_order: Column<u32>,
    /// For each segment, a bit for each row.
    live: Ragged<usize>,
}

impl Catalog {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let image = Image::open(path, FORMAT)?;
        Ok(Self {
            ids: image.ragged("ids")?,
            names: image.ragged("names")?,
            in_id_order: image.column("in_id_order")?,
            live: image.ragged("live")?,
        })
    }

    pub(crate) fn find(&self, id: &str) -> Option<Concept> {
        let at = self.in_id_order.binary_search_by(|&number| self.ids.row(number as usize).cmp(id.as_bytes()));
        Some(Concept(self.in_id_order[at.ok()?]))
    }

    pub(crate) fn live_rows(&self, segment: usize, rows: usize) -> FixedBitSet {
        FixedBitSet::with_capacity_and_blocks(rows, self.live.row(segment).iter().copied())
    }
}

/// The concepts, while a writer adds to them.
#[derive(Default)]
pub(crate) struct ConceptTable {
    ids_and_names: Vec<(String, String)>,
    numbers: FxHashMap<String, Concept>,
}

impl ConceptTable {
    pub(crate) fn copy_of(catalog: &Catalog) -> Self {
        let mut table = Self::default();
        for number in 0..catalog.ids.len() {
            let (id, name) = (catalog.ids.text(number).to_owned(), catalog.names.text(number).to_owned());
            table.number(&Heading { id, name, major: false });
        }
        table
    }

    /// A concept keeps its number for good, and takes the name that it was last given.
    pub(crate) fn number(&mut self, heading: &Heading) -> Concept {
        if let Some(&concept) = self.numbers.get(&heading.id) {
            self.ids_and_names[concept.index()].1.clone_from(&heading.name);
            return concept;
        }
        let concept = Concept(self.ids_and_names.len() as u32);
        self.numbers.insert(heading.id.clone(), concept);
        self.ids_and_names.push((heading.id.clone(), heading.name.clone()));
        concept
    }

    pub(crate) fn id_and_name(&self, concept: Concept) -> (&str, &str) {
        let (id, name) = &self.ids_and_names[concept.index()];
        (id, name)
    }

    pub(crate) fn write(&self, path: &Path, live_rows: &[FixedBitSet]) -> Result<()> {
        let (mut ids, mut names, mut live) = Default::default();
        for (id, name) in &self.ids_and_names {
            RaggedBuilder::push(&mut ids, id.as_bytes());
            RaggedBuilder::push(&mut names, name.as_bytes());
        }
        live_rows.iter().for_each(|rows| RaggedBuilder::push(&mut live, rows.as_slice()));
        let mut in_id_order: Vec<u32> = (0..self.ids_and_names.len() as u32).collect();
        in_id_order.sort_unstable_by_key(|&number| &self.ids_and_names[number as usize].0);
        write_atomically(path, |out| {
            let mut image = ImageWriter::new(out, FORMAT)?;
            image.ragged("ids", &ids)?;
            image.ragged("names", &names)?;
            image.column("in_id_order", &in_id_order)?;
            image.ragged("live", &live)
        })
    }
}
