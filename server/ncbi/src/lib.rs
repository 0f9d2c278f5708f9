//! NCBI's E-utilities and NLM's file servers. This is the only HTTP code, and only the command line uses it.

mod download;
mod eutils;
mod http;
mod listing;
mod pace;
mod search;

pub use download::Downloader;
pub use eutils::{Eutils, Fetched};
pub use listing::RemoteFile;
pub use search::Found;

pub const EUTILS_URL: &str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils";
pub const PUBMED_URL: &str = "https://ftp.ncbi.nlm.nih.gov/pubmed";
pub const MESH_URL: &str = "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh";

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Asking again may help, after the wait that the server named, if any.
    #[error("{0}")]
    Passing(String, Option<std::time::Duration>),
    #[error("{0}")]
    Lasting(String),
    #[error("{0} is not on the server")]
    Missing(String),
}

impl Error {
    fn passing(message: impl ToString) -> Self {
        Self::Passing(message.to_string(), None)
    }

    fn local(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::Lasting(format!("{}: {error}", path.display()))
    }
}
