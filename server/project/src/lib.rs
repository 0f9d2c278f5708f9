//! A project's settings and documents, and the one analysis that the editor and the command line share.

mod documents;
mod project;
mod settings;

pub use documents::{Document, documents};
pub use project::Project;
pub use settings::{Kind, Purpose, SETTINGS_FILE, Settings, Severity};
