//! Finds the project that a folder belongs to, and where its data lives.

use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;
use postil_files::{AtPath, FileError, Result};
use postil_library::Library;
use postil_vocab::{Store, Vocabulary};

use crate::{SETTINGS_FILE, Settings};

const LIBRARY: &str = "library";
const DOWNLOADS: &str = "downloads";

#[derive(Debug, Clone)]
pub struct Project {
    root: Option<PathBuf>,
    settings: Settings,
    data_folder: PathBuf,
}

impl Project {
    /// The nearest folder upward that has settings.
    pub fn root_of(folder: &Path) -> Option<PathBuf> {
        let folder = std::path::absolute(folder).ok()?;
        folder.ancestors().find(|folder| folder.join(SETTINGS_FILE).is_file()).map(Path::to_owned)
    }

    /// The project that holds the working folder.
    pub fn current() -> Result<Self> {
        Self::open(Self::root_of(Path::new(".")))
    }

    /// With no root, the built-in defaults apply.
    pub fn open(root: Option<PathBuf>) -> Result<Self> {
        let settings =
            root.as_ref().map_or(Ok(Settings::default()), |root| Settings::read(&root.join(SETTINGS_FILE)))?;
        let data_folder = match root.as_ref().zip(settings.data.as_ref()) {
            Some((root, data)) => own_data_folder(root, data)?,
            None => users_data_folder(),
        };
        Ok(Self { root, settings, data_folder })
    }

    /// For a project whose settings cannot be read.
    pub fn with_defaults(root: Option<PathBuf>) -> Self {
        Self { root, settings: Settings::default(), data_folder: users_data_folder() }
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the packs that the settings name.
    pub fn with_packs(mut self, packs: Vec<String>) -> Self {
        self.settings.packs = packs;
        self
    }

    /// Holds the library and downloaded vocabularies. It may not exist yet.
    pub fn data_folder(&self) -> &Path {
        &self.data_folder
    }

    pub fn library_folder(&self) -> PathBuf {
        self.data_folder.join(LIBRARY)
    }

    pub fn library(&self) -> Result<Library> {
        Library::open(&self.library_folder())
    }

    pub fn vocabulary(&self) -> Result<Vocabulary> {
        postil_mesh::in_force(&self.data_folder, self.root())
    }

    pub fn vocabulary_store(&self) -> Store {
        Store::new(&self.data_folder, self.root())
    }

    pub fn downloads_folder(&self) -> PathBuf {
        self.data_folder.join(DOWNLOADS)
    }

    /// Puts a text where an editor can open it. Such files can be deleted at any time.
    pub fn generated_file(&self, name: &Path, text: &str) -> Result<PathBuf> {
        let path = self.data_folder.join("generated").join(name);
        if !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            postil_files::write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(path)
    }
}

/// Postil writes all through it, so nothing in it may be a link.
fn own_data_folder(root: &Path, named: &Path) -> Result<PathBuf> {
    let folder = inside(root, named)?;
    match postil_files::first_link_under(&folder) {
        Some(link) => Err(FileError::new(link, "a project's data folder may hold no links")),
        None => Ok(folder),
    }
}

pub fn users_data_folder() -> PathBuf {
    let chosen = std::env::var_os("POSTIL_HOME").and_then(|home| std::path::absolute(home).ok());
    let usual = || etcetera::choose_base_strategy().ok().map(|folders| folders.data_dir().join("postil"));
    chosen.or_else(usual).unwrap_or_else(|| ".postil".into())
}

/// A path that a project names, which may be a stranger's: neither `..` nor a link leads it out of the project.
pub(crate) fn inside(root: &Path, named: &Path) -> Result<PathBuf> {
    let path = root.join(named);
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(root);
    let mut to_be_made = path.components().skip(existing.components().count());
    let is_plain = to_be_made.all(|part| matches!(part, Component::Normal(_)));
    if is_plain && existing.canonicalize().at(existing)?.starts_with(root.canonicalize().at(root)?) {
        return Ok(path);
    }
    Err(FileError::new(root.join(SETTINGS_FILE), format!("{} is outside the project", named.display())))
}
