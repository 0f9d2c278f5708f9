//! Reading users' files, and writing Postil's own.

mod error;
mod image;
mod read;
mod write;

pub use error::{AtPath, FileError, Result};
pub use image::{Column, Format, Image, ImageWriter, Ragged, RaggedBuilder};
pub use read::{
    Lines, STDIN, Stamp, decode, files_under, first_link_under, has_extension, lines, open, read_text, stamp,
};
pub use write::write_atomically;
