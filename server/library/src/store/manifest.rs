//! The one file that says what the library holds.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use postil_files::{AtPath, FileError, Format, Result, Stamp, write_atomically};
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format { name: "library", version: 1 };
const NAME: &str = "manifest";
const DATA: &str = "data";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Zero for a library that was never written.
    pub generation: u64,
    /// The number in the newest data file's name.
    last_number: u64,
    pub catalog: u64,
    pub segments: Vec<u64>,
    /// Rows name their source by its place here.
    pub sources: Vec<String>,
    pub files: Vec<AddedFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct AddedFile {
    pub name: String,
    pub source: u32,
    /// Of the file's bytes and the options that it was added with.
    pub fingerprint: Option<u64>,
}

impl Manifest {
    pub(crate) fn stamp(folder: &Path) -> Stamp {
        postil_files::stamp(&folder.join(NAME))
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(NAME);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.at(&path)?,
        };
        let (heading, body) = text.split_once('\n').unwrap_or_default();
        FORMAT.check(heading, &path)?;
        serde_json::from_str(body).map_err(|error| FileError::new(path, format!("the file is damaged: {error}")))
    }

    pub(crate) fn publish(&mut self, folder: &Path) -> Result<()> {
        // Taken from the clock, so that a library that is deleted and made again never repeats a generation.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64);
        self.generation = now.max(self.generation + 1);
        write_atomically(&folder.join(NAME), |out| {
            writeln!(out, "{}", FORMAT.heading())?;
            Ok(serde_json::to_writer_pretty(out, self)?)
        })
    }

    pub(crate) fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub(crate) fn segment_path(folder: &Path, number: u64) -> PathBuf {
        folder.join(DATA).join(format!("{number:06}.segment"))
    }

    pub(crate) fn catalog_path(folder: &Path, number: u64) -> PathBuf {
        folder.join(DATA).join(format!("{number:06}.catalog"))
    }

    pub(crate) fn data_files(&self, folder: &Path) -> Vec<PathBuf> {
        let segments = self.segments.iter().map(|&number| Self::segment_path(folder, number));
        segments.chain([Self::catalog_path(folder, self.catalog)]).collect()
    }

    /// Removes replaced files, and those that a killed writer left. Only the writer may call this.
    pub(crate) fn sweep(&self, folder: &Path) {
        let kept = self.data_files(folder);
        for entry in fs::read_dir(folder.join(DATA)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = name.ends_with(".segment") || name.ends_with(".catalog") || name.starts_with(".tmp");
            if is_ours && !kept.contains(&entry.path()) {
                // Windows keeps a file that a reader has open. The next writer will try again.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
