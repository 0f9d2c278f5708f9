//! People's labels on texts, and the formats that they travel in.

mod bioc;
mod brat;
mod document;
mod pubtator;

use std::io::{Cursor, Read};
use std::iter::once;
use std::path::Path;

use postil_files::{AtPath, FileError, Lines, Result, files_under};

pub use document::{Annotation, Document};

pub type Documents = Box<dyn Iterator<Item = Result<Document>> + Send>;

/// Reads a PubTator or BioC file, whatever it is called, a brat `.ann` file, or a folder of brat files.
/// PubTator is streamed, and goes on after a document that is wrong.
pub fn read(path: &Path) -> Documents {
    let is_brat = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ann"));
    let files = files_under(path, is_brat);
    if files.is_empty() {
        return Box::new(once(Err(FileError::new(path, "this folder has no brat .ann files"))));
    }
    Box::new(files.into_iter().flat_map(move |file| {
        let documents =
            file.and_then(|file| if is_brat(&file) { Ok(all(vec![brat::read(&file)?])) } else { by_content(&file) });
        documents.unwrap_or_else(|error| Box::new(once(Err(error))))
    }))
}

fn all(documents: Vec<Document>) -> Documents {
    Box::new(documents.into_iter().map(Ok))
}

fn by_content(path: &Path) -> Result<Documents> {
    let mut reader = postil_files::open(path)?;
    let mut head = Vec::new();
    reader.by_ref().take(1024).read_to_end(&mut head).at(path)?;
    let first = head.trim_ascii_start().first().copied();
    let reader = Cursor::new(head).chain(reader);
    match first {
        Some(b'<') => bioc::read_xml(reader, path).map(all),
        Some(b'{') => bioc::read_json(reader, path).map(all),
        _ => Ok(Box::new(pubtator::Reader::new(Lines::new(reader, path), path))),
    }
}
