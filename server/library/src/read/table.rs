//! PubMed's CSV export, also after a spreadsheet has saved it, and Postil's own.

use std::io::Read;
use std::path::Path;

use csv::{ErrorKind, ReaderBuilder, StringRecord};
use postil_files::{AtPath, FileError, Result};

use super::{Entry, MAX_RECORD_BYTES, Sink, fields, too_long};
use crate::Record;

const MAX_LINES_ABOVE_HEADER: usize = 10;

/// The header's line, counted from zero, and the separator.
pub(super) fn find_header(start: &str) -> Option<(usize, u8)> {
    start.lines().take(MAX_LINES_ABOVE_HEADER + 1).enumerate().find_map(|(number, line)| {
        let is_header = |&separator: &u8| {
            let names: Vec<_> = line.split(char::from(separator)).map(column_name).collect();
            names.len() > 1 && names.iter().any(|name| name == "title")
        };
        b",;\t|".iter().copied().find(is_header).map(|separator| (number, separator))
    })
}

fn column_name(cell: &str) -> String {
    crate::words::run_together(cell)
}

pub(super) fn read(mut text: impl Read, start: &str, path: &Path, sink: Sink) -> Result<()> {
    let (above, separator) = find_header(start).unwrap_or((0, b','));
    let skipped: usize = start.split_inclusive('\n').take(above).map(str::len).sum();
    text.read_exact(&mut vec![0; skipped]).at(path)?;
    let mut rows =
        ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.take(MAX_RECORD_BYTES as u64));
    let line = |position: Option<&csv::Position>| above + position.map_or(1, |position| position.line() as usize);
    let describe = |error: csv::Error| match error.kind() {
        ErrorKind::Io(error) => FileError::new(path, error),
        _ => FileError::new(path, "this is not UTF-8 text; save the file as CSV UTF-8").on_line(line(error.position())),
    };
    let mut names: Vec<_> = rows.headers().map_err(describe)?.iter().map(column_name).collect();
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    let mut row = StringRecord::new();
    while rows.read_record(&mut row).map_err(describe)? {
        if rows.get_ref().limit() == 0 {
            return Err(too_long(path, line(row.position())));
        }
        rows.get_mut().set_limit(MAX_RECORD_BYTES as u64);
        let is_header = row.iter().zip(&names).all(|(cell, name)| column_name(cell) == *name);
        if !is_header && row.iter().any(|cell| !cell.trim().is_empty()) {
            let record = record(&names, &row).map_err(|why| FileError::new(path, why).on_line(line(row.position())))?;
            sink(Entry::Record(record))?;
        }
    }
    Ok(())
}

fn record(names: &[String], row: &StringRecord) -> std::result::Result<Record, String> {
    if row.len() < names.len() || row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
        return Err(format!("this row has {} cells, but the header has {}", row.len(), names.len()));
    }
    let cell = |wanted: &[&str]| {
        let text = names.iter().position(|name| wanted.contains(&name.as_str())).map_or("", |at| row[at].trim());
        // An apostrophe keeps a spreadsheet from taking text for a formula.
        text.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(text)
    };
    let list = |wanted| cell(wanted).split(';').map(str::trim).filter(|item| !item.is_empty());
    let mut record = Record::default();
    fields::citation(cell(&["citation"]), &mut record);
    let pmid = cell(&["pmid", "pubmedid"]);
    record.pmid = (!pmid.is_empty()).then(|| fields::pmid(pmid.strip_suffix(".0").unwrap_or(pmid))).transpose()?;
    record.doi = fields::doi(cell(&["doi"])).or(record.doi);
    record.title = fields::tidy(cell(&["title"]));
    record.authors = fields::authors(cell(&["authors", "author"]));
    record.sections = fields::sections(cell(&["abstract", "abstractnote"]));
    record.keywords = list(&["keywords"]).map(fields::tidy).collect();
    record.headings = list(&["headings"]).map(fields::heading).collect();
    record.retracted = matches!(cell(&["retracted"]).to_lowercase().as_str(), "yes" | "true" | "1");
    record.issued_in(fields::year(cell(&["publicationyear", "year"])));
    if record.journal.is_empty() {
        record.journal = fields::tidy(cell(&["journalbook", "journal", "publicationtitle", "sourcetitle"]));
    }
    Ok(record)
}
