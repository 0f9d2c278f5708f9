//! Big stored files: named columns of plain numbers, mapped and never parsed.
//!
//! The first line is `postil FORMAT VERSION`. Each column follows as its name's length and its data's length in
//! bytes (little-endian `u64`), the name, and the data. Every part is padded with zeros to a multiple of eight bytes.

use std::fs::File;
use std::io::{self, Write};
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::{AtPath, FileError, Result};

const ALIGNMENT: usize = 8;

/// What a stored file says that it is.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    /// The file's first line, without its ending. Stored text files can carry it too.
    pub fn heading(self) -> String {
        format!("postil {} {}", self.name, self.version)
    }

    /// Tells another kind of file from another version of this kind.
    pub fn check(self, heading: &str, path: &Path) -> Result<()> {
        match heading.strip_prefix(&format!("postil {} ", self.name)).and_then(|v| v.trim().parse::<u32>().ok()) {
            Some(version) if version == self.version => Ok(()),
            Some(version) => {
                Err(format!("this is version {version} of the {} format; update Postil to read it", self.name))
            }
            None => Err(format!("this is not a {} file, or it is damaged", self.name)),
        }
        .at(path)
    }
}

pub struct ImageWriter<W> {
    out: W,
}

impl<W: Write> ImageWriter<W> {
    pub fn new(out: W, format: Format) -> io::Result<Self> {
        let mut writer = Self { out };
        writer.padded(format!("{}\n", format.heading()).as_bytes())?;
        Ok(writer)
    }

    pub fn column<T: Pod>(&mut self, name: &str, values: &[T]) -> io::Result<()> {
        let data: &[u8] = bytemuck::cast_slice(values);
        self.out.write_all(&(name.len() as u64).to_le_bytes())?;
        self.out.write_all(&(data.len() as u64).to_le_bytes())?;
        self.padded(name.as_bytes())?;
        self.padded(data)
    }

    pub fn ragged<T: Pod>(&mut self, name: &str, rows: &RaggedBuilder<T>) -> io::Result<()> {
        u32::try_from(rows.values.len()).map_err(|_| io::Error::other(format!("too much in the column {name}")))?;
        self.column(&format!("{name}.ends"), &rows.ends)?;
        self.column(name, &rows.values)
    }

    fn padded(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)?;
        self.out.write_all(&[0; ALIGNMENT][..bytes.len().next_multiple_of(ALIGNMENT) - bytes.len()])
    }
}

type Bytes = Arc<dyn Deref<Target = [u8]> + Send + Sync>;

pub struct Image {
    bytes: Bytes,
    path: PathBuf,
    columns: Vec<(String, Range<usize>)>,
}

impl Image {
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        let file = File::open(path).at(path)?;
        // SAFETY: stored files are replaced whole and never written in place.
        Self::from_bytes(unsafe { Mmap::map(&file) }.at(path)?, path, format)
    }

    /// The bytes must be aligned to eight. `path` is for messages.
    pub fn from_bytes(
        bytes: impl Deref<Target = [u8]> + Send + Sync + 'static,
        path: &Path,
        format: Format,
    ) -> Result<Self> {
        let heading = bytes[..bytes.len().min(80)].split(|&byte| byte == b'\n').next().unwrap_or_default();
        format.check(&String::from_utf8_lossy(heading), path)?;
        let columns = list_columns(&bytes, heading.len() + 1).ok_or_else(|| damaged(path))?;
        Ok(Self { bytes: Arc::new(bytes), path: path.to_owned(), columns })
    }

    pub fn column<T: Pod>(&self, name: &str) -> Result<Column<T>> {
        let (_, range) = self.columns.iter().find(|(other, _)| other == name).ok_or_else(|| damaged(&self.path))?;
        let values = bytemuck::try_cast_slice(&self.bytes[range.clone()]).map_err(|_| damaged(&self.path))?;
        Ok(Column { values, _owner: Arc::clone(&self.bytes) })
    }

    pub fn ragged<T: Pod>(&self, name: &str) -> Result<Ragged<T>> {
        Ok(Ragged { ends: self.column(&format!("{name}.ends"))?, values: self.column(name)? })
    }
}

fn damaged(path: &Path) -> FileError {
    FileError::new(path, "the file is damaged or cut short")
}

fn list_columns(bytes: &[u8], heading_length: usize) -> Option<Vec<(String, Range<usize>)>> {
    let mut at = heading_length.next_multiple_of(ALIGNMENT);
    let mut columns = Vec::new();
    while at != bytes.len() {
        let mut take = |length: usize| {
            let range = at..at.checked_add(length).filter(|&end| end <= bytes.len())?;
            at = range.end.next_multiple_of(ALIGNMENT);
            Some(range)
        };
        let lengths: [u64; 2] = bytemuck::pod_read_unaligned(&bytes[take(16)?]);
        let name = String::from_utf8_lossy(&bytes[take(lengths[0] as usize)?]).into_owned();
        columns.push((name, take(lengths[1] as usize)?));
    }
    Some(columns)
}

/// A slice of an image, which it keeps open.
#[derive(Clone)]
pub struct Column<T> {
    values: *const [T],
    _owner: Bytes,
}

// SAFETY: the pointer is only read, and its owner is itself `Send` and `Sync`.
unsafe impl<T: Sync> Send for Column<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Column<T> {}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the slice was cast from `_owner`, which never moves or changes behind its `Arc`.
        unsafe { &*self.values }
    }
}

/// A column whose rows are lists, or strings.
#[derive(Clone)]
pub struct Ragged<T> {
    ends: Column<u32>,
    values: Column<T>,
}

impl<T> Ragged<T> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.values[start as usize..self.ends[index] as usize]
    }
}

impl Ragged<u8> {
    #[inline]
    pub fn text(&self, index: usize) -> &str {
        std::str::from_utf8(self.row(index)).unwrap_or("\u{FFFD}")
    }
}

#[derive(Debug, Clone, Default)]
pub struct RaggedBuilder<T> {
    ends: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> RaggedBuilder<T> {
    pub fn push(&mut self, row: &[T]) {
        self.values.extend_from_slice(row);
        self.ends.push(self.values.len() as u32);
    }
}
