//! A project's settings and documents, and the one analysis that the editor and the command line share.

mod analyser;
mod analysis;
mod citations;
pub mod describe;
mod documents;
pub mod embeddings;
mod finding;
mod hints;
mod mentions;
pub mod prepare;
mod project;
mod replace;
mod settings;

pub use analyser::{Analyser, Fault, Faults};
pub use analysis::{Analysis, Input};
pub use citations::{Citation, Insertion, NewEntry, add_entry};
pub use documents::{Document, documents};
pub use finding::{Detail, Finding};
pub use hints::{Hints, Lead, Patience, Step};
pub use project::{Project, users_data_folder};
pub use replace::Form;
pub use settings::{Kind, Purpose, SETTINGS_FILE, Settings, Severity};
