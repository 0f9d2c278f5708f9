//! The library as its writer sees it: the stored segments, and after them the draft of the next.

use std::path::{Path, PathBuf};

use fixedbitset::FixedBitSet;
use postil_files::{AtPath, Result};

use super::combine::{combine, may_be_same, without_version};
use super::concepts::is_in_branches;
use super::{Added, Import};
use crate::store::{AddedFile, BlockCache, ConceptTable, Draft, Key, Manifest, Row, Segment};
use crate::{Library, Record};

/// Segments of about one size are merged when there are this many.
const MERGE_FACTOR: usize = 8;
/// A segment with this many live records is merged with no other.
const LARGE_SEGMENT_ROWS: usize = 1 << 16;
/// A draft as full as this is written when a file ends, so that the next file seldom has to be split.
const FULL_ENOUGH: f64 = 0.75;
/// How many records with one title and year are compared with a new one.
const MAX_NAMESAKES: usize = 16;

pub(super) struct State {
    folder: PathBuf,
    pub manifest: Manifest,
    concepts: ConceptTable,
    segments: Vec<Segment>,
    draft: Draft,
    /// For each segment, and last for the draft.
    pub live: Vec<FixedBitSet>,
    committed_segments: usize,
    changed: bool,
    cache: BlockCache,
}

/// A segment, or past them the draft, and a row of it.
type Place = (usize, usize);

struct Stored {
    place: Place,
    row: Row,
    record: Record,
    source: u32,
}

