//! A user's own CSV or TSV of ids and terms.

use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use postil_files::{FileError, Result};
use rustc_hash::FxHashMap;

use crate::Record;

/// How many rows of title may stand above the header.
const MAX_TITLE_ROWS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Id,
    Name,
    Synonyms,
    Category,
    Note,
    Ignored,
}

fn field(heading: &str) -> Field {
    let heading = heading.to_lowercase().replace(|character: char| !character.is_alphabetic(), "");
    match heading.as_str() {
        "id" | "identifier" | "code" | "conceptid" | "termid" | "classid" | "curie" => Field::Id,
        "name" | "conceptname" | "term" | "label" | "heading" | "preferredlabel" | "preferredterm"
        | "preferredname" => Field::Name,
        "synonym" | "synonyms" | "terms" | "alias" | "aliases" => Field::Synonyms,
        "category" => Field::Category,
        "definition" | "description" | "note" | "scopenote" => Field::Note,
        _ => Field::Ignored,
    }
}

/// Without a header, the first column is the id and the others are terms. Rows with one id make one concept.
pub(super) fn read(reader: impl Read, path: &Path, start: &str, prefix: &str) -> Result<Vec<Record>> {
    let lines_with = |&separator: &u8| start.lines().filter(|line| line.as_bytes().contains(&separator)).count();
    let header_has = |separator: u8| start.lines().any(|line| is_header(line.split(char::from(separator))));
    let separator = [b',', b';', b'\t'].into_iter().max_by_key(|s| (header_has(*s), lines_with(s))).unwrap_or(b',');
    let mut table = csv::ReaderBuilder::new();
    table.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let line_of = |position: Option<&csv::Position>| position.map_or(1, |position| position.line() as usize);
    let rows = table.from_reader(reader).into_records().collect::<csv::Result<Vec<StringRecord>>>();
    let rows = rows.map_err(|error| {
        FileError::new(path, "this is not UTF-8 text; save the file as CSV UTF-8").on_line(line_of(error.position()))
    })?;

    let header = rows.iter().take(MAX_TITLE_ROWS).position(|row| is_header(row.iter()));
    let has_digit = |row: &StringRecord| row.get(0).is_some_and(|id| id.contains(|c: char| c.is_ascii_digit()));
    if let (None, [first, second, ..]) = (header, &rows[..])
        && !has_digit(first)
        && has_digit(second)
    {
        let message = "this looks like a header, but not one that Postil knows; name the columns \"id\" and \"term\"";
        return Err(FileError::new(path, message).on_line(line_of(first.position())));
    }
    let fields: Vec<Field> = header.map_or(vec![Field::Id, Field::Name], |at| rows[at].iter().map(field).collect());
    let (mut records, mut places) = (Vec::new(), FxHashMap::default());
    for row in rows[header.map_or(0, |at| at + 1)..].iter().filter(|row| row.iter().any(|cell| !cell.is_empty())) {
        let wrong = |message: &str| FileError::new(path, message).on_line(line_of(row.position()));
        let mut record = Record::default();
        for (at, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            match fields.get(at).unwrap_or(&Field::Synonyms) {
                Field::Id if cell.contains(char::is_whitespace) => {
                    return Err(wrong("an id has no spaces; name the columns \"id\" and \"term\""));
                }
                Field::Id => record.id = if cell.contains(':') { cell.to_owned() } else { format!("{prefix}:{cell}") },
                Field::Name | Field::Synonyms if cell.contains('\n') => {
                    return Err(wrong("a term runs over lines; is a quote left open?"));
                }
                Field::Name => record.terms.insert(0, cell.to_owned()),
                Field::Synonyms => record.terms.extend(cell.split(['|', ';']).map(|term| term.trim().to_owned())),
                Field::Category => record.category = Some(cell.parse().map_err(|why: String| wrong(&why))?),
                Field::Note => record.scope_note = cell.to_owned(),
                Field::Ignored => {}
            }
        }
        if record.id.is_empty() || record.terms.is_empty() {
            return Err(wrong(
                "expected an id and a term; other formats are MeSH XML, OBO, gene_info, names.dmp and Cellosaurus",
            ));
        }
        let place = *places.entry(record.id.clone()).or_insert(records.len());
        if place == records.len() {
            super::push(&mut records, Record { name: record.terms.remove(0), ..record }, path)?;
        } else {
            records[place].terms.extend(record.terms);
        }
    }
    Ok(records)
}

fn is_header<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let fields: Vec<Field> = cells.map(field).collect();
    fields.contains(&Field::Id) && (fields.contains(&Field::Name) || fields.contains(&Field::Synonyms))
}
