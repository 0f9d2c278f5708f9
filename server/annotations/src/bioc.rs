//! BioC as XML and as JSON, with PubTator3's dialect. Both are read into one tree.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Result};
use postil_text::Span;
use serde::Deserialize;
use serde_json::Value;

use crate::document::{Quoted, anchor, concept_ids, located};
use crate::{Annotation, Document};

/// Where producers put an annotation's concept, in lower case.
const CONCEPT_KEYS: [&str; 7] = ["identifier", "mesh", "cui", "concept_id", "conceptid", "ncbi gene", "omim"];
const MAX_GAP: usize = 1 << 20;

#[derive(Deserialize)]
struct Collection {
    #[serde(alias = "document", alias = "PubTator3")]
    documents: Vec<BiocDocument>,
}

#[derive(Deserialize)]
struct BiocDocument {
    #[serde(default)]
    id: String,
    #[serde(default, alias = "passage")]
    passages: Vec<Passage>,
    #[serde(default, alias = "annotation")]
    annotations: Vec<BiocAnnotation>,
}

#[derive(Deserialize)]
struct Passage {
    offset: usize,
    text: Option<String>,
    #[serde(default, alias = "sentence")]
    sentences: Vec<Sentence>,
    #[serde(default, alias = "annotation")]
    annotations: Vec<BiocAnnotation>,
}

#[derive(Deserialize)]
struct Sentence {
    offset: usize,
    text: Option<String>,
    #[serde(default, alias = "annotation")]
    annotations: Vec<BiocAnnotation>,
}

#[derive(Deserialize)]
struct BiocAnnotation {
    #[serde(default)]
    infons: BTreeMap<String, Value>,
    #[serde(default)]
    infon: Vec<Infon>,
    #[serde(default, alias = "location")]
    locations: Vec<Location>,
    #[serde(default)]
    text: String,
}

#[derive(Deserialize)]
struct Infon {
    #[serde(rename = "@key")]
    key: String,
    #[serde(default, rename = "$text")]
    value: String,
}

#[derive(Deserialize)]
struct Location {
    #[serde(alias = "@offset")]
    offset: usize,
    #[serde(alias = "@length")]
    length: usize,
}

pub(crate) fn read_xml(reader: impl BufRead, path: &Path) -> Result<Vec<Document>> {
    let mut parser = quick_xml::de::Deserializer::from_reader(reader);
    let collection = Collection::deserialize(&mut parser).map_err(|error| {
        FileError::new(
            path,
            format!("this is not BioC XML: {error}, near byte {}", parser.get_ref().get_ref().buffer_position()),
        )
    });
    documents(collection?, path)
}

pub(crate) fn read_json(reader: impl BufRead, path: &Path) -> Result<Vec<Document>> {
    let wrong = |error: serde_json::Error| {
        FileError::new(path, format!("this is not BioC JSON: {error}")).on_line(error.line())
    };
    documents(serde_json::from_reader(reader).map_err(wrong)?, path)
}

fn documents(collection: Collection, path: &Path) -> Result<Vec<Document>> {
    let read = |bioc: BiocDocument| {
        let id = bioc.id.clone();
        document(bioc).map_err(|message| located(path, (None, format!("in document {id}, {message}"))))
    };
    collection.documents.into_iter().map(read).collect()
}

fn document(bioc: BiocDocument) -> std::result::Result<Document, String> {
    let (mut parts, mut annotations) = (Vec::new(), bioc.annotations);
    for passage in bioc.passages {
        parts.extend(passage.text.filter(|text| !text.is_empty()).map(|text| (passage.offset, text)));
        annotations.extend(passage.annotations);
        for sentence in passage.sentences {
            parts.extend(sentence.text.map(|text| (sentence.offset, text)));
            annotations.extend(sentence.annotations);
        }
    }
    parts.sort();
    let quoted: Vec<Quoted> = annotations.into_iter().filter(|one| !one.locations.is_empty()).map(quoted).collect();

    // Each part is anchored alone, since the gaps between parts are in the same unknown unit.
    let (mut document, mut length) = (Document { id: bioc.id, ..Document::default() }, 0);
    let mut rest = quoted;
    for (at, (offset, text)) in parts.iter().enumerate() {
        let gap = offset.saturating_sub(length).min(MAX_GAP);
        document.text.extend(std::iter::repeat_n(' ', gap));
        let next = parts.get(at + 1).map_or(usize::MAX, |(offset, _)| *offset);
        let mut own: Vec<_> =
            rest.extract_if(.., |one| (*offset..next).contains(&one.annotation.span().start)).collect();
        for piece in own.iter_mut().flat_map(|one| &mut one.annotation.pieces) {
            *piece = Span::new(piece.start - offset, piece.end - offset);
        }
        for mut annotation in
            anchor(text, &own).map_err(|(_, message)| format!("in the passage at {offset}, {message}"))?
        {
            annotation.pieces.iter_mut().for_each(|piece| *piece = piece.shifted(document.text.len()));
            document.annotations.push(annotation);
        }
        document.text.push_str(text);
        length = offset.saturating_add(text.chars().count());
    }
    if rest.is_empty() { Ok(document) } else { Err("an annotation lies outside every passage".into()) }
}

fn quoted(bioc: BiocAnnotation) -> Quoted {
    let from_json = bioc.infons.into_iter().filter_map(|(key, value)| match value {
        Value::String(value) => Some((key, value)),
        Value::Number(number) => Some((key, number.to_string())),
        _ => None,
    });
    let mut annotation = Annotation::default();
    for (key, value) in from_json.chain(bioc.infon.into_iter().map(|infon| (infon.key, infon.value))) {
        match key.to_lowercase().as_str() {
            "type" => annotation.label = value,
            key if CONCEPT_KEYS.contains(&key) => annotation.concepts.extend(concept_ids(&value)),
            _ => {}
        }
    }
    annotation.pieces =
        bioc.locations.iter().map(|at| Span::new(at.offset, at.offset.saturating_add(at.length))).collect();
    Quoted { annotation, quote: bioc.text, line: None }
}
