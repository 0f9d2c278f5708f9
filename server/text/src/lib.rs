//! From a source file to prose: markup masking, tokens, sentences, tags and lemmas.
//!
//! Every span is in bytes, and a masked text has the same offsets as its source.

pub mod filler;
mod scan;
mod span;

pub use filler::visible;
pub use scan::{Gap, Run, RunKind, Runs, scan};
pub use span::Span;
