//! OBO ontologies: live terms, with their exact synonyms.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};

use crate::{Category, Record};

const CATEGORIES: [(&[&str], Category); 6] = [
    (&["DOID", "MONDO", "HP", "MP", "ORDO"], Category::Disease),
    (&["CHEBI"], Category::Chemical),
    (&["PR"], Category::Protein),
    (&["UBERON", "CL", "FMA"], Category::Anatomy),
    (&["NCBITaxon"], Category::Organism),
    (&["GO"], Category::Process),
];

pub(super) fn read(lines: Lines<impl BufRead>, path: &Path) -> Result<Vec<Record>> {
    let (mut records, mut open) = (Vec::new(), None::<Record>);
    for line in lines.chain([Ok((0, "[End]".to_owned()))]) {
        let (number, line) = line?;
        let line = line.trim();
        if line.starts_with('[') {
            if let Some(record) = open.take().filter(|record| !record.id.is_empty() && !record.name.is_empty()) {
                super::push(&mut records, record, path)?;
            }
            open = (line == "[Term]").then(Record::default);
        }
        let (Some(record), Some((tag, value))) = (&mut open, line.split_once(':')) else { continue };
        let bare = value.split(" !").next().unwrap_or_default().split(" {").next().unwrap_or_default().trim();
        let quotation = || quoted(value).ok_or_else(|| FileError::new(path, "expected text in quotes").on_line(number));
        match tag {
            "id" => {
                let prefix = bare.split(':').next().unwrap_or_default();
                record.category = CATEGORIES.iter().find(|(prefixes, _)| prefixes.contains(&prefix)).map(|pair| pair.1);
                record.id = bare.to_owned();
            }
            "name" => record.name = bare.replace('\\', ""),
            "namespace" if bare == "cellular_component" => record.category = Some(Category::Anatomy),
            "def" => record.scope_note = quotation()?.0,
            "exact_synonym" => record.terms.push(quotation()?.0),
            "synonym" => {
                record.terms.extend(Some(quotation()?).filter(|(_, rest)| rest.starts_with("EXACT")).map(|pair| pair.0))
            }
            "is_a" => record.parents.push(bare.to_owned()),
            "is_obsolete" if bare == "true" => open = None,
            _ => {}
        }
    }
    Ok(records)
}

/// The text between the quotes, and what follows it.
fn quoted(value: &str) -> Option<(String, &str)> {
    let (mut text, mut rest) = (String::new(), value.trim_start().strip_prefix('"')?.chars());
    loop {
        match rest.next()? {
            '"' => return Some((text, rest.as_str().trim_start())),
            '\\' => text.push(rest.next().map(|escaped| if "ntW".contains(escaped) { ' ' } else { escaped })?),
            character => text.push(character),
        }
    }
}
