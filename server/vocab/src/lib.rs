//! Vocabularies, and finding their concepts in a text.

mod builder;
mod category;
mod concept;
mod context;
mod corrections;
mod derive;
mod gold;
mod layer;
mod learn;
mod lexicon;
mod overlay;
mod read;
mod recognise;
mod spelling;
mod store;
mod terms;
mod vocabulary;
mod weights;
mod words;

pub use builder::{Builder, Record, Source};
pub use category::Category;
pub use concept::{Concept, replacement};
pub use context::{Context, Experiencer, Negation, Temporality, context};
pub use corrections::{Corrections, Origin};
pub use gold::{Accuracy, Counts, Evaluation, GoldDocument, GoldMention, Mistake, prefixed};
pub use layer::Layer;
pub use learn::{Learned, cross_validate, learn};
pub use recognise::{Candidates, Mention, outermost};
pub use store::Store;
pub use vocabulary::{Parts, Vocabulary};
pub use weights::Weights;
