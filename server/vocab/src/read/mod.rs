//! Readers of the files that vocabularies come in.

mod mesh;
mod obo;
mod registries;
mod table;

use std::io::Read;
use std::path::Path;

use postil_files::{AtPath, FileError, Lines, Result};

use crate::Record;

const HEAD_BYTES: u64 = 64 << 10;
const MAX_CONCEPTS: usize = 5_000_000;

/// Tells the format by the file's first bytes. A table's ids that have no prefix get this one.
pub(crate) fn read(path: &Path, prefix: &str) -> Result<Vec<Record>> {
    let mut reader = postil_files::open(path)?;
    let mut head = Vec::new();
    reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head).at(path)?;
    let (start, reader) = (String::from_utf8_lossy(&head), head.as_slice().chain(reader));
    let has_line = |beginning: &str| start.lines().any(|line| line.trim_start().starts_with(beginning));
    let records = if start.trim_start().starts_with('<') {
        mesh::read(reader, path)?
    } else if has_line("format-version:") || has_line("[Term]") {
        obo::read(Lines::new(reader, path), path)?
    } else if has_line("#tax_id") || has_line("#Format: tax_id") {
        registries::genes(Lines::new(reader, path), path)?
    } else if start.lines().take(3).any(|line| line.contains("\t|\t")) {
        registries::taxa(Lines::new(reader, path), path)?
    } else if has_line("AC   CVCL_") {
        registries::cell_lines(Lines::new(reader, path), path)?
    } else {
        table::read(reader, path, &start, prefix)?
    };
    if records.is_empty() {
        return Err(FileError::new(path, "there are no concepts in this file"));
    }
    Ok(records)
}

fn push(records: &mut Vec<Record>, record: Record, path: &Path) -> Result<()> {
    if records.len() == MAX_CONCEPTS {
        return Err(FileError::new(
            path,
            format!("there are more than {MAX_CONCEPTS} concepts; add a part of the file"),
        ));
    }
    records.push(record);
    Ok(())
}
