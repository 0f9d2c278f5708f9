//! A record as it is stored, and the keys that it is found by.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ConceptTable;
use crate::words::run_together;
use crate::{Concept, Heading, Link, Record};

/// A shorter title, such as "Editorial", does not tell papers apart.
const DISTINCTIVE_TITLE_LETTERS: usize = 30;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// One for each concept.
    pub links: Vec<Link>,
    /// The rest of the record, apart from its source.
    pub body: Vec<u8>,
}

impl Row {
    /// Takes the concepts out of the record, whose source must be empty.
    pub(crate) fn encode(record: &mut Record, concepts: &mut ConceptTable) -> Self {
        let most = record.headings.len() + record.substances.len() + record.recognised.len();
        let mut links: Vec<Link> = Vec::with_capacity(most);
        let mut places = FxHashMap::with_capacity_and_hasher(most, Default::default());
        for (list, role) in lists(record) {
            for heading in std::mem::take(list) {
                let concept = concepts.number(&heading);
                let place = *places.entry(concept).or_insert(links.len());
                if place == links.len() {
                    links.push(Link::new(concept.0, 0));
                }
                links[place] = links[place].with(if heading.major { role | Link::MAJOR } else { role });
            }
        }
        let body = postcard::to_extend(record, Vec::with_capacity(1000)).expect("a record has only plain data");
        Self { links, body }
    }

    pub(crate) fn decode<'a>(
        &self,
        source: &str,
        id_and_name: impl Fn(Concept) -> (&'a str, &'a str),
    ) -> Result<Record, &'static str> {
        let mut record: Record = postcard::from_bytes(&self.body).map_err(|_| "a stored record is damaged")?;
        for (list, role) in lists(&mut record) {
            list.extend(self.links.iter().filter(|link| link.has(role)).map(|link| {
                let (id, name) = id_and_name(link.concept());
                Heading { id: id.to_owned(), name: name.to_owned(), major: role == Link::HEADING && link.is_major() }
            }));
        }
        record.source = source.to_owned();
        Ok(record)
    }
}

fn lists(record: &mut Record) -> [(&mut Vec<Heading>, u32); 3] {
    [
        (&mut record.headings, Link::HEADING),
        (&mut record.substances, Link::SUBSTANCE),
        (&mut record.recognised, Link::RECOGNISED),
    ]
}

/// A PMID, or a hash that is greater than any PMID.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) fn pmid(pmid: u32) -> Self {
        Self(pmid.into())
    }

    pub(crate) fn doi(doi: &str) -> Self {
        Self::hash(&doi.to_lowercase(), 0)
    }

    /// One key for each year that an export may give the paper.
    fn titles(record: &Record) -> impl Iterator<Item = Self> + use<> {
        let mut text = run_together(&record.title);
        if text.len() < DISTINCTIVE_TITLE_LETTERS {
            text += &run_together(record.authors.first().map_or("", |author| &author.family));
        }
        if record.title.is_empty() {
            text += &run_together(&record.abstract_text());
        }
        let issue_year = record.issue_year.filter(|&year| Some(year) != record.year);
        let years = [record.year.unwrap_or(0)].into_iter().chain(issue_year).take(if text.is_empty() { 0 } else { 2 });
        years.map(move |year| Self::hash(&text, 1 + u64::from(year)))
    }

    /// The surest first.
    pub(crate) fn all(record: &Record) -> Vec<Self> {
        let ids = record.pmid.map(Self::pmid).into_iter().chain(record.doi.as_deref().map(Self::doi));
        ids.chain(Self::titles(record)).collect()
    }

    pub(crate) fn is_pmid(self) -> bool {
        self.0 <= u32::MAX.into()
    }

    fn hash(text: &str, seed: u64) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), seed) | 1 << 63)
    }
}
