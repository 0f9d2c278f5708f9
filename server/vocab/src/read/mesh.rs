//! NLM's descriptor and supplementary XML. Only direct children are read, since their names recur deeper down.

use std::io::{self, BufRead, Read};
use std::path::Path;

use postil_files::{FileError, Result};
use serde::Deserialize;

use crate::Record;

/// An element whose children are all of one kind.
#[derive(Deserialize)]
struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    items: Vec<T>,
}

fn items<T>(list: Option<List<T>>) -> Vec<T> {
    list.map_or(Vec::new(), |list| list.items)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct MeshRecord {
    #[serde(rename = "DescriptorUI", alias = "SupplementalRecordUI")]
    id: String,
    #[serde(rename = "DescriptorName", alias = "SupplementalRecordName")]
    name: Named,
    note: Option<String>,
    tree_number_list: Option<List<String>>,
    heading_mapped_to_list: Option<List<Mapping>>,
    concept_list: Option<List<MeshConcept>>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(rename = "String")]
    text: String,
}

#[derive(Deserialize)]
struct Mapping {
    #[serde(rename = "DescriptorReferredTo")]
    descriptor: Reference,
}

#[derive(Deserialize)]
struct Reference {
    #[serde(rename = "DescriptorUI")]
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct MeshConcept {
    #[serde(rename = "@PreferredConceptYN", default)]
    preferred: String,
    registry_number: Option<String>,
    registry_number_list: Option<List<String>>,
    scope_note: Option<String>,
    term_list: Option<List<Named>>,
}

/// Knows which line the parser has come to.
struct Counting<R> {
    reader: R,
    line: usize,
}

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl<R: BufRead> BufRead for Counting<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        let passed = self.reader.fill_buf().unwrap_or_default().iter().take(amount);
        self.line += passed.filter(|&&byte| byte == b'\n').count();
        self.reader.consume(amount);
    }
}

pub(super) fn read(reader: impl BufRead, path: &Path) -> Result<Vec<Record>> {
    let mut reader = Counting { reader, line: 1 };
    let set = quick_xml::de::from_reader::<_, List<MeshRecord>>(&mut reader);
    let set =
        set.map_err(|error| FileError::new(path, format!("this is not whole MeSH XML: {error}")).on_line(reader.line))?;
    Ok(set.items.into_iter().map(record).collect())
}

fn record(mesh: MeshRecord) -> Record {
    let prefixed = |id: &str| format!("MESH:{}", id.trim().trim_start_matches('*'));
    let mut record = Record::new(prefixed(&mesh.id), mesh.name.text.trim());
    record.trees = items(mesh.tree_number_list).iter().map(|tree| tree.trim().to_owned()).collect();
    record.parents =
        items(mesh.heading_mapped_to_list).iter().map(|mapping| prefixed(&mapping.descriptor.id)).collect();
    let mut note = mesh.note;
    for concept in items(mesh.concept_list) {
        if concept.preferred == "Y" {
            note = concept.scope_note.or(note);
            let mut numbers = items(concept.registry_number_list).into_iter().chain(concept.registry_number);
            record.taxon = numbers.find_map(|number| number.trim().strip_prefix("txid")?.parse().ok());
        }
        record.terms.extend(items(concept.term_list).iter().map(|term| term.text.trim().to_owned()));
    }
    record.terms.retain(|term| *term != record.name);
    record.scope_note = note.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    record
}