impl State {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let Library { folder, manifest, catalog, segments, mut live, .. } = Library::open(folder)?;
        manifest.sweep(&folder);
        live.push(FixedBitSet::new());
        Ok(Self {
            folder,
            manifest,
            concepts: catalog.as_ref().map(ConceptTable::copy_of).unwrap_or_default(),
            committed_segments: segments.len(),
            segments,
            draft: Draft::default(),
            live,
            changed: false,
            cache: BlockCache::default(),
        })
    }

    pub(super) fn source_number(&mut self, name: &str) -> u32 {
        let sources = &mut self.manifest.sources;
        let number = sources.iter().position(|other| other == name).unwrap_or_else(|| {
            sources.push(name.to_owned());
            sources.len() - 1
        });
        number as u32
    }

    pub(super) fn offer(&mut self, mut record: Record, source: u32, import: &Import, added: &mut Added) -> Result<()> {
        let keys = Key::all(&record);
        let Some(old) = self.find_same(&record, &keys)? else {
            if keys.is_empty() {
                added.blank += 1;
            } else if !is_in_branches(&record, import) {
                added.filtered += 1;
            } else {
                added.new += 1;
                let row = Row::encode(&mut record, &mut self.concepts);
                self.push(record, &keys, row, source)?;
            }
            return Ok(());
        };
        let (mut record, is_newer) = combine(old.record, record);
        let row = Row::encode(&mut record, &mut self.concepts);
        let is_unchanged = row == old.row;
        *(if is_unchanged { &mut added.unchanged } else { &mut added.updated }) += 1;
        let source = if import.source.is_some() || (is_newer && !is_unchanged) { source } else { old.source };
        if is_unchanged && source == old.source {
            return Ok(());
        }
        self.remove(old.place);
        let keys = Key::all(&record);
        self.push(record, &keys, row, source)
    }

    /// Returns whether the paper has left the library.
    pub(super) fn delete(&mut self, pmid: u32, version: Option<u16>) -> Result<bool> {
        let wanted = Record { pmid: Some(pmid), ..Record::default() };
        let Some(old) = self.find_same(&wanted, &[Key::pmid(pmid)])? else { return Ok(false) };
        self.remove(old.place);
        match without_version(old.record, version) {
            Some(rest) => self.push_record(rest, old.source).map(|()| false),
            None => Ok(true),
        }
    }

    pub(super) fn remove_source(&mut self, name: &str) -> usize {
        let source = self.source_number(name);
        self.manifest.files.retain(|file| file.source != source);
        self.changed = true;
        let rows = self.live.iter().enumerate().flat_map(|(at, rows)| rows.ones().map(move |row| (at, row)));
        let places: Vec<Place> = rows.filter(|&place| self.pmid_and_source(place).1 == source).collect();
        places.iter().for_each(|&place| self.remove(place));
        places.len()
    }

    fn find_same(&mut self, record: &Record, keys: &[Key]) -> Result<Option<Stored>> {
        for &key in keys {
            // Two records that both have a PMID are one paper by that alone.
            let any_row = record.pmid.is_none() || key.is_pmid();
            let drafted = (any_row || self.draft.has_rows_without_pmid).then(|| self.draft.rows_with(key));
            let drafted = drafted.into_iter().flatten().map(|row| (self.segments.len(), row));
            let stored = (self.segments.iter().enumerate())
                .filter(|(_, segment)| any_row || segment.has_rows_without_pmid())
                .flat_map(|(at, segment)| segment.rows_with(key).map(move |row| (at, row)));
            let places: Vec<Place> = (drafted.chain(stored))
                .filter(|&(at, row)| self.live[at][row] && (any_row || self.pmid_and_source((at, row)).0 == 0))
                .take(if key.is_pmid() { 1 } else { MAX_NAMESAKES })
                .collect();
            for place in places {
                let stored = self.read(place)?;
                if may_be_same(&stored.record, record) {
                    return Ok(Some(stored));
                }
            }
        }
        Ok(None)
    }

    fn pmid_and_source(&self, (at, row): Place) -> (u32, u32) {
        match self.segments.get(at) {
            Some(segment) => (segment.pmids[row], segment.sources[row]),
            None => (self.draft.pmids[row], self.draft.sources[row]),
        }
    }

    fn read(&mut self, place: Place) -> Result<Stored> {
        let row = match self.segments.get(place.0) {
            Some(segment) => segment.row(place.1, &mut self.cache)?,
            None => self.draft.row(place.1),
        };
        let record = row.decode("", |concept| self.concepts.id_and_name(concept)).at(&self.folder)?;
        Ok(Stored { place, row, record, source: self.pmid_and_source(place).1 })
    }

    fn remove(&mut self, (at, row): Place) {
        self.live[at].remove(row);
    }

    fn push_record(&mut self, mut record: Record, source: u32) -> Result<()> {
        let (keys, row) = (Key::all(&record), Row::encode(&mut record, &mut self.concepts));
        self.push(record, &keys, row, source)
    }

    fn push(&mut self, record: Record, keys: &[Key], row: Row, source: u32) -> Result<()> {
        self.live[self.segments.len()].grow_and_insert(self.draft.len());
        self.draft.push(record, keys, row, source);
        if self.draft.fullness() >= 1.0 { self.write_draft() } else { Ok(()) }
    }

    fn write_draft(&mut self) -> Result<()> {
        let number = self.manifest.new_number();
        self.segments.push(std::mem::take(&mut self.draft).write(&Manifest::segment_path(&self.folder, number))?);
        self.manifest.segments.push(number);
        self.live.push(FixedBitSet::new());
        Ok(())
    }

    /// Goes back to the rows that were live before a file began.
    pub(super) fn roll_back(&mut self, before: Vec<FixedBitSet>) {
        self.live.iter_mut().for_each(FixedBitSet::clear);
        self.live.iter_mut().zip(before).for_each(|(rows, before)| *rows |= before);
    }

    pub(super) fn finish_file(&mut self, file: AddedFile) -> Result<()> {
        self.manifest.files.push(file);
        self.changed = true;
        let has_filled = self.segments.len() > self.committed_segments || self.draft.fullness() >= FULL_ENOUGH;
        if has_filled { self.commit() } else { Ok(()) }
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        if !self.live[self.segments.len()].is_clear() {
            self.write_draft()?;
        }
        for at in (0..self.segments.len()).rev().filter(|&at| self.live[at].is_clear()).collect::<Vec<_>>() {
            self.segments.remove(at);
            self.manifest.segments.remove(at);
            self.live.remove(at);
        }
        self.cache = BlockCache::default();
        self.manifest.catalog = self.manifest.new_number();
        let catalog = Manifest::catalog_path(&self.folder, self.manifest.catalog);
        self.concepts.write(&catalog, &self.live[..self.segments.len()])?;
        self.manifest.publish(&self.folder)?;
        self.manifest.sweep(&self.folder);
        (self.committed_segments, self.changed) = (self.segments.len(), false);
        Ok(())
    }

    /// Writes the live records of small or mostly dead segments again, so that years of updates leave few segments.
    pub(super) fn merge(&mut self) -> Result<()> {
        while let Some(group) = due_for_merging(&self.live[..self.segments.len()]) {
            for at in group {
                for row in self.live[at].clone().ones() {
                    let stored = self.read((at, row))?;
                    self.remove(stored.place);
                    self.push_record(stored.record, stored.source)?;
                }
            }
            self.changed = true;
            self.commit()?;
        }
        Ok(())
    }
}

/// Segments in one tier are within the merge factor of each other in size, so a record is rewritten only a few times.
fn due_for_merging(live: &[FixedBitSet]) -> Option<Vec<usize>> {
    let sizes: Vec<usize> = live.iter().map(|rows| rows.count_ones(..)).collect();
    let tier = |size: usize| (LARGE_SEGMENT_ROWS / (size + 1)).checked_ilog(MERGE_FACTOR).map(|tier| tier.min(2));
    let group = |wanted| (0..sizes.len()).filter(|&at| tier(sizes[at]) == Some(wanted)).take(MERGE_FACTOR).collect();
    let mostly_dead = || (0..sizes.len()).find(|&at| 2 * sizes[at] < live[at].len()).map(|at| vec![at]);
    (0..=2).rev().map(group).find(|group: &Vec<usize>| group.len() == MERGE_FACTOR).or_else(mostly_dead)
}
