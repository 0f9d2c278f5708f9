//! Vocabularies, and finding their concepts in a text.

mod builder;
mod category;
mod concept;
mod layer;
mod recognise;
mod spelling;
mod terms;
mod vocabulary;
mod words;

pub use builder::{Builder, Record, Source};
pub use category::Category;
pub use concept::{Concept, replacement};
pub use layer::Layer;
pub use recognise::{Candidates, Mention};
pub use vocabulary::Vocabulary;
