//! Adding files. A file is added whole or not at all, and readers see nothing until a commit.

mod combine;
mod concepts;
mod state;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use postil_files::{AtPath, FileError, Result, STDIN};
use postil_vocab::Vocabulary;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::Format;
use crate::read::{self, Entry};
use crate::store::{AddedFile, Manifest};
use state::State;

const BATCH_ENTRIES: usize = 512;
const BATCH_BYTES: usize = 4 << 20;
const QUEUED_BATCHES: usize = 4;

/// A file or a download to add.
pub struct Input<'a> {
    /// For messages. The library notes its last part.
    pub path: PathBuf,
    /// Gzipped or not. An error from it, even at its very end, leaves the whole input out.
    pub bytes: Box<dyn Read + Send + 'a>,
    content_hash: Option<u64>,
}

impl<'a> Input<'a> {
    pub fn stream(name: impl Into<PathBuf>, bytes: impl Read + Send + 'a) -> Self {
        Self { path: name.into(), bytes: Box::new(bytes), content_hash: None }
    }

    /// The library knows a file by its content, and passes over one that is already in.
    pub fn file(path: &Path) -> Result<Self> {
        if path == Path::new(STDIN) {
            return Ok(Self::stream("standard input", io::stdin()));
        }
        let mut input = Self::stream(path, File::open(path).at(path)?);
        // A pipe can be read only once.
        if path.is_file() {
            let mut hash = Xxh3::new();
            io::copy(&mut File::open(path).at(path)?, &mut hash).at(path)?;
            input.content_hash = Some(hash.digest());
        }
        Ok(input)
    }
}

/// How records are taken in.
#[derive(Clone)]
pub struct Import<'a> {
    pub vocabulary: &'a Vocabulary,
    /// What to file the records under, even those that are in already. Without it, new ones go under the file's name.
    pub source: Option<String>,
    /// MeSH tree prefixes. If there are any, a new record must have a concept under one.
    pub branches: Vec<String>,
    /// Concepts are recognised in an abstract even if it is not kept.
    pub abstracts: bool,
}

impl<'a> Import<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, source: None, branches: Vec::new(), abstracts: true }
    }

    fn fingerprint(&self, content_hash: u64) -> u64 {
        let options = serde_json::json!([self.source, self.branches, self.abstracts]);
        xxh3_64_with_seed(options.to_string().as_bytes(), content_hash)
    }
}

/// What one file changed.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Added {
    /// None for a file that was in already, and so was not read.
    pub format: Option<Format>,
    pub new: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub deleted: usize,
    /// Records outside the chosen branches.
    pub filtered: usize,
    /// Records with no PMID, DOI, title or abstract.
    pub blank: usize,
    /// Headings and substances that the vocabulary lacks, with how often each came. They are kept.
    pub unknown: BTreeMap<String, usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum AddError {
    /// This input is left out, and the writer can go on.
    #[error("{0}")]
    Input(FileError),
    /// The library could not be written. What was added since the last commit is lost, and the writer is finished.
    #[error("{0}")]
    Store(FileError),
}

/// The one process that may change a library. Dropping it loses what was added since the last commit.
pub struct Writer {
    folder: PathBuf,
    /// None after a failure to write.
    state: Option<State>,
    _lock: File,
}

impl Writer {
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).at(folder)?;
        let lock = File::options().create(true).append(true).read(true).open(folder.join("lock")).at(folder)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(FileError::new(
                folder,
                "another Postil is changing this library; try again when it has finished (searches work meanwhile)",
            )),
            locked => locked.at(folder),
        }?;
        Ok(Self { folder: folder.to_owned(), state: Some(State::load(folder)?), _lock: lock })
    }

    /// Adds a file in any of the formats. Now and then, when a segment has filled, this also commits.
    pub fn add(&mut self, input: Input, import: &Import) -> std::result::Result<Added, AddError> {
        self.change(|state| add(state, input, import)).map_err(AddError::Store)?.map_err(AddError::Input)
    }

    /// Deletes the records that are still filed under a source, and forgets its files. After a new baseline has been
    /// added under a source of its own, this drops what is left of the old one. Returns how many records went.
    pub fn remove_source(&mut self, source: &str) -> Result<usize> {
        self.change(|state| Ok(state.remove_source(source)))
    }

    /// Shows readers all that has been added, and then merges small segments.
    pub fn commit(&mut self) -> Result<()> {
        self.change(|state| state.commit().and_then(|()| state.merge()))
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.state.take().ok_or("an earlier write failed").at(&self.folder)?;
        let outcome = change(&mut state)?;
        self.state = Some(state);
        Ok(outcome)
    }
}

impl Drop for Writer {
    /// Gives back the space of segments that were written and never committed.
    fn drop(&mut self) {
        if let Ok(manifest) = Manifest::read(&self.folder) {
            manifest.sweep(&self.folder);
        }
    }
}

/// The outer error is the store's, and the inner one the input's.
fn add(state: &mut State, input: Input, import: &Import) -> Result<Result<Added>> {
    let fingerprint = input.content_hash.map(|hash| import.fingerprint(hash));
    if fingerprint.is_some() && state.manifest.files.iter().any(|file| file.fingerprint == fingerprint) {
        return Ok(Ok(Added::default()));
    }
    let name = input.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let source = state.source_number(import.source.as_ref().unwrap_or(&name));
    let before = state.live.clone();
    let mut added = Added::default();
    let format = std::thread::scope(|threads| {
        let (batches, received) = sync_channel(QUEUED_BATCHES);
        let reader = threads.spawn(move || {
            read_in_batches(input, |batch| {
                batches.send(batch).map_err(|_| FileError::new("", "the writer has stopped"))
            })
        });
        for mut batch in received {
            concepts::complete(&mut batch, import, &mut added);
            for entry in batch {
                match entry {
                    Entry::Record(record) => state.offer(record, source, import, &mut added)?,
                    Entry::Deletion { pmid, version } => added.deleted += usize::from(state.delete(pmid, version)?),
                }
            }
        }
        Ok(reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    match format {
        Ok(_) => state.finish_file(AddedFile { name, source, fingerprint })?,
        Err(_) => state.roll_back(before),
    }
    Ok(format.map(|format| Added { format: Some(format), ..added }))
}

fn read_in_batches(input: Input, send: impl Fn(Vec<Entry>) -> Result<()>) -> Result<Format> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    let format = read::read(input.bytes, &input.path, &mut |entry| {
        if let Entry::Record(record) = &entry {
            bytes += record.title.len() + record.sections.iter().map(|section| section.text.len()).sum::<usize>();
        }
        batch.push(entry);
        if batch.len() < BATCH_ENTRIES && bytes < BATCH_BYTES {
            return Ok(());
        }
        bytes = 0;
        send(std::mem::replace(&mut batch, Vec::with_capacity(BATCH_ENTRIES)))
    })?;
    send(batch).map(|()| format)
}
