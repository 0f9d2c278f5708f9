//! One paper of a snapshot. Its PMID, year and concepts are at hand; the rest has to be unpacked.

use postil_files::Result;

use crate::store::{BlockCache, Segment};
use crate::{Concept, Library, Record};

#[derive(Clone, Copy)]
pub struct Paper<'a> {
    pub(crate) library: &'a Library,
    pub(crate) segment: &'a Segment,
    pub(crate) row: usize,
}

impl<'a> Paper<'a> {
    pub fn pmid(self) -> Option<u32> {
        Some(self.segment.pmids[self.row]).filter(|&pmid| pmid > 0)
    }

    pub fn year(self) -> Option<u16> {
        Some(self.segment.years[self.row]).filter(|&year| year > 0)
    }

    /// Each of its concepts once: headings, then substances, then those recognised in its text.
    pub fn links(self) -> &'a [Link] {
        self.segment.links.row(self.row)
    }

    pub fn record(self) -> Result<Record> {
        self.record_through(&mut BlockCache::default())
    }

    pub(crate) fn record_through(self, cache: &mut BlockCache) -> Result<Record> {
        let source = self.library.source(self.segment.sources[self.row]);
        let id_and_name = |concept| (self.library.id(concept), self.library.name(concept));
        self.segment.row(self.row, cache)?.decode(source, id_and_name).map_err(|why| self.segment.error(why))
    }
}

/// How a paper has a concept. In a concept's postings, a link points to the paper's row instead.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Link(u32);

impl Link {
    pub(crate) const HEADING: u32 = 1;
    pub(crate) const MAJOR: u32 = 2;
    pub(crate) const SUBSTANCE: u32 = 4;
    pub(crate) const RECOGNISED: u32 = 8;
    pub(crate) const ANY: u32 = 15;
    const ROLE_BITS: u32 = 4;

    pub(crate) fn new(target: u32, roles: u32) -> Self {
        Self(target << Self::ROLE_BITS | roles)
    }

    #[inline]
    pub fn concept(self) -> Concept {
        Concept(self.0 >> Self::ROLE_BITS)
    }

    pub fn is_heading(self) -> bool {
        self.has(Self::HEADING)
    }

    pub fn is_major(self) -> bool {
        self.has(Self::MAJOR)
    }

    pub fn is_recognised(self) -> bool {
        self.has(Self::RECOGNISED)
    }

    #[inline]
    pub(crate) fn has(self, any_role: u32) -> bool {
        self.0 & any_role != 0
    }

    #[inline]
    pub(crate) fn row(self) -> usize {
        (self.0 >> Self::ROLE_BITS) as usize
    }

    pub(crate) fn with(self, roles: u32) -> Self {
        Self(self.0 | roles)
    }

    pub(crate) fn pointing_to(self, row: u32) -> Self {
        Self::new(row, self.0 & Self::ANY)
    }
}
