//! PubMed format, also called MEDLINE format or .nbib.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};

use super::{CUT_SHORT, Entry, Sink, Tagged, fields};
use crate::{Author, Heading, Record};

/// The tag and value of a line such as `TI  - A title`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let (tag, value) = line.trim_start_matches('\u{feff}').split_once(['-', '–', '—'])?;
    let name = tag.trim_end();
    let is_tag = (2..=4).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
    (is_tag && tag.chars().count() <= 5 && value.chars().next().is_none_or(char::is_whitespace))
        .then(|| (name, value.trim()))
}

pub(super) fn read(lines: Lines<impl BufRead>, path: &Path, sink: Sink) -> Result<()> {
    let mut open: Option<Tagged> = None;
    let (mut after_gap, mut saw_closing_tag) = (false, false);
    let mut emit = |tagged: &Tagged| {
        let record = record(tagged).map_err(|message| FileError::new(path, message).on_line(tagged.first_line))?;
        sink(Entry::Record(record))
    };
    for line in lines {
        let (number, line) = line?;
        let found = field(&line);
        if found.is_some_and(|(tag, _)| tag == "PMID") {
            open.replace(Tagged::starting_on(number)).as_ref().map(&mut emit).transpose()?;
        }
        match (found, &mut open) {
            (Some(("TI", _)), Some(tagged)) if tagged.all("TI").next().is_some() => {
                return Err(FileError::new(path, "this record has no PMID line").on_line(number));
            }
            (Some((tag, value)), Some(tagged)) => {
                saw_closing_tag |= tag == "SO";
                tagged.push(Some(tag), ' ', value, path)?;
            }
            (Some(_), None) => return Err(FileError::new(path, "a record must start with its PMID").on_line(number)),
            // Unindented text after an empty line is a note between records.
            (None, Some(tagged)) if !after_gap || line.starts_with(' ') => tagged.push(None, ' ', line.trim(), path)?,
            (None, _) => continue,
        }
        after_gap = line.is_empty();
    }
    let Some(last) = open else { return Ok(()) };
    // PubMed starts each record with OWN and ends an article's with SO.
    if saw_closing_tag && !last.first(&["OWN"]).is_empty() && last.first(&["SO", "BTI"]).is_empty() {
        return Err(FileError::new(path, CUT_SHORT).on_line(last.first_line));
    }
    emit(&last)
}

fn record(tagged: &Tagged) -> std::result::Result<Record, String> {
    let text = |tags| fields::tidy(tagged.first(tags));
    let author_tag = if tagged.first(&["FAU"]).is_empty() { "AU" } else { "FAU" };
    let author = |(tag, name): &(String, String)| match tag.as_str() {
        "CN" => Some(Author { family: name.clone(), given: String::new() }),
        tag => (tag == author_tag).then(|| fields::author(name)),
    };
    let mut record = Record {
        pmid: Some(fields::pmid(tagged.first(&["PMID"]))?),
        doi: tagged.all("AID").chain(tagged.all("LID")).find_map(|id| fields::doi(id.strip_suffix("[doi]")?)),
        title: text(&["TI", "BTI", "TT"]),
        sections: fields::sections(tagged.first(&["AB"])),
        authors: tagged.fields.iter().filter_map(author).collect(),
        journal: text(&["TA", "JT", "BTI"]),
        volume: text(&["VI"]),
        issue: text(&["IP"]),
        pages: text(&["PG"]),
        keywords: tagged.all("OT").map(|keyword| fields::tidy(keyword.trim_start_matches('*'))).collect(),
        headings: tagged.all("MH").map(fields::heading).collect(),
        substances: tagged.all("RN").filter_map(substance).collect(),
        retracted: tagged.all("RIN").next().is_some()
            || tagged.all("PT").any(|kind| kind.eq_ignore_ascii_case("Retracted Publication")),
        revised: tagged.first(&["LR"]).parse().ok(),
        ..Record::default()
    };
    record.issued_in(fields::year(tagged.first(&["DP"])));
    record.published_in(fields::year(tagged.first(&["DEP"])));
    Ok(record)
}

/// `EC 3.1.1.7 (Acetylcholinesterase)`. Diseases and protocols have a name alone.
fn substance(line: &str) -> Option<Heading> {
    let is_number = |start: &str| start.starts_with("EC ") || !start.contains(|c: char| c.is_lowercase() || c == ' ');
    let numbered = line.split_once(" (").filter(|(start, _)| is_number(start));
    let name = numbered.map_or(Some(line), |(_, name)| name.strip_suffix(')'))?;
    Some(Heading { name: fields::tidy(name), ..Heading::default() })
}
