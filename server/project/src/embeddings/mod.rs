//! Word vectors: the corpus that they are trained on, their files, and what lies near what.

mod corpus;
mod file;
mod vectors;

use std::path::PathBuf;

use postil_files::Result;

pub use corpus::Corpus;
pub use file::{Layout, MAX_DIMENSIONS, write};
pub use vectors::{Table, Vectors, concepts_by_token};

use crate::Project;

pub(crate) const VECTORS: &str = "vectors.bin";

impl Project {
    /// The project's own `vectors.bin` if it has one, and otherwise the data folder's, which may not exist.
    pub fn vectors_path(&self) -> PathBuf {
        let own = self.root().map(|root| root.join(VECTORS)).filter(|own| own.is_file());
        own.unwrap_or_else(|| self.data_folder().join(VECTORS))
    }

    /// Reads no more than the file's first line.
    pub fn vectors(&self) -> Result<Option<Vectors>> {
        Some(self.vectors_path()).filter(|path| path.is_file()).map(Vectors::open).transpose()
    }
}
