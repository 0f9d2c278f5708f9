//! Up to a quarter of a million records in one mapped file.

use std::path::{Path, PathBuf};

use postil_files::{Column, FileError, Format, Image, Ragged, Result};

use super::pairs::Pair;
use super::text::TextIndex;
use super::{Field, Key, Row};
use crate::{Concept, Link};

pub(super) const FORMAT: Format = Format { name: "library-segment", version: 1 };
/// Records are compressed this many at a time.
pub(super) const BLOCK_ROWS: usize = 16;

pub(crate) struct Segment {
    path: PathBuf,
    /// Zero for none.
    pub pmids: Column<u32>,
    /// Zero for none.
    pub years: Column<u16>,
    pub sources: Column<u32>,
    pub retracted_rows: Column<u32>,
    pub links: Ragged<Link>,
    /// Sorted. Each has a row of `postings`.
    concepts: Column<Concept>,
    postings: Ragged<Link>,
    /// Sorted. Each has a row of `pairs`.
    frequent: Column<Concept>,
    pairs: Ragged<Pair>,
    /// Sorted, so the PMIDs come first.
    keys: Column<Key>,
    key_rows: Column<u32>,
    pmid_count: usize,
    blocks: Ragged<u8>,
    text: Vec<TextIndex>,
}

impl Segment {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let image = Image::open(path, FORMAT)?;
        let keys: Column<Key> = image.column("keys")?;
        Ok(Self {
            path: path.to_owned(),
            pmids: image.column("pmids")?,
            years: image.column("years")?,
            sources: image.column("sources")?,
            retracted_rows: image.column("retracted_rows")?,
            links: image.ragged("links")?,
            concepts: image.column("concepts")?,
            postings: image.ragged("postings")?,
            frequent: image.column("frequent")?,
            pairs: image.ragged("pairs")?,
            pmid_count: keys.partition_point(|key| key.is_pmid()),
            keys,
            key_rows: image.column("key_rows")?,
            blocks: image.ragged("blocks")?,
            text: Field::ALL.into_iter().map(|field| TextIndex::open(&image, field)).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.pmids.len()
    }

    pub(crate) fn has_rows_without_pmid(&self) -> bool {
        self.pmid_count < self.len()
    }

    /// The rows that have a concept, in order.
    pub(crate) fn postings(&self, concept: Concept) -> &[Link] {
        self.concepts.binary_search(&concept).map_or(&[], |at| self.postings.row(at))
    }

    pub(crate) fn all_postings(&self) -> impl Iterator<Item = (Concept, &[Link])> {
        self.concepts.iter().enumerate().map(|(at, &concept)| (concept, self.postings.row(at)))
    }

    /// For a frequent concept, how many of all the rows it shares with each concept, itself too.
    pub(crate) fn pairs(&self, concept: Concept) -> Option<&[Pair]> {
        self.frequent.binary_search(&concept).ok().map(|at| self.pairs.row(at))
    }

    /// Deleted rows are among them.
    pub(crate) fn rows_with(&self, key: Key) -> impl Iterator<Item = usize> {
        let range = if key.is_pmid() { 0..self.pmid_count } else { self.pmid_count..self.keys.len() };
        let (keys, rows) = (&self.keys[range.clone()], &self.key_rows[range]);
        // NLM's files are in PMID order, so most segments need no search.
        let keys = if keys.first() <= Some(&key) && Some(&key) <= keys.last() { keys } else { &[] };
        let first = keys.partition_point(|&other| other < key);
        (first..keys.len()).take_while(move |&at| keys[at] == key).map(|at| rows[at] as usize)
    }

    pub(crate) fn row(&self, row: usize, cache: &mut BlockCache) -> Result<Row> {
        let body =
            cache.body(self.blocks.row(row / BLOCK_ROWS), row).ok_or_else(|| self.error("the file is damaged"))?;
        Ok(Row { links: self.links.row(row).to_vec(), body })
    }

    pub(crate) fn text(&self, field: Field) -> &TextIndex {
        &self.text[field as usize]
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> FileError {
        FileError::new(&self.path, message)
    }
}

/// The block that was last unpacked. It must not outlive the segments that it is used on.
#[derive(Default)]
pub(crate) struct BlockCache {
    address: usize,
    bytes: Vec<u8>,
}

impl BlockCache {
    pub(super) fn body(&mut self, block: &[u8], row: usize) -> Option<Vec<u8>> {
        if self.address != block.as_ptr().addr() {
            self.bytes = lz4_flex::block::decompress_size_prepended(block).ok()?;
            self.address = block.as_ptr().addr();
        }
        let bodies: Vec<&[u8]> = postcard::from_bytes(&self.bytes).ok()?;
        bodies.get(row % BLOCK_ROWS).map(|body| body.to_vec())
    }
}

pub(super) fn pack_block(bodies: &[Vec<u8>]) -> Box<[u8]> {
    let mut bytes = Vec::with_capacity(bodies.iter().map(|body| body.len() + 4).sum());
    bytes.push(bodies.len() as u8);
    // Serde would write a slice of bytes one at a time; its length and then itself is the same on disk.
    for body in bodies {
        bytes = postcard::to_extend(&body.len(), bytes).expect("a vector can grow");
        bytes.extend_from_slice(body);
    }
    lz4_flex::block::compress_prepend_size(&bytes).into()
}
