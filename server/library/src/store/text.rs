//! A segment's text index: one tantivy segment, whose documents are numbered as the rows are.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use postil_files::{Image, ImageWriter};
use tantivy::directory::RamDirectory;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{Index, IndexSettings, ReloadPolicy, Searcher, TantivyDocument};

use super::text_files::{ImageDirectory, TextFiles};
use crate::Record;
use crate::words::Words;

pub(crate) const TITLE: Field = Field::from_field_id(0);
/// With the keywords, as in PubMed's `[tiab]`.
pub(crate) const ABSTRACT: Field = Field::from_field_id(1);
pub(crate) const AUTHORS: Field = Field::from_field_id(2);
pub(crate) const JOURNAL: Field = Field::from_field_id(3);
const FIELD_NAMES: [&str; 4] = ["title", "abstract", "authors", "journal"];

const TOKENIZER: &str = "words";
const BATCH_RECORDS: usize = 256;
const QUEUED_BATCHES: usize = 16;
/// Sizes the first table of terms, which grows as needed.
const MEMORY_HINT_BYTES: usize = 32 << 20;

pub(super) fn open(image: &Image) -> tantivy::Result<Searcher> {
    let index = Index::open(ImageDirectory::new(image).map_err(io::Error::other)?)?;
    Ok(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher())
}

/// Indexes records on a thread of its own.
pub(super) struct Indexer {
    batch: Vec<Record>,
    batches: SyncSender<Vec<Record>>,
    thread: Finishing,
}

pub(super) struct Finishing(JoinHandle<tantivy::Result<TextFiles>>);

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
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(io::Error::other)?.write(image)
    }
}

fn index(batches: Receiver<Vec<Record>>) -> tantivy::Result<TextFiles> {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(TOKENIZER)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    for name in FIELD_NAMES {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    let tokenizers = TokenizerManager::new();
    tokenizers.register(TOKENIZER, WordTokenizer::default());
    let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
    let directory = RamDirectory::create();
    let builder = Index::builder().schema(schema.build()).settings(settings).tokenizers(tokenizers);
    let mut writer = builder.single_segment_index_writer(directory.clone(), MEMORY_HINT_BYTES)?;
    for record in batches.into_iter().flatten() {
        writer.add_document(document(&record))?;
    }
    TextFiles::of(&writer.finalize()?, &directory)
}

fn document(record: &Record) -> TantivyDocument {
    let mut document = TantivyDocument::new();
    document.add_text(TITLE, &record.title);
    record.sections.iter().for_each(|section| document.add_text(ABSTRACT, &section.text));
    record.keywords.iter().for_each(|keyword| document.add_text(ABSTRACT, keyword));
    record.authors.iter().for_each(|author| document.add_text(AUTHORS, author.short_name()));
    document.add_text(JOURNAL, &record.journal);
    document
}

#[derive(Clone, Default)]
struct WordTokenizer(Token);

struct WordStream<'a>(Words<'a>, &'a mut Token);

impl Tokenizer for WordTokenizer {
    type TokenStream<'a> = WordStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> WordStream<'a> {
        self.0.reset();
        WordStream(Words::new(text), &mut self.0)
    }
}

impl TokenStream for WordStream<'_> {
    #[inline]
    fn advance(&mut self) -> bool {
        self.1.text.clear();
        self.1.position = self.1.position.wrapping_add(1);
        self.0.append_next(&mut self.1.text)
    }

    fn token(&self) -> &Token {
        self.1
    }

    fn token_mut(&mut self) -> &mut Token {
        self.1
    }
}
