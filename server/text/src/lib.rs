//! From a source file to prose: markup masking, tokens, sentences, tags and lemmas.
//!
//! Every span is in bytes, and a masked text has the same offsets as its source.

mod chunk;
pub mod filler;
mod layout;
mod lines;
mod mask;
mod offsets;
mod paragraph;
mod prose;
mod replace;
mod scan;
mod sentence;
mod span;
pub mod tagger;
mod token;
pub mod wordnet;

pub use chunk::{Chunk, ChunkKind, chunks};
pub use filler::visible;
pub use layout::starts_with_header;
pub use lines::LineIndex;
pub use mask::maths_command;
pub use offsets::{Offsets, Unit};
pub use paragraph::Paragraph;
pub use prose::{Markup, Prose};
pub use scan::{Gap, Run, RunKind, Runs, scan};
pub use sentence::Sentence;
pub use span::Span;
pub use tagger::Tag;
pub use token::{Token, TokenKind};
