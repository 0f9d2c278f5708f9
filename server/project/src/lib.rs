//! A project's settings and documents, and the one analysis that the editor and the command line share.

mod analyser;
mod analysis;
mod documents;
mod finding;
mod project;
mod settings;

pub use analyser::{Analyser, Fault};
pub use analysis::Analysis;
pub use documents::{Document, documents};
pub use finding::{Detail, Finding};
pub use project::Project;
pub use settings::{Kind, Purpose, SETTINGS_FILE, Settings, Severity};
