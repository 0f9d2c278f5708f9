//! JSON Lines: a paper on each line, with the fields that `library search` writes.

use std::io::BufRead;
use std::path::Path;

use postil_files::{FileError, Lines, Result};
use serde_json::{Map, Value};

use super::{Entry, Sink, fields};
use crate::{Heading, Record};

pub(super) fn read(lines: Lines<impl BufRead>, path: &Path, sink: Sink) -> Result<()> {
    for line in lines {
        let (number, line) = line?;
        let line = line.trim_start_matches('\u{feff}');
        if !line.trim().is_empty() {
            let record = record(line).map_err(|message| FileError::new(path, message).on_line(number))?;
            sink(Entry::Record(record))?;
        }
    }
    Ok(())
}

fn record(line: &str) -> std::result::Result<Record, String> {
    let row: Map<String, Value> = serde_json::from_str(line)
        .map_err(|error| format!("each line must be one whole JSON object, but see column {}", error.column()))?;
    let row = Row(row.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect());
    let id = row.text(&["id"])?;
    let pmid = id.strip_prefix("PMID:").map_or_else(|| row.text(&["pmid"]), |pmid| Ok(pmid.to_owned()))?;
    let mut record = Record {
        pmid: (!pmid.is_empty()).then(|| fields::pmid(&pmid)).transpose()?,
        doi: fields::doi(&row.text(&["doi"])?),
        title: row.text(&["title"])?,
        sections: fields::sections(&row.text(&["abstract", "text"])?),
        authors: match row.get(&["authors"]) {
            Value::String(list) => fields::authors(list),
            _ => row.list(&["authors"], |name| Some(fields::author(name.as_str()?)))?,
        },
        journal: row.text(&["journal"])?,
        volume: row.text(&["volume"])?,
        issue: row.text(&["issue"])?,
        pages: row.text(&["pages"])?,
        keywords: row.list(&["keywords"], |keyword| keyword.as_str().map(fields::tidy))?,
        headings: row.list(&["headings", "mesh"], heading)?,
        substances: row.list(&["substances"], heading)?,
        retracted: match row.get(&["retracted"]) {
            Value::Null => false,
            flag => flag.as_bool().ok_or("\"retracted\" must be true or false")?,
        },
        ..Record::default()
    };
    record.issued_in(fields::year(&row.text(&["issue_year"])?));
    record.issued_in(fields::year(&row.text(&["year"])?));
    if record.pmid.is_none() && record.doi.is_none() && record.title.is_empty() && record.sections.is_empty() {
        return Err("a row needs a \"pmid\", \"doi\", \"title\", \"abstract\" or \"text\"".into());
    }
    Ok(record)
}

/// A name, an id, or `{"id", "name", "major"}`.
fn heading(value: &Value) -> Option<Heading> {
    let text = |key| value[key].as_str().unwrap_or_default().to_owned();
    match value {
        Value::String(id) if id.starts_with("MESH:") => {
            Some(Heading { id: id.clone(), name: id.clone(), major: false })
        }
        Value::String(name) => Some(fields::heading(name)),
        Value::Object(_) => Some(Heading { id: text("id"), name: text("name"), major: value["major"] == true }),
        _ => None,
    }
}

struct Row(Map<String, Value>);

impl Row {
    fn get(&self, keys: &[&str]) -> &Value {
        keys.iter().filter_map(|&key| self.0.get(key)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    fn text(&self, keys: &[&str]) -> std::result::Result<String, String> {
        match self.get(keys) {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(fields::tidy(text)),
            // Tables with gaps write whole numbers as 1987.0.
            Value::Number(number) => Ok(number.to_string().trim_end_matches(".0").to_owned()),
            _ => Err(format!("\"{}\" must be a string or a number", keys[0])),
        }
    }

    fn list<T>(&self, keys: &[&str], item: impl Fn(&Value) -> Option<T>) -> std::result::Result<Vec<T>, String> {
        match self.get(keys) {
            Value::Null => Some(Vec::new()),
            list => list.as_array().and_then(|items| items.iter().map(item).collect()),
        }
        .ok_or_else(|| format!("\"{}\" must be a list of strings", keys[0]))
    }
}
