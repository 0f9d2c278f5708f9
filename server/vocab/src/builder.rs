//! The one builder of vocabulary images, for the built-in copy and for the user's.

use std::io::{self, Write};

use postil_files::{ImageWriter, RaggedBuilder};
use rustc_hash::FxHashMap;

use crate::Category;
use crate::derive::{derived_terms, near_keys};
use crate::layer::{FORMAT, id_key};
use crate::terms::{TermsBuilder, rank};
use crate::words::{self, is_acronym, words};

/// Where a vocabulary came from.
#[derive(Debug, Clone)]
pub struct Source {
    /// With its version: "MeSH 2024".
    pub name: String,
    pub credit: String,
}

impl Source {
    pub fn mesh(year: u16) -> Self {
        Self { name: format!("MeSH {year}"), credit: "Courtesy of the U.S. National Library of Medicine".into() }
    }
}

/// A concept as a reader hands it over.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    /// With its prefix.
    pub id: String,
    pub name: String,
    pub terms: Vec<String>,
    pub trees: Vec<String>,
    /// Ids of broader concepts, beyond those that the trees imply.
    pub parents: Vec<String>,
    /// Without one, the trees decide, or else the parents' trees.
    pub category: Option<Category>,
    pub scope_note: String,
    pub taxon: Option<u32>,
}

impl Record {
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), ..Self::default() }
    }
}

pub struct Builder {
    source: Source,
    records: Vec<Record>,
    terms: TermsBuilder,
    fingerprint: u64,
}

impl Builder {
    pub fn new(source: Source) -> Self {
        Self { source, records: Vec::new(), terms: TermsBuilder::default(), fingerprint: 0 }
    }

    pub fn add(&mut self, mut record: Record) {
        let number = self.records.len() as u32;
        if !record.trees.is_empty() {
            record.category.get_or_insert_with(|| Category::of_trees(&record.trees));
        }
        let ranks = match record.category {
            None if !record.parents.is_empty() => [rank::SUPPLEMENTARY_NAME, rank::SUPPLEMENTARY_ENTRY],
            _ => [rank::HEADING, rank::ENTRY],
        };
        self.terms.add_key(id_key(&record.id), number, rank::ID);
        if let Some(taxon) = record.taxon {
            self.terms.add_key(id_key(&format!("NCBITaxon:{taxon}")), number, rank::ID);
        }
        self.fingerprint = words::extend(self.fingerprint, id_key(&record.id));
        self.add_term(&record.name, &record, ranks[0]);
        for term in std::mem::take(&mut record.terms) {
            self.add_term(&term, &record, ranks[1]);
        }
        self.records.push(record);
    }

    fn add_term(&mut self, term: &str, record: &Record, rank: u8) {
        self.fingerprint = words::extend(self.fingerprint, words::hash(term.as_bytes()));
        if !term.contains(", ") {
            return self.add_wording(term, record, rank);
        }
        self.terms.add(&words(term), self.records.len() as u32, rank::INVERTED, false);
        // "Ackr1 protein, mouse" and "acetic acid, (R)-isomer" have no natural order.
        if term.len() < 60 && !term.contains(" protein, ") && !term.contains('(') {
            let natural = term.rsplit(", ").collect::<Vec<_>>().join(" ");
            self.add_wording(&natural, record, if rank == rank::HEADING { rank } else { rank::DERIVED });
        }
    }

    fn add_wording(&mut self, term: &str, record: &Record, rank: u8) {
        let number = self.records.len() as u32;
        let is_symbol = matches!(record.category, Some(Category::Gene | Category::CellLine)) && !term.contains(' ');
        let own = words(term);
        self.terms.add(&own, number, rank, is_symbol || is_acronym(&own));
        for (derived, rank) in derived_terms(term, &own, record.category) {
            let derived = words(&derived);
            self.terms.add(&derived, number, rank, is_symbol || is_acronym(&derived));
        }
        if own.len() == 1 && matches!(record.category, Some(Category::Disease | Category::Chemical)) {
            near_keys(term).for_each(|key| self.terms.add_key(key, number, rank::NEAR));
        }
    }

    pub fn write(self, out: impl Write) -> io::Result<()> {
        let records = &self.records;
        let mut trees: Vec<(&str, u32)> =
            records.iter().zip(0..).flat_map(|(record, n)| record.trees.iter().map(move |t| (t.as_str(), n))).collect();
        trees.sort_unstable();
        let ids = records.iter().map(|record| record.id.as_str()).zip(0..);
        let numbers: FxHashMap<&str, u32> = ids.chain(trees.iter().copied()).collect();

        let (mut parents, mut categories, mut branches) = (RaggedBuilder::default(), Vec::new(), Vec::new());
        for record in records {
            let by_tree = record.trees.iter().filter_map(|tree| Some(tree.rsplit_once('.')?.0));
            let named = record.parents.iter().map(String::as_str);
            let mut own: Vec<u32> = by_tree.chain(named).filter_map(|key| numbers.get(key).copied()).collect();
            own.sort_unstable();
            own.dedup();
            parents.push(&own);
            let tree = record.trees.first().or_else(|| records[*own.first()? as usize].trees.first());
            branches.push(
                [3, 7, 11].map(|length| {
                    tree.map_or(0, |tree| words::hash(&tree.as_bytes()[..length.min(tree.len())]) as u16)
                }),
            );
            let inherited = || inherited_category(own.iter().filter_map(|&parent| records[parent as usize].category));
            categories.push(record.category.unwrap_or_else(inherited) as u8);
        }

        let mut image = ImageWriter::new(out, FORMAT)?;
        image.ragged("source", &texts([&self.source.name, &self.source.credit]))?;
        image.column("fingerprint", &[self.fingerprint])?;
        image.ragged("ids", &texts(records.iter().map(|record| &record.id)))?;
        image.ragged("names", &texts(records.iter().map(|record| &record.name)))?;
        image.ragged("notes", &texts(records.iter().map(|record| &record.scope_note)))?;
        image.ragged("trees", &texts(records.iter().map(|record| record.trees.join(" "))))?;
        image.column("taxa", &records.iter().map(|record| record.taxon.unwrap_or(0)).collect::<Vec<_>>())?;
        image.column("categories", &categories)?;
        image.column("branches", &branches)?;
        image.ragged("parents", &parents)?;
        image.ragged("sorted trees", &texts(trees.iter().map(|(tree, _)| tree)))?;
        image.column("tree owners", &trees.iter().map(|&(_, owner)| owner).collect::<Vec<_>>())?;
        self.terms.write(&mut image)
    }
}

/// An extract is no plant, and a protein that is mapped to a disease is still a protein.
fn inherited_category(parents: impl Iterator<Item = Category>) -> Category {
    let precedence = |category: &Category| match category {
        Category::Protein => 0,
        Category::Chemical => 1,
        Category::DrugClass => 2,
        _ => 3,
    };
    match parents.min_by_key(|category| (precedence(category), *category)) {
        Some(Category::DrugClass) => Category::Chemical,
        category => category.unwrap_or(Category::Other),
    }
}

fn texts(rows: impl IntoIterator<Item = impl AsRef<str>>) -> RaggedBuilder<u8> {
    let mut column = RaggedBuilder::default();
    rows.into_iter().for_each(|row| column.push(row.as_ref().as_bytes()));
    column
}
