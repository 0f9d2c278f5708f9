//! Readers for the files that PubMed and reference managers write. A file's content tells its format.

mod abstract_text;
mod fields;
mod json_lines;
mod pubmed;
mod ris;
mod table;
mod xml;
mod xml_record;

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use postil_files::{AtPath, FileError, Lines, Result};

pub(crate) use fields::doi;

use crate::{Format, Record};

/// How much of a file's start is searched for signs of its format.
const HEAD_BYTES: u64 = 64 << 10;
/// The most text that one record may have.
const MAX_RECORD_BYTES: usize = 32 << 20;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a record")]
pub(crate) enum Entry {
    Record(Record),
    Deletion { pmid: u32, version: Option<u16> },
}

/// Takes a file's entries in order. Its error stops the reading.
type Sink<'a> = &'a mut dyn FnMut(Entry) -> Result<()>;

pub(crate) fn read(bytes: impl Read + Send, path: &Path, sink: Sink) -> Result<Format> {
    let mut text = BufReader::new(Explained(postil_files::decode(bytes).at(path)?));
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).at(path)?;
    let start = String::from_utf8_lossy(&head).into_owned();
    let format = recognise(&start).at(path)?;
    let text = Cursor::new(head).chain(text);
    let sink: Sink = &mut |mut entry| {
        if let Entry::Record(record) = &mut entry {
            record.format = format;
            // This is how publishers retitle a paper, and all that most exports say of it.
            record.retracted |= ["RETRACTED:", "RETRACTED ARTICLE:"].iter().any(|mark| record.title.starts_with(mark));
        }
        sink(entry)
    };
    match format {
        Format::Xml => xml::read(text, path, sink),
        Format::Pubmed => pubmed::read(Lines::new(text, path), path, sink),
        Format::Ris => ris::read(Lines::new(text, path), path, sink),
        Format::Csv => table::read(text, &start, path, sink),
        Format::AbstractText => abstract_text::read(Lines::new(text, path), path, sink),
        Format::JsonLines => json_lines::read(Lines::new(text, path), path, sink),
    }?;
    Ok(format)
}

fn recognise(start: &str) -> std::result::Result<Format, &'static str> {
    let tagged = |line| {
        let is_ris = ris::field(line).is_some_and(|(tag, _)| tag == "TY");
        let is_pubmed = pubmed::field(line).is_some_and(|(tag, _)| tag == "PMID");
        is_ris.then_some(Format::Ris).or(is_pubmed.then_some(Format::Pubmed))
    };
    match start.trim_start().chars().next() {
        None => Err("the file is empty"),
        Some('<') => Ok(Format::Xml),
        Some('{') => Ok(Format::JsonLines),
        _ if start.starts_with("PK\x03\x04") => {
            Err("this is a zip archive or a workbook; unpack it, or save it as CSV")
        }
        _ if start.contains('\0') => Err("this is not a text file"),
        _ if start.contains('\r') && !start.contains('\n') => Err("its lines end in CR alone; save it with LF or CRLF"),
        _ => (start.lines().find_map(tagged))
            .or_else(|| table::find_header(start).map(|_| Format::Csv))
            .or_else(|| abstract_text::is_start(start).then_some(Format::AbstractText))
            .ok_or(
                "this is not PubMed XML, PubMed format, RIS, CSV with a Title column, \
                 PubMed's \"Abstract (text)\" or JSON Lines",
            ),
    }
}

/// Says in plain words that a gzip stream ends early.
struct Explained<R>(R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_cut = |error: &io::Error| error.kind() == io::ErrorKind::UnexpectedEof;
        self.0.read(buffer).map_err(|error| if is_cut(&error) { io::Error::other(CUT_SHORT) } else { error })
    }
}

const CUT_SHORT: &str = "the file is cut short; download or export it again";

fn too_long(path: &Path, line: usize) -> FileError {
    FileError::new(path, format!("this record is longer than the limit of {} MB", MAX_RECORD_BYTES >> 20)).on_line(line)
}

/// The lines of one record, as values under tags.
#[derive(Default)]
struct Tagged {
    first_line: usize,
    bytes: usize,
    fields: Vec<(String, String)>,
}

impl Tagged {
    fn starting_on(first_line: usize) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// Starts a field, or with no tag carries the last one on after `joint`.
    fn push(&mut self, tag: Option<&str>, joint: char, value: &str, path: &Path) -> Result<()> {
        self.bytes += value.len() + size_of::<(String, String)>();
        match (tag, self.fields.last_mut()) {
            _ if self.bytes > MAX_RECORD_BYTES => return Err(too_long(path, self.first_line)),
            (Some(tag), _) => self.fields.push((tag.to_owned(), value.to_owned())),
            (None, Some((_, before))) if !value.is_empty() => {
                before.extend((!before.is_empty()).then_some(joint));
                before.push_str(value);
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn all(&self, tag: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(other, value)| other == tag && !value.is_empty()).map(|(_, value)| &**value)
    }

    /// The value of the first of these tags that has one.
    fn first(&self, tags: &[&str]) -> &str {
        tags.iter().find_map(|tag| self.all(tag).next()).unwrap_or_default()
    }
}
