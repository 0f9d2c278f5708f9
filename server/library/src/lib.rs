//! The local literature: readers for PubMed's files, a store of immutable segments, and queries over it.
//!
//! [`Writer`] adds files. [`Library`] is a snapshot for reading, and a [`Selection`] is a set of its papers.

mod import;
mod library;
mod paper;
mod query;
mod read;
mod record;
mod selection;
mod store;
mod words;

pub use import::{AddError, Added, Import, Input, Writer};
pub use library::{Concept, Library, Stats};
pub use paper::{Link, Paper};
pub use query::{Hits, Query, QueryError};
pub use record::{Author, Format, Heading, Record, Section};
pub use selection::Selection;
pub use words::words;
