//! Where a user's and a project's vocabulary files live, and the one loader of them.

use std::path::{Path, PathBuf};

use postil_files::{AtPath, FileError, Result, files_under, read_text, write_atomically};

use crate::corrections::{self, Correction};
use crate::read::read;
use crate::{Builder, Category, Concept, Corrections, Layer, Learned, Origin, Source, Vocabulary, Weights};

const MESH: &str = "mesh.image";
const ADDED: &str = "added";
const TERMS: &str = "terms.txt";
const LEARNED_TERMS: &str = "learned.txt";
const LEARNED_WEIGHTS: &str = "learned.weights";

pub struct Store {
    user: PathBuf,
    root: Option<PathBuf>,
}

impl Store {
    /// The folder in a project's root that holds its terms, and what it has learned.
    pub const FOLDER: &str = "vocabulary";

    pub fn new(data_folder: &Path, project_root: Option<&Path>) -> Self {
        Self { user: data_folder.join("vocabularies"), root: project_root.map(Path::to_owned) }
    }

    /// The user's, and then the project's. The vocabulary in force changes only when a file in these does.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        [self.user.clone()].into_iter().chain(self.root.as_ref().map(|root| root.join(Self::FOLDER)))
    }

    /// The vocabulary in force.
    pub fn load(&self, builtin: Vocabulary) -> Result<Vocabulary> {
        self.load_without(builtin, None)
    }

    /// What is to be learned from: the vocabulary in force, without the lesson that the next one will replace.
    pub fn before_learning(&self, builtin: Vocabulary) -> Result<Vocabulary> {
        self.load_without(builtin, Some(self.own_folder()?))
    }

    fn load_without(&self, builtin: Vocabulary, lesson_in: Option<PathBuf>) -> Result<Vocabulary> {
        if !self.folders().any(|folder| folder.exists()) {
            return Ok(builtin);
        }
        let mut parts = builtin.parts().clone();
        let existing = |folder: &Path, name| Some(folder.join(name)).filter(|path| path.exists());
        if let Some(path) = existing(&self.user, MESH) {
            parts.mesh = Layer::open(&path)?;
        }
        let is_image = |path: &Path| path.extension().is_some_and(|extension| extension == "image");
        for path in existing(&self.user, ADDED).iter().flat_map(|folder| files_under(folder, is_image)) {
            parts.added.push(Layer::open(&path?)?);
        }
        for folder in self.folders() {
            if let Some(path) = existing(&folder, LEARNED_TERMS).filter(|_| lesson_in.as_ref() != Some(&folder)) {
                let weights = Weights::open(&folder.join(LEARNED_WEIGHTS))?;
                parts = parts.with(Learned { corrections: Corrections::read(Origin::Learned, &path)?, weights });
            }
            if let Some(path) = existing(&folder, TERMS) {
                parts.corrections.push(Corrections::read(Origin::Project, &path)?);
            }
        }
        Ok(Vocabulary::new(parts))
    }

    /// Replaces the built-in MeSH for this user, from NLM's descriptor XML and then its supplementary XML.
    pub fn replace_mesh(&self, year: u16, files: &[PathBuf]) -> Result<Layer> {
        build(Source::mesh(year), files, "MESH", None, &self.user.join(MESH))
    }

    /// Adds a vocabulary, or replaces the one of that name. `category` is for all of its concepts.
    pub fn add(&self, name: &str, files: &[PathBuf], category: Option<Category>) -> Result<Layer> {
        build(Source { name: name.to_owned(), credit: String::new() }, files, name, category, &self.added(name)?)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.added(name)?;
        std::fs::remove_file(&path).at(&path)
    }

    fn added(&self, name: &str) -> Result<PathBuf> {
        let is_plain =
            !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || "-_".contains(character));
        let path = is_plain.then(|| self.user.join(ADDED).join(format!("{name}.image")));
        path.ok_or_else(|| FileError::new(name, "a vocabulary's name has only letters, digits, - and _"))
    }

    /// The project's folder, or with no project the user's. A stranger's link doesn't lead it out of the project.
    fn own_folder(&self) -> Result<PathBuf> {
        let Some(folder) = self.root.as_ref().map(|root| root.join(Self::FOLDER)) else { return Ok(self.user.clone()) };
        if folder.is_symlink() {
            Err(FileError::new(folder, "this is a link, which Postil won't write through"))
        } else {
            Ok(folder)
        }
    }

    /// Returns the folder.
    pub fn save_learned(&self, learned: &Learned) -> Result<PathBuf> {
        let folder = self.own_folder()?;
        write_atomically(&folder.join(LEARNED_WEIGHTS), |out| learned.weights.write(out))?;
        write_atomically(&folder.join(LEARNED_TERMS), |out| out.write_all(learned.corrections.text().as_bytes()))?;
        Ok(folder)
    }

    /// "Add as a synonym". It takes effect at the next [`load`](Self::load). Returns the file.
    pub fn add_synonym(&self, term: &str, concept: Concept) -> Result<PathBuf> {
        self.append(term, Correction::Synonym { terms: term, concepts: &concept.reference() })
    }

    /// "Not this concept". It takes effect at the next [`load`](Self::load). Returns the file.
    pub fn reject(&self, term: &str, concept: Concept) -> Result<PathBuf> {
        self.append(term, Correction::Not { terms: term, concepts: &concept.reference() })
    }

    fn append(&self, term: &str, correction: Correction) -> Result<PathBuf> {
        let path = self.own_folder()?.join(TERMS);
        if !term.contains(char::is_alphabetic) {
            return Err(FileError::new(path, "a term needs a letter"));
        }
        let old = if path.exists() { read_text(&path)? } else { corrections::FORMAT.heading() };
        write_atomically(&path, |out| writeln!(out, "{}\n{correction}", old.trim_end()))?;
        Ok(path)
    }
}

fn build(source: Source, files: &[PathBuf], prefix: &str, category: Option<Category>, image: &Path) -> Result<Layer> {
    let mut builder = Builder::new(source);
    for file in files {
        for mut record in read(file, prefix)? {
            record.category = category.or(record.category);
            builder.add(record);
        }
    }
    write_atomically(image, |out| builder.write(out))?;
    Layer::open(image)
}
