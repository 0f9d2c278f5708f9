//! A segment in memory, while records are added to it.

use std::io::{self, Write};
use std::path::Path;

use postil_files::{ImageWriter, RaggedBuilder, Result, write_atomically};
use rustc_hash::FxHashMap;

use super::indexer::Indexer;
use super::segment::{BLOCK_ROWS, FORMAT, pack_block};
use super::{BlockCache, Key, Row, Segment, pairs};
use crate::{Link, Record};

/// These two limits bound an import's memory.
const MAX_ROWS: usize = 1 << 18;
const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Draft {
    pub pmids: Vec<u32>,
    years: Vec<u16>,
    pub sources: Vec<u32>,
    retracted_rows: Vec<u32>,
    links: Vec<Vec<Link>>,
    /// The last row with each key, and then the earlier ones, which are few.
    keys: FxHashMap<Key, u32>,
    repeated_keys: FxHashMap<Key, Vec<u32>>,
    blocks: Vec<Box<[u8]>>,
    unpacked: Vec<Vec<u8>>,
    bytes: usize,
    pub has_rows_without_pmid: bool,
    text: Option<Indexer>,
}

impl Draft {
    pub(crate) fn len(&self) -> usize {
        self.pmids.len()
    }

    /// From zero to one.
    pub(crate) fn fullness(&self) -> f64 {
        (self.len() as f64 / MAX_ROWS as f64).max(self.bytes as f64 / MAX_BYTES as f64)
    }

    pub(crate) fn push(&mut self, record: Record, keys: &[Key], row: Row, source: u32) {
        let number = self.len() as u32;
        self.pmids.push(record.pmid.unwrap_or(0));
        self.has_rows_without_pmid |= record.pmid.is_none();
        self.years.push(record.year.unwrap_or(0));
        self.sources.push(source);
        self.retracted_rows.extend(record.retracted.then_some(number));
        for &key in keys {
            if let Some(earlier) = self.keys.insert(key, number) {
                self.repeated_keys.entry(key).or_default().push(earlier);
            }
        }
        self.bytes += row.body.len() + size_of_val(&row.links[..]);
        self.links.push(row.links);
        self.unpacked.push(row.body);
        if self.unpacked.len() == BLOCK_ROWS {
            self.pack();
        }
        self.text.get_or_insert_with(Indexer::start).push(record);
    }

    fn pack(&mut self) {
        self.blocks.push(pack_block(&self.unpacked));
        self.unpacked.clear();
    }

    /// Deleted rows are among them, and the newest comes first.
    pub(crate) fn rows_with(&self, key: Key) -> impl Iterator<Item = usize> {
        let earlier = self.repeated_keys.get(&key).into_iter().flatten().rev();
        self.keys.get(&key).into_iter().chain(earlier).map(|&row| row as usize)
    }

    pub(crate) fn row(&self, row: usize) -> Row {
        let body = match self.blocks.get(row / BLOCK_ROWS) {
            Some(block) => BlockCache::default().body(block, row).expect("this draft packed the block"),
            None => self.unpacked[row % BLOCK_ROWS].clone(),
        };
        Row { links: self.links[row].clone(), body }
    }

    pub(crate) fn write(self, path: &Path) -> Result<Segment> {
        write_atomically(path, |out| self.write_columns(&mut ImageWriter::new(out, FORMAT)?))?;
        Segment::open(path)
    }

    fn write_columns(mut self, image: &mut ImageWriter<impl Write>) -> io::Result<()> {
        self.pack();
        let text = self.text.unwrap_or_else(Indexer::start).close();
        image.column("pmids", &self.pmids)?;
        image.column("years", &self.years)?;
        image.column("sources", &self.sources)?;
        image.column("retracted_rows", &self.retracted_rows)?;
        pairs::write(&self.links, image)?;
        image.ragged("links", &ragged(self.links))?;
        image.ragged("blocks", &ragged(self.blocks))?;

        let repeated =
            self.repeated_keys.into_iter().flat_map(|(key, rows)| rows.into_iter().map(move |row| (key, row)));
        let mut keyed: Vec<(Key, u32)> = self.keys.into_iter().chain(repeated).collect();
        keyed.sort_unstable();
        let (keys, rows): (Vec<Key>, Vec<u32>) = keyed.into_iter().unzip();
        image.column("keys", &keys)?;
        text.write(image)?;
        // Last, so that a segment that was cut short fails to open.
        image.column("key_rows", &rows)
    }
}

fn ragged<T: Copy + Default>(rows: Vec<impl AsRef<[T]>>) -> RaggedBuilder<T> {
    let mut column = RaggedBuilder::default();
    rows.into_iter().for_each(|row| column.push(row.as_ref()));
    column
}
