//! Where grammars and lists come from: the disk, the binary, or an editor's unsaved buffers.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_text::Span;

use crate::{Problem, Severity, SourceFile};

pub trait Sources {
    /// A file's text, or why it cannot be read.
    fn read(&self, path: &Path) -> Result<String, String>;

    /// The names of the files and folders in a folder.
    fn names_in(&self, folder: &Path) -> Vec<String>;
}

pub struct Disk {
    project: Option<PathBuf>,
}

impl Disk {
    /// For a grammar that the user named on the command line.
    pub fn anywhere() -> Self {
        Self { project: None }
    }

    /// Refuses every file outside a folder, also one reached through a link.
    pub fn within(project: &Path) -> Self {
        Self { project: Some(Path::new(".").join(project).canonicalize().unwrap_or_else(|_| project.to_owned())) }
    }
}

impl Sources for Disk {
    fn read(&self, path: &Path) -> Result<String, String> {
        let real = path.canonicalize().map_err(|error| error.to_string())?;
        if self.project.as_ref().is_some_and(|project| !real.starts_with(project)) {
            return Err("it lies outside the project".into());
        }
        if !real.is_file() {
            return Err("it is not a file".into());
        }
        postil_files::read_text(&real).map_err(|error| match error.line {
            Some(line) => format!("on its line {line}, {}", error.message),
            None => error.message,
        })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

/// Reads files, and gathers them and everything that is wrong with them.
pub struct Loader<'s> {
    sources: &'s dyn Sources,
    pub files: Vec<Arc<SourceFile>>,
    pub problems: Vec<Problem>,
}

impl<'s> Loader<'s> {
    pub fn new(sources: &'s dyn Sources) -> Self {
        Self { sources, files: Vec::new(), problems: Vec::new() }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    pub fn open(&mut self, path: &Path) -> Option<Arc<SourceFile>> {
        let unread = SourceFile::new(path.to_owned(), String::new());
        self.read(path).map_err(|why| self.error(&unread, Span::default(), format!("cannot read this: {why}"))).ok()
    }

    /// Opens a file that another names at `span`, where a failure is reported.
    pub(crate) fn open_listed(&mut self, listing: &SourceFile, span: Span, name: &str) -> Option<Arc<SourceFile>> {
        let path = self.resolve(listing.path.parent().unwrap_or(Path::new("")), name);
        self.read(&path).map_err(|why| self.error(listing, span, format!("cannot read {name}: {why}"))).ok()
    }

    /// The file of that name in a folder, if there is one.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let names = self.sources.names_in(folder);
        let lower = name.to_lowercase();
        let exact = names.iter().find(|other| *other == name);
        let found = exact.or_else(|| names.iter().filter(|other| other.to_lowercase() == lower).min());
        found.map(|found| folder.join(found))
    }

    /// Names are mostly written on Windows, so backslashes separate and letter case is free.
    fn resolve(&self, folder: &Path, name: &str) -> PathBuf {
        let mut path = if name.starts_with('/') { PathBuf::from("/") } else { folder.to_owned() };
        for part in name.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if path.file_name().is_some() => drop(path.pop()),
                _ => path = self.find(&path, part).unwrap_or_else(|| path.join(part)),
            }
        }
        path
    }

    fn read(&mut self, path: &Path) -> Result<Arc<SourceFile>, String> {
        if let Some(file) = self.files.iter().find(|file| file.path == path) {
            return Ok(file.clone());
        }
        let file = Arc::new(SourceFile::new(path.to_owned(), self.sources.read(path)?));
        self.files.push(file.clone());
        Ok(file)
    }

    pub fn error(&mut self, file: &SourceFile, span: Span, message: impl Display) {
        self.problems.push(file.error(span, message));
    }

    pub fn warn(&mut self, file: &SourceFile, span: Span, message: impl Display) {
        self.problems.push(file.warning(span, message));
    }
}
