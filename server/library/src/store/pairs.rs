//! The columns that are derived from the records' concepts: each concept's rows, and frequent concepts' pair counts.

use std::io::{self, Write};

use postil_files::{ImageWriter, RaggedBuilder};

use crate::{Concept, Link};

/// For a concept with fewer rows, counting its pairs afresh is about as quick as reading them.
const FREQUENT_ROWS: usize = 400;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Pair {
    pub other: Concept,
    pub rows: u32,
}

pub(super) fn write(links: &[Vec<Link>], image: &mut ImageWriter<impl Write>) -> io::Result<()> {
    let concept_count = links.iter().flatten().map(|link| link.concept().index() + 1).max().unwrap_or(0);
    let mut rows_of = vec![Vec::new(); concept_count];
    for (row, links) in links.iter().enumerate() {
        links.iter().for_each(|link| rows_of[link.concept().index()].push(link.pointing_to(row as u32)));
    }
    let (mut concepts, mut postings) = (Vec::new(), RaggedBuilder::default());
    let (mut frequent, mut pairs) = (Vec::new(), RaggedBuilder::default());
    let mut shared = vec![0; concept_count];
    for (concept, rows) in (0..).map(Concept).zip(&rows_of).filter(|(_, rows)| !rows.is_empty()) {
        concepts.push(concept);
        postings.push(rows);
        if rows.len() >= FREQUENT_ROWS {
            rows.iter().flat_map(|row| &links[row.row()]).for_each(|link| shared[link.concept().index()] += 1);
            let met = (0..).map(Concept).zip(&mut shared).filter(|(_, rows)| **rows > 0);
            frequent.push(concept);
            pairs.push(&met.map(|(other, rows)| Pair { other, rows: std::mem::take(rows) }).collect::<Vec<_>>());
        }
    }
    image.column("concepts", &concepts)?;
    image.ragged("postings", &postings)?;
    image.column("frequent", &frequent)?;
    image.ragged("pairs", &pairs)
}
