//! RIS, as Ovid, Zotero and EndNote write it.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};

use super::{CUT_SHORT, Entry, Sink, Tagged, fields};
use crate::Record;

/// What comes before a PMID in a link or a note.
const PMID_SIGNS: [&str; 4] = ["pubmed.ncbi.nlm.nih.gov/", "ncbi.nlm.nih.gov/pubmed/", "PMID: ", "PMID:"];

/// The tag and value of a line such as `TI  - A title`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    super::pubmed::field(line).filter(|(tag, _)| tag.len() == 2 && !line.trim_start().starts_with(&format!("{tag}-")))
}

pub(super) fn read(lines: Lines<impl BufRead>, path: &Path, sink: Sink) -> Result<()> {
    let mut open: Option<Tagged> = None;
    for line in lines {
        let (number, line) = line?;
        match (field(&line), &mut open) {
            (Some(("TY", _)), None) => open = Some(Tagged::starting_on(number)),
            (Some(("TY", _)), Some(tagged)) => {
                return Err(FileError::new(path, "this record has no ER line to end it").on_line(tagged.first_line));
            }
            (Some(("ER", _)), Some(tagged)) => {
                sink(Entry::Record(record(tagged)))?;
                open = None;
            }
            (Some((tag, value)), Some(tagged)) => tagged.push(Some(tag), '\n', value, path)?,
            (None, Some(tagged)) => tagged.push(None, '\n', line.trim(), path)?,
            (Some(("ER", _)), None) => {
                return Err(FileError::new(path, "the record that ends here has no TY line").on_line(number));
            }
            // Ovid numbers its records, and puts links between them.
            (_, None) => {}
        }
    }
    open.map_or(Ok(()), |tagged| Err(FileError::new(path, CUT_SHORT).on_line(tagged.first_line)))
}

fn record(tagged: &Tagged) -> Record {
    let text = |tags| fields::tidy(tagged.first(tags));
    let lines = |tags: &'static [&str]| tags.iter().flat_map(|tag| tagged.all(tag)).flat_map(str::lines);
    let database = lines(&["DB", "DP"]).collect::<String>().to_lowercase();
    let pages = [text(&["SP"]), text(&["EP"])];
    let mut record = Record {
        pmid: pmid(tagged, &database),
        doi: lines(&["DO", "DI"])
            .chain(lines(&["UR", "L3"]).filter(|url| url.contains("doi.org/")))
            .find_map(fields::doi),
        title: text(&["TI", "T1", "CT", "BT"]),
        sections: fields::sections(tagged.first(&["AB", "N2"])),
        authors: lines(&["AU", "A1"]).map(fields::author).collect(),
        journal: text(&["J2", "JA", "JO", "T2", "JF"]),
        volume: text(&["VL"]),
        issue: text(&["IS"]),
        pages: pages.join("-").trim_matches('-').to_owned(),
        retracted: lines(&["N1", "M3", "PT"])
            .any(|note| note.contains("Retracted Publication") || note.starts_with("Retraction in")),
        ..Record::default()
    };
    record.issued_in(lines(&["PY", "Y1", "DA"]).find_map(fields::year));
    record.published_in(lines(&["ET"]).find_map(fields::year));
    // Exports of MEDLINE list its headings among the keywords. A star or a check tag shows that they are there.
    let shows_mesh = |keyword: &str| keyword.contains('*') || matches!(keyword, "Humans" | "Animals");
    if record.pmid.is_some() && !database.contains("embase") && lines(&["KW"]).any(shows_mesh) {
        record.headings = lines(&["KW"]).map(fields::heading).collect();
    } else {
        record.keywords = lines(&["KW"]).map(|keyword| fields::tidy(keyword.trim_start_matches('*'))).collect();
    }
    record
}

/// An accession number is a PMID only in an export of MEDLINE, and an `ID` only in Ovid's.
fn pmid(tagged: &Tagged, database: &str) -> Option<u32> {
    let numbers: &[&str] = match database {
        _ if database.contains("ovid medline") => &["PM", "AN", "ID"],
        _ if ["medline", "pubmed", "nlm"].iter().any(|name| database.contains(name)) => &["PM", "AN"],
        _ if database.contains("scopus") => &["PM", "C2"],
        _ => &["PM"],
    };
    let mentioned = |text: &str| {
        let (_, rest) = PMID_SIGNS.iter().find_map(|sign| text.split_once(sign))?;
        fields::pmid(rest.split(|c: char| !c.is_ascii_digit()).next()?).ok()
    };
    // Notes also cite other papers, such as comments, but never at the start of a line.
    let notes = ["N1", "M2", "AN"].into_iter().flat_map(|tag| tagged.all(tag)).flat_map(str::lines);
    let links = ["UR", "L2"].into_iter().flat_map(|tag| tagged.all(tag));
    (numbers.iter().find_map(|tag| fields::pmid(tagged.first(&[tag])).ok()))
        .or_else(|| links.chain(notes.filter(|note| note.starts_with("PMID"))).find_map(mentioned))
}
