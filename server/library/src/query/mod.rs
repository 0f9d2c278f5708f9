//! Searching: a query is parsed, planned once, and run on all segments in parallel.

mod parse;
mod plan;
mod related;
mod term;

use fixedbitset::FixedBitSet;
use postil_vocab::Vocabulary;
use rayon::prelude::*;

pub use parse::Query;

use crate::selection::{Rank, best, rows_dated};
use crate::store::Segment;
use crate::{Library, Paper, Selection};
use parse::{Node, Operator};
use plan::{Lookup, Plan, Planner};

const MAJOR_BOOST: f32 = 1.5;
/// BM25's usual parameters.
const K1: f32 = 1.2;
const B: f32 = 0.75;

type QueryResult<T> = Result<T, QueryError>;

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("cannot read the query: {0}")]
    Syntax(String),
    #[error("\"{name}\" is not a MeSH heading or a synonym of one; {hint}")]
    UnknownHeading { name: String, hint: &'static str },
}

pub struct Hits<'a> {
    /// Of all the papers that match.
    pub count: usize,
    /// Best first, and newest first among equals.
    pub papers: Vec<Paper<'a>>,
}

impl Library {
    /// Every paper that matches, retracted ones too.
    pub fn select(&self, query: &Query, vocabulary: &Vocabulary) -> QueryResult<Selection<'_>> {
        let plan = Planner { library: self, vocabulary }.plan(&query.0)?;
        let rows = self.segments.par_iter().zip(&self.live).map(|(segment, live)| &run(&plan, segment, None) & live);
        Ok(Selection { library: self, rows: rows.collect() })
    }

    /// Ranks by BM25, with more weight on titles and major headings.
    pub fn search(&self, query: &Query, vocabulary: &Vocabulary, limit: usize) -> QueryResult<Hits<'_>> {
        Ok(self.rank(&Planner { library: self, vocabulary }.plan(&query.0)?, limit))
    }

    fn rank(&self, plan: &Plan, limit: usize) -> Hits<'_> {
        let parts = self.segments.par_iter().enumerate().map(|(at, segment)| {
            let mut scores = vec![0.0; segment.len()];
            let mut rows = run(plan, segment, Some(&mut scores));
            rows &= &self.live[at];
            // From the last row, since later ones tend to be newer and then few displace the best so far.
            let ranks = rows.ones().rev().map(|row| Rank::new(scores[row], self, at, row));
            (rows.count_ones(..), best(ranks, limit))
        });
        let (counts, ranks): (Vec<usize>, Vec<Vec<Rank>>) = parts.unzip();
        let papers = best(ranks.into_iter().flatten(), limit).into_iter().map(|rank| rank.paper(self)).collect();
        Hits { count: counts.iter().sum(), papers }
    }
}

/// The rows that match. Each term that a row has adds to its score.
fn run(plan: &Plan, segment: &Segment, mut scores: Option<&mut [f32]>) -> FixedBitSet {
    let mut rows = FixedBitSet::with_capacity(segment.len());
    match plan {
        Node::Chain(steps) => {
            for (operator, step) in steps {
                match operator {
                    Operator::Or => rows |= run(step, segment, scores.as_deref_mut()),
                    Operator::And => rows &= run(step, segment, scores.as_deref_mut()),
                    Operator::Not => rows.difference_with(&run(step, segment, None)),
                }
            }
        }
        Node::Leaf(Lookup::Text { field, words, is_prefix, weight }) => {
            segment.text(*field).search(words, *is_prefix, |row, count, length| {
                rows.insert(row);
                if let Some(scores) = &mut scores {
                    scores[row] += weight * count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length));
                }
            });
        }
        Node::Leaf(Lookup::Concepts { concepts, roles, score }) => {
            for link in concepts.iter().flat_map(|&concept| segment.postings(concept)).filter(|link| link.has(*roles)) {
                if let (false, Some(scores)) = (rows.put(link.row()), &mut scores) {
                    scores[link.row()] += if link.is_major() { MAJOR_BOOST * score } else { *score };
                }
            }
        }
        Node::Leaf(Lookup::Years(first, last)) => rows = rows_dated(segment, *first, *last),
        Node::Leaf(Lookup::Key(key)) => rows.extend(segment.rows_with(*key)),
        Node::Leaf(Lookup::Retracted) => rows.extend(segment.retracted_rows.iter().map(|&row| row as usize)),
        Node::Leaf(Lookup::Everything) => rows.insert_range(..),
    }
    rows
}
