//! Keeps tantivy's files as columns of the segment, so that a segment is one file and a snapshot never loses its index.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_files::{Column, Image, ImageWriter};
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    DirectoryLock, FileHandle, Lock, OwnedBytes, RamDirectory, WatchCallback, WatchHandle, WritePtr,
};
use tantivy::{Directory, Index};

/// The column with the files' names, a line each.
const NAMES: &str = "text";

pub(super) struct TextFiles(Vec<(String, OwnedBytes)>);

impl TextFiles {
    pub(super) fn of(index: &Index, directory: &RamDirectory) -> tantivy::Result<Self> {
        let paths = index.directory().list_managed_files().into_iter();
        let file = |path: PathBuf| Ok((path.display().to_string(), directory.open_read(&path)?.read_bytes()?));
        paths.filter(|path| directory.exists(path).unwrap_or(false)).map(file).collect::<tantivy::Result<_>>().map(Self)
    }

    pub(super) fn write(self, image: &mut ImageWriter<impl Write>) -> io::Result<()> {
        image.column(NAMES, self.0.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join("\n").as_bytes())?;
        self.0.iter().try_for_each(|(name, bytes)| image.column(name, bytes))
    }
}

struct Mapped(Column<u8>);

impl Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

// SAFETY: a column's bytes stay where they are when the column is moved.
unsafe impl stable_deref_trait::StableDeref for Mapped {}

#[derive(Debug, Clone)]
pub(super) struct ImageDirectory(Arc<HashMap<PathBuf, OwnedBytes>>);

impl ImageDirectory {
    pub(super) fn new(image: &Image) -> postil_files::Result<Self> {
        let names = image.column(NAMES)?;
        let file = |name: &str| Ok((PathBuf::from(name), OwnedBytes::new(Mapped(image.column(name)?))));
        Ok(Self(Arc::new(String::from_utf8_lossy(&names).lines().map(file).collect::<postil_files::Result<_>>()?)))
    }

    fn file(&self, path: &Path) -> Result<&OwnedBytes, OpenReadError> {
        self.0.get(path).ok_or_else(|| OpenReadError::FileDoesNotExist(path.to_owned()))
    }
}

impl Directory for ImageDirectory {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.file(path)?.clone()))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.0.contains_key(path))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        Ok(self.file(path)?.to_vec())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::FileDoesNotExist(path.to_owned()))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(io::ErrorKind::ReadOnlyFilesystem.into(), path.to_owned()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn acquire_lock(&self, _: &Lock) -> Result<DirectoryLock, LockError> {
        Ok(Box::new(()).into())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
