//! brat's standoff files: spans (`T`) and their links to a vocabulary (`N`).

use std::path::Path;

use postil_files::{FileError, Result, lines, read_text};
use postil_text::Span;

use crate::document::{Quoted, anchor, located};
use crate::{Annotation, Document};

pub(crate) fn read(path: &Path) -> Result<Document> {
    let text = read_text(&path.with_extension("txt"))?;
    let (mut names, mut quoted, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines(path)? {
        let (number, line) = line?;
        let wrong = |message| FileError::new(path, message).on_line(number);
        let mut cells = line.trim_start().splitn(3, '\t');
        let (name, fields) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        if name.starts_with('T') {
            let annotation = span(fields).ok_or_else(|| wrong("expected \"T1⇥Type start end⇥text\""))?;
            names.push(name.to_owned());
            quoted.push(Quoted { annotation, quote: cells.next().unwrap_or_default().to_owned(), line: Some(number) });
        } else if name.starts_with('N') {
            let [_, target, concept] = fields.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(wrong("expected \"N1⇥Reference T1 MESH:D008881\""));
            };
            links.push((target.to_owned(), concept.to_owned()));
        }
    }
    for (target, concept) in links {
        // A link may be an event's, which has no span of its own.
        if let Some(at) = names.iter().position(|name| *name == target) {
            quoted[at].annotation.concepts.push(concept);
        }
    }
    let annotations = anchor(&text, &quoted).map_err(|wrong| located(path, wrong))?;
    Ok(Document { id: path.file_stem().unwrap_or_default().to_string_lossy().into(), text, annotations })
}

/// `Protein 33 40;41 42`
fn span(fields: &str) -> Option<Annotation> {
    let (label, offsets) = fields.split_once(' ')?;
    let pieces = offsets.split(';').map(|piece| {
        let (start, end) = piece.trim().split_once(' ')?;
        Some(Span::new(start.parse().ok()?, end.parse().ok()?))
    });
    Some(Annotation { pieces: pieces.collect::<Option<_>>()?, label: label.to_owned(), concepts: Vec::new() })
}
