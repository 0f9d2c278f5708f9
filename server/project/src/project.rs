//! Finds the project that a folder belongs to, and where its data lives.

use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;
use postil_files::{AtPath, FileError, Result};

use crate::{SETTINGS_FILE, Settings};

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
            Some((root, data)) => inside(root, data)?,
            None => users_data_folder()?,
        };
        Ok(Self { root, settings, data_folder })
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
        self.data_folder.join("library")
    }
}

fn users_data_folder() -> Result<PathBuf> {
    if let Some(home) = std::env::var_os("POSTIL_HOME").filter(|home| !home.is_empty()) {
        return std::path::absolute(&home).at(Path::new(&home));
    }
    let folders = etcetera::choose_base_strategy().map_err(|_| "there is no home folder, so set this variable");
    Ok(folders.at(Path::new("POSTIL_HOME"))?.data_dir().join("postil"))
}

/// A path from a project's settings, which may be a stranger's: neither `..` nor a link leads it out of the project.
pub(crate) fn inside(root: &Path, relative: &Path) -> Result<PathBuf> {
    let path = root.join(relative);
    let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(root);
    if is_plain && existing.canonicalize().at(existing)?.starts_with(root.canonicalize().at(root)?) {
        return Ok(path);
    }
    Err(FileError::new(root.join(SETTINGS_FILE), format!("{} is outside the project", relative.display())))
}
