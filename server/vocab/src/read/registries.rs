//! NCBI Gene's `gene_info`, NCBI Taxonomy's `names.dmp`, and Cellosaurus's text file.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};

use super::push;
use crate::{Category, Record};

pub(super) fn genes(lines: Lines<impl BufRead>, path: &Path) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for line in lines {
        let (number, line) = line?;
        match line.split('\t').map(str::trim).collect::<Vec<_>>()[..] {
            _ if line.starts_with('#') || line.trim().is_empty() => {}
            [_, _, "NEWENTRY", ..] => {}
            [_, id, symbol, _, synonyms, _, _, _, description, ref rest @ ..] => {
                let names = [synonyms, description].into_iter().chain(rest.iter().skip(1).take(2).copied());
                let terms =
                    names.flat_map(|cell| cell.split('|')).filter(|&term| term != "-").map(str::to_owned).collect();
                let (category, scope_note) = (Some(Category::Gene), description.to_owned());
                push(
                    &mut records,
                    Record { terms, category, scope_note, ..Record::new(format!("NCBIGene:{id}"), symbol) },
                    path,
                )?;
            }
            _ => {
                return Err(
                    FileError::new(path, "expected gene_info's columns, with tabs between them").on_line(number)
                );
            }
        }
    }
    Ok(records)
}

pub(super) fn taxa(lines: Lines<impl BufRead>, path: &Path) -> Result<Vec<Record>> {
    let mut records: Vec<Record> = Vec::new();
    for line in lines {
        let (number, line) = line?;
        let wrong = || FileError::new(path, "expected the four columns of NCBI Taxonomy's names.dmp").on_line(number);
        match line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
            [""] | [_, _, _, "authority" | "type material" | "includes" | "in-part" | "blast name", ""] => {}
            [id, name, _, kind, ""] => {
                let taxon = Some(id.parse().map_err(|_| wrong())?);
                if records.last().is_none_or(|last| last.taxon != taxon) {
                    let category = Some(Category::Organism);
                    push(
                        &mut records,
                        Record { category, taxon, ..Record::new(format!("NCBITaxon:{id}"), name) },
                        path,
                    )?;
                }
                let record = records.last_mut().ok_or_else(wrong)?;
                record.terms.push(name.to_owned());
                if kind == "scientific name" {
                    record.name = name.to_owned();
                    record.terms.extend(abbreviated(name));
                }
            }
            _ => return Err(wrong()),
        }
    }
    Ok(records)
}

/// "M. musculus"
fn abbreviated(binomial: &str) -> Option<String> {
    let (genus, species) = binomial.split_once(' ').filter(|(_, species)| species.chars().all(char::is_lowercase))?;
    Some(format!("{}. {species}", genus.chars().next()?))
}

pub(super) fn cell_lines(lines: Lines<impl BufRead>, path: &Path) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for line in lines {
        match (line?.1.trim_end().split_once("   "), records.last_mut()) {
            (Some(("ID", name)), _) => {
                push(&mut records, Record { category: Some(Category::CellLine), ..Record::new("", name) }, path)?
            }
            (Some(("AC", id)), Some(record)) => record.id = id.replace('_', ":"),
            (Some(("SY", names)), Some(record)) => {
                record.terms.extend(names.split(';').map(|name| name.trim().to_owned()))
            }
            _ => {}
        }
    }
    records.retain(|record| !record.id.is_empty());
    Ok(records)
}
