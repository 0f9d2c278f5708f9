//! Builds a draft's text index, on a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use postil_files::{ImageWriter, RaggedBuilder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::text::{Field, encode_positions};
use crate::Record;
use crate::words::Words;

const BATCH_RECORDS: usize = 256;
const QUEUED_BATCHES: usize = 4;
/// Holds a position between two texts, so that no phrase runs from one into the next.
const GAP: u32 = u32::MAX;

pub(super) struct Indexer {
    batch: Vec<Record>,
    batches: SyncSender<Vec<Record>>,
    thread: Finishing,
}

pub(super) struct Finishing(JoinHandle<Vec<Columns>>);

impl Indexer {
    pub(super) fn start() -> Self {
        let (batches, received) = sync_channel(QUEUED_BATCHES);
        Self { batch: Vec::new(), batches, thread: Finishing(thread::spawn(|| index(received))) }
    }

    pub(super) fn push(&mut self, record: Record) {
        self.batch.push(record);
        if self.batch.len() == BATCH_RECORDS {
            self.send();
        }
    }

    fn send(&mut self) {
        // If the thread has stopped, joining it will tell why.
        let _ = self.batches.send(std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH_RECORDS)));
    }

    pub(super) fn close(mut self) -> Finishing {
        self.send();
        self.thread
    }
}

impl Finishing {
    pub(super) fn write(self, image: &mut ImageWriter<impl Write>) -> io::Result<()> {
        let fields = self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Field::ALL.into_iter().zip(fields).try_for_each(|(field, columns)| {
            image.ragged(&field.column("words"), &columns.words)?;
            image.column(&field.column("row_counts"), &columns.row_counts)?;
            image.ragged(&field.column("positions"), &columns.positions)?;
            image.column(&field.column("row_ends"), &columns.ends)
        })
    }
}

fn index(batches: Receiver<Vec<Record>>) -> Vec<Columns> {
    let mut fields = Field::ALL.map(|_| FieldText::default());
    let [title, body, authors, journal] = &mut fields;
    for batch in batches {
        // A field at a time, so that its table stays in the cache.
        batch.iter().for_each(|record| title.push_row([&record.title]));
        for record in &batch {
            body.push_row(record.sections.iter().map(|section| &section.text).chain(&record.keywords));
        }
        batch.iter().for_each(|record| authors.push_row(record.authors.iter().map(|author| author.short_name())));
        batch.iter().for_each(|record| journal.push_row([&record.journal]));
    }
    fields.into_par_iter().map(FieldText::invert).collect()
}

/// One field of all rows, with its words as numbers.
#[derive(Default)]
struct FieldText {
    /// Nearly every word fits in the table itself, where comparing it follows no pointer.
    short_words: FxHashMap<[u64; 2], u32>,
    long_words: FxHashMap<String, u32>,
    run: Vec<u32>,
    ends: Vec<u32>,
    word: String,
}

#[derive(Default)]
struct Columns {
    words: RaggedBuilder<u8>,
    row_counts: Vec<u32>,
    positions: RaggedBuilder<u8>,
    ends: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// First how many positions the word has, and then where its next one goes.
    place: u32,
    rows: u32,
    last_row_end: u32,
}

impl FieldText {
    fn push_row(&mut self, texts: impl IntoIterator<Item: AsRef<str>>) {
        for text in texts {
            let mut words = Words::new(text.as_ref());
            while words.append_next(&mut self.word) {
                let unused = (self.short_words.len() + self.long_words.len()) as u32;
                self.run.push(if self.word.len() <= 16 {
                    let packed = self.word.bytes().rfold(0, |packed, byte| packed >> 8 | u128::from(byte) << 120);
                    *self.short_words.entry([(packed >> 64) as u64, packed as u64]).or_insert(unused)
                } else {
                    *self.long_words.entry(self.word.clone()).or_insert(unused)
                });
                self.word.clear();
            }
            self.run.push(GAP);
        }
        self.ends.push(self.run.len() as u32);
    }

    /// A counting sort of the positions by their words.
    fn invert(self) -> Columns {
        // In order of their first sixteen bytes, and then of the rest, which only a long word has.
        let short = self
            .short_words
            .iter()
            .map(|(&[high, low], &number)| (u128::from(high) << 64 | u128::from(low), &[][..], number));
        let long = self.long_words.iter().filter_map(|(word, &number)| {
            word.as_bytes().split_first_chunk().map(|(start, rest)| (u128::from_be_bytes(*start), rest, number))
        });
        let mut words: Vec<(u128, &[u8], u32)> = short.chain(long).collect();
        words.par_sort_unstable();

        let (mut tallies, mut start) = (vec![Tally::default(); words.len()], 0);
        for &end in &self.ends {
            for &word in self.run[start..end as usize].iter().filter(|&&word| word != GAP) {
                let tally = &mut tallies[word as usize];
                tally.place += 1;
                tally.rows += u32::from(std::mem::replace(&mut tally.last_row_end, end) != end);
            }
            start = end as usize;
        }
        let mut total = 0;
        for &(.., word) in &words {
            total += std::mem::replace(&mut tallies[word as usize].place, total);
        }
        let mut positions = vec![0; total as usize];
        for (position, word) in (0..).zip(self.run).filter(|&(_, word)| word != GAP) {
            let place = &mut tallies[word as usize].place;
            positions[*place as usize] = position;
            *place += 1;
        }

        let (mut columns, mut bytes, mut start) = (Columns { ends: self.ends, ..Columns::default() }, Vec::new(), 0);
        for (packed, rest, word) in words {
            let tally = tallies[word as usize];
            bytes.extend(packed.to_be_bytes().iter().take_while(|&&byte| byte != 0).chain(rest));
            columns.words.push(&bytes);
            bytes.clear();
            encode_positions(&positions[start..tally.place as usize], &mut bytes);
            columns.positions.push(&bytes);
            bytes.clear();
            columns.row_counts.push(tally.rows);
            start = tally.place as usize;
        }
        columns
    }
}
