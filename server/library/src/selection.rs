//! A set of papers, and the counts that discovery needs from it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use postil_files::Result;

use crate::store::{BlockCache, Segment};
use crate::{Concept, Library, Paper, Record};

/// Making one takes a bit for each record of the library, so keep it for as long as it serves.
#[derive(Clone)]
pub struct Selection<'a> {
    pub(crate) library: &'a Library,
    /// For each segment.
    pub(crate) rows: Vec<FixedBitSet>,
}

impl<'a> Selection<'a> {
    fn parts(&self) -> impl Iterator<Item = (&'a Segment, &FixedBitSet)> {
        self.library.segments.iter().zip(&self.rows)
    }

    fn narrowed(mut self, narrow: impl Fn(&Segment, &mut FixedBitSet)) -> Self {
        self.library.segments.iter().zip(&mut self.rows).for_each(|(segment, rows)| narrow(segment, rows));
        self
    }

    pub fn unretracted(self) -> Self {
        self.narrowed(|segment, rows| segment.retracted_rows.iter().for_each(|&row| rows.remove(row as usize)))
    }

    /// The papers of this year or before. Undated ones are left out.
    pub fn until(self, year: u16) -> Self {
        self.narrowed(|segment, rows| *rows &= rows_dated(segment, 1, year))
    }

    /// The papers that have all of these concepts.
    pub fn with(&self, concepts: &[Concept]) -> Self {
        self.clone().narrowed(|segment, rows| {
            for &concept in concepts {
                let mut having = FixedBitSet::with_capacity(rows.len());
                segment.postings(concept).iter().for_each(|link| having.insert(link.row()));
                *rows &= having;
            }
        })
    }

    pub fn len(&self) -> usize {
        self.rows.iter().map(|rows| rows.count_ones(..)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(FixedBitSet::is_clear)
    }

    /// Whether any paper has both.
    pub fn meet(&self, a: Concept, b: Concept) -> bool {
        !self.with(&[a, b]).is_empty()
    }

    /// How many papers have a concept.
    pub fn count(&self, concept: Concept) -> usize {
        self.parts()
            .map(|(segment, rows)| segment.postings(concept).iter().filter(|link| rows[link.row()]).count())
            .sum()
    }

    /// [`count`](Self::count) for every concept, by its index.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.library.concept_count()];
        for (segment, rows) in self.parts() {
            if 2 * rows.count_ones(..) < rows.len() {
                tally(&mut counts, segment, rows.ones(), 1);
            } else {
                segment.all_postings().for_each(|(concept, links)| counts[concept.index()] += links.len() as u32);
                tally(&mut counts, segment, rows.zeroes(), -1);
            }
        }
        counts
    }

    /// Every other concept that shares papers with this one, and how many, in the concepts' order.
    pub fn neighbours(&self, concept: Concept) -> Vec<(Concept, u32)> {
        let mut shared = vec![0; self.library.concept_count()];
        for (segment, rows) in self.parts() {
            let having = segment.postings(concept).iter().map(|link| link.row());
            let left_out: Vec<usize> = having.clone().filter(|&row| !rows[row]).collect();
            // Stored counts take in every row, so they serve where few have to be taken away again.
            match segment.pairs(concept).filter(|_| 2 * left_out.len() < having.len()) {
                Some(pairs) => {
                    pairs.iter().for_each(|pair| shared[pair.other.index()] += pair.rows);
                    tally(&mut shared, segment, left_out.into_iter(), -1);
                }
                None => tally(&mut shared, segment, having.filter(|&row| rows[row]), 1),
            }
        }
        (0..).map(Concept).zip(shared).filter(|&(other, papers)| papers > 0 && other != concept).collect()
    }

    /// In the order stored.
    pub fn papers(&self) -> impl Iterator<Item = Paper<'a>> {
        let library = self.library;
        self.parts().flat_map(move |(segment, rows)| rows.ones().map(move |row| Paper { library, segment, row }))
    }

    /// In the order stored, which is the quickest to read.
    pub fn records(&self) -> impl Iterator<Item = Result<Record>> {
        let mut cache = BlockCache::default();
        self.papers().map(move |paper| paper.record_through(&mut cache))
    }

    /// By year, and then by PMID.
    pub fn newest(&self, limit: usize) -> Vec<Paper<'a>> {
        let ranks = self.rows.iter().enumerate().flat_map(|(at, rows)| rows.ones().map(move |row| (at, row)));
        let ranks = ranks.map(|(at, row)| Rank::new(0.0, self.library, at, row));
        best(ranks, limit).into_iter().map(|rank| rank.paper(self.library)).collect()
    }
}

fn tally(counts: &mut [u32], segment: &Segment, rows: impl Iterator<Item = usize>, step: i32) {
    for row in rows {
        for link in segment.links.row(row) {
            let count = &mut counts[link.concept().index()];
            *count = count.wrapping_add_signed(step);
        }
    }
}

pub(crate) fn rows_dated(segment: &Segment, first: u16, last: u16) -> FixedBitSet {
    let block = |years: &[u16]| {
        years.iter().enumerate().fold(0, |bits, (at, year)| bits | usize::from((first..=last).contains(year)) << at)
    };
    FixedBitSet::with_capacity_and_blocks(segment.len(), segment.years.chunks(usize::BITS as usize).map(block))
}

/// A paper's place in a list of results: the greater comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// A score is never negative, so its bits are in its order.
    score: u32,
    year: u16,
    pmid: u32,
    segment: u32,
    row: u32,
}

impl Rank {
    #[inline]
    pub(crate) fn new(score: f32, library: &Library, segment: usize, row: usize) -> Self {
        let Segment { years, pmids, .. } = &library.segments[segment];
        Self { score: score.to_bits(), year: years[row], pmid: pmids[row], segment: segment as u32, row: row as u32 }
    }

    pub(crate) fn paper(self, library: &Library) -> Paper<'_> {
        Paper { library, segment: &library.segments[self.segment as usize], row: self.row as usize }
    }
}

pub(crate) fn best(ranks: impl Iterator<Item = Rank>, limit: usize) -> Vec<Rank> {
    let mut kept = BinaryHeap::new();
    for rank in ranks {
        if kept.len() < limit {
            kept.push(Reverse(rank));
        } else if let Some(mut worst) = kept.peek_mut().filter(|worst| worst.0 < rank) {
            *worst = Reverse(rank);
        }
    }
    kept.into_sorted_vec().into_iter().map(|Reverse(rank)| rank).collect()
}
