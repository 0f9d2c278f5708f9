//! PubMed's "Abstract (text)" export: paragraphs of citation, title, authors, notes, abstract and ids.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};

use super::{CUT_SHORT, Entry, Sink, Tagged, fields};
use crate::Record;

const PARAGRAPH: &str = "paragraph";
const NOTES: [&str; 8] =
    ["Author information:", "Collaborators:", "Copyright", "©", "(c) ", "Publisher:", "DOI: ", "PMCID: "];

/// A record starts with its number and a full stop.
fn after_number(line: &str) -> Option<&str> {
    let (number, rest) = line.split_once(". ")?;
    number.parse::<u32>().ok().map(|_| rest)
}

pub(super) fn is_start(start: &str) -> bool {
    start.lines().take(10).any(|line| after_number(line).is_some()) && start.contains("\nPMID: ")
}

pub(super) fn read(lines: Lines<impl BufRead>, path: &Path, sink: Sink) -> Result<()> {
    let mut open: Option<Tagged> = None;
    let mut after_gap = true;
    for line in lines {
        let (number, line) = line?;
        let line = line.trim_end();
        let pmid = line.strip_prefix("PMID: ").and_then(|rest| fields::pmid(rest.split(' ').next()?).ok());
        match (&mut open, pmid) {
            _ if line.is_empty() => {}
            (None, _) => {
                if let Some(citation) = after_number(line).filter(|_| after_gap) {
                    open.insert(Tagged::starting_on(number)).push(Some(PARAGRAPH), '\n', citation, path)?;
                }
            }
            (Some(tagged), Some(pmid)) => {
                sink(Entry::Record(Record { pmid: Some(pmid), ..record(tagged) }))?;
                open = None;
            }
            (Some(tagged), None) => tagged.push(after_gap.then_some(PARAGRAPH), '\n', line, path)?,
        }
        after_gap = line.is_empty();
    }
    open.map_or(Ok(()), |tagged| Err(FileError::new(path, CUT_SHORT).on_line(tagged.first_line)))
}

fn record(tagged: &Tagged) -> Record {
    let is_banner = |text: &str| text == "RETRACTED ARTICLE";
    let retracted = tagged.all(PARAGRAPH).any(|text| is_banner(text) || text.starts_with("Retraction in\n"));
    let mut record = Record { retracted, ..Record::default() };
    let mut paragraphs = tagged.all(PARAGRAPH).filter(|text| !is_banner(text) && !text.starts_with("[Article in "));
    let mut next = || fields::tidy(paragraphs.next().unwrap_or_default());
    fields::citation(&next(), &mut record);
    record.title = next();
    let mut paragraphs = paragraphs.filter(|text| !is_note(text)).peekable();
    if let Some(authors) = paragraphs.next_if(|text| is_author_list(text)) {
        record.authors = fields::authors(&without_affiliations(authors));
    }
    record.sections = fields::sections(&paragraphs.collect::<Vec<_>>().join(" "));
    record.doi = tagged.all(PARAGRAPH).find_map(|text| fields::doi(text.strip_prefix("DOI: ")?)).or(record.doi);
    record
}

/// Links to other papers, such as "Comment in", are followed by indented citations.
fn is_note(paragraph: &str) -> bool {
    let is_link = paragraph.split_once("\n    ").is_some_and(|(heading, _)| heading.len() < 50);
    is_link || NOTES.iter().any(|start| paragraph.starts_with(start))
}

/// Names are mostly capitalised words, and prose is not.
fn is_author_list(paragraph: &str) -> bool {
    let capitalised = paragraph.split_whitespace().filter(|word| word.starts_with(char::is_uppercase)).count();
    paragraph == "[No authors listed]" || 2 * capitalised >= paragraph.split_whitespace().count()
}

/// `Griffin DK(1)(2), Larkin DM(#)(3).` has marks that point to addresses.
fn without_affiliations(authors: &str) -> String {
    let is_mark = |part: &&str| part.chars().all(|c| c.is_ascii_digit() || c == '#');
    fields::tidy(authors).split(['(', ')']).filter(|part| !is_mark(part)).collect()
}
