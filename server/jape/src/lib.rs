//! GATE's rule language, JAPE, and its gazetteers.
//!
//! A grammar goes from text to [`syntax`], is compiled into one automaton for each phase, and runs on a [`Document`].

mod compile;
mod document;
pub mod formats;
mod gazetteer;
mod grammar;
mod java_regex;
mod problem;
mod prose;
mod run;
mod sources;
pub mod symbol;
pub mod syntax;
mod value;

pub use document::{Annotation, Document, Id};
pub use gazetteer::{Gazetteer, GazetteerOptions};
pub use grammar::{Grammar, Rule};
pub use problem::{Problem, Severity, SourceFile};
pub use run::{Firing, Stopped};
pub use sources::{Disk, Loader, Sources};
pub use symbol::Symbol;
pub use value::{Foreign, Value};
