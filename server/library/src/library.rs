//! A snapshot of the library. It never changes, and never waits for a writer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fixedbitset::FixedBitSet;
use postil_files::{Result, Stamp};

use crate::store::{Catalog, Key, Manifest, Segment};
use crate::{Paper, Record, Selection, read};

/// A concept that some record has had. Concepts are numbered from zero, in the order that the library met them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Concept(pub u32);

impl Concept {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct Library {
    pub(crate) folder: PathBuf,
    pub(crate) stamp: Stamp,
    pub(crate) manifest: Manifest,
    /// A library that was never written has none.
    pub(crate) catalog: Option<Catalog>,
    pub(crate) segments: Vec<Segment>,
    /// For each segment, the rows that are neither replaced nor deleted.
    pub(crate) live: Vec<FixedBitSet>,
}

#[derive(Debug, Default, serde::Serialize)]
pub struct Stats {
    pub records: usize,
    /// Records with MeSH headings.
    pub indexed: usize,
    pub retracted: usize,
    pub undated: usize,
    pub years: BTreeMap<u16, usize>,
    pub sources: BTreeMap<String, usize>,
    /// On disk.
    pub bytes: u64,
}

impl Library {
    /// Where there is no library, this is an empty one. Nothing is created.
    pub fn open(folder: &Path) -> Result<Self> {
        loop {
            let (stamp, manifest) = (Manifest::stamp(folder), Manifest::read(folder)?);
            let generation = manifest.generation;
            match Self::open_files(folder, stamp, manifest) {
                // A writer has replaced the files since the manifest was read.
                Err(_) if Manifest::read(folder)?.generation != generation => {}
                opened => return opened,
            }
        }
    }

    fn open_files(folder: &Path, stamp: Stamp, manifest: Manifest) -> Result<Self> {
        let catalog =
            (manifest.generation > 0).then(|| Catalog::open(&Manifest::catalog_path(folder, manifest.catalog)));
        let catalog = catalog.transpose()?;
        let segments = manifest.segments.iter().map(|&number| Segment::open(&Manifest::segment_path(folder, number)));
        let segments = segments.collect::<Result<Vec<_>>>()?;
        let live_rows = |(at, segment): (usize, &Segment)| Some(catalog.as_ref()?.live_rows(at, segment.len()));
        let live = segments.iter().enumerate().filter_map(live_rows).collect();
        Ok(Self { folder: folder.to_owned(), stamp, manifest, catalog, segments, live })
    }

    pub fn len(&self) -> usize {
        self.live.iter().map(|rows| rows.count_ones(..)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// Rises with every change. It is zero until the first.
    pub fn generation(&self) -> u64 {
        self.manifest.generation
    }

    /// Whether the library on disk has changed since this snapshot. It costs one `stat`.
    pub fn is_stale(&self) -> bool {
        Manifest::stamp(&self.folder) != self.stamp
    }

    /// The source and the name of each file that is in, in the order added.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.manifest.files.iter().map(|file| (self.source(file.source), file.name.as_str()))
    }

    pub fn concept_count(&self) -> usize {
        self.catalog.as_ref().map_or(0, |catalog| catalog.ids.len())
    }

    /// By prefixed id.
    pub fn concept(&self, id: &str) -> Option<Concept> {
        self.catalog.as_ref()?.find(id)
    }

    pub fn id(&self, concept: Concept) -> &str {
        self.catalog.as_ref().map_or("", |catalog| catalog.ids.text(concept.index()))
    }

    pub fn name(&self, concept: Concept) -> &str {
        self.catalog.as_ref().map_or("", |catalog| catalog.names.text(concept.index()))
    }

    pub(crate) fn source(&self, number: u32) -> &str {
        self.manifest.sources.get(number as usize).map_or("", String::as_str)
    }

    /// Every paper, retracted and undated ones too.
    pub fn all(&self) -> Selection<'_> {
        Selection { library: self, rows: self.live.clone() }
    }

    pub fn by_pmid(&self, pmid: u32) -> Result<Option<Record>> {
        self.papers_with(Key::pmid(pmid)).next().map(Paper::record).transpose()
    }

    /// In any letter case, bare or as a link.
    pub fn by_doi(&self, doi: &str) -> Result<Option<Record>> {
        let papers = read::doi(doi).into_iter().flat_map(|doi| self.papers_with(Key::doi(&doi)));
        // An erratum or a comment sometimes carries the DOI of the paper before it.
        papers.min_by_key(|paper| paper.pmid()).map(Paper::record).transpose()
    }

    fn papers_with(&self, key: Key) -> impl Iterator<Item = Paper<'_>> {
        self.segments.iter().zip(&self.live).flat_map(move |(segment, live)| {
            segment.rows_with(key).filter(|&row| live[row]).map(move |row| Paper { library: self, segment, row })
        })
    }

    pub fn stats(&self) -> Stats {
        let (mut years, mut sources) = (vec![0; 1 << u16::BITS], vec![0; self.manifest.sources.len()]);
        let mut indexed = 0;
        for paper in self.all().papers() {
            years[usize::from(paper.year().unwrap_or(0))] += 1;
            sources[paper.segment.sources[paper.row] as usize] += 1;
            indexed += usize::from(paper.links().first().is_some_and(|link| link.is_heading()));
        }
        let files = self.manifest.data_files(&self.folder);
        Stats {
            records: self.len(),
            indexed,
            retracted: self.len() - self.all().unretracted().len(),
            undated: years[0],
            years: (0..=u16::MAX).zip(years).skip(1).filter(|&(_, count)| count > 0).collect(),
            sources: self.manifest.sources.iter().cloned().zip(sources).filter(|&(_, count)| count > 0).collect(),
            bytes: files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum(),
        }
    }
}
