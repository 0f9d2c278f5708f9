//! The library on disk.
//!
//! ```text
//! manifest          names the files below; replacing it is the one step that changes the library
//! lock              held by the writer
//! data/N.segment    records, their concepts, and what is derived from them; never changed
//! data/N.catalog    the ids and names behind the segments' concept numbers, and which rows are live
//! ```

mod catalog;
mod draft;
mod indexer;
mod manifest;
mod pairs;
mod row;
mod segment;
mod text;

pub(crate) use catalog::{Catalog, ConceptTable};
pub(crate) use draft::Draft;
pub(crate) use manifest::{AddedFile, Manifest};
pub(crate) use row::{Key, Row};
pub(crate) use segment::{BlockCache, Segment};
pub(crate) use text::Field;
