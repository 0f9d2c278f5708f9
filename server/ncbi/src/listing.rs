//! The files of PubMed's current baseline, and its daily updates.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Downloader, Error, Result};

/// For a listing that gives no sizes.
const USUAL_BYTES: u64 = 40 << 20;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RemoteFile {
    /// The baseline that it belongs to.
    pub year: u16,
    number: u32,
    pub name: String,
    pub url: String,
    /// Roughly.
    pub bytes: u64,
    pub is_update: bool,
}

impl Downloader {
    /// In the order in which they apply. The year is the listing's, since a baseline comes at no fixed date.
    pub fn pubmed_files(&self, url: &str) -> Result<Vec<RemoteFile>> {
        let list = |folder: &str, is_update| {
            let url = format!("{}/{folder}/", url.trim_end_matches('/'));
            Ok(listed(&self.text(&url)?, &url, is_update))
        };
        let mut files = list("baseline", false)?;
        let year = files.iter().map(|file| file.year).max();
        let year = year.ok_or_else(|| Error::Lasting(format!("{url} lists no baseline files")))?;
        files.extend(list("updatefiles", true)?);
        files.retain(|file| file.year == year);
        files.sort();
        files.dedup_by_key(|file| file.number);
        match (1..).zip(&files).find(|(number, file)| file.number != *number) {
            Some((number, _)) => Err(Error::Lasting(format!(
                "the server lacks file {number} of {year}; NLM may be uploading, so try later"
            ))),
            None => Ok(files),
        }
    }
}

fn listed(page: &str, folder_url: &str, is_update: bool) -> Vec<RemoteFile> {
    static ROW: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(pubmed([0-9]{2})n([0-9]{4,6})\.xml\.gz)"(?:[^\n]*?[0-9]:[0-9]{2}(?:\s|<[^>]*>)+([0-9.]+)([KMG]?))?"#,
        )
        .expect("the pattern is valid")
    });
    let file = |row: regex::Captures| {
        let unit = row.get(5).and_then(|unit| ["", "K", "M", "G"].iter().position(|known| *known == unit.as_str()));
        let size = row.get(4).and_then(|size| size.as_str().parse::<f64>().ok()).zip(unit);
        Some(RemoteFile {
            year: 2000 + row[2].parse::<u16>().ok()?,
            number: row[3].parse().ok()?,
            name: row[1].to_owned(),
            url: format!("{folder_url}{}", &row[1]),
            bytes: size.map_or(USUAL_BYTES, |(size, unit)| (size * 1024f64.powi(unit as i32)) as u64),
            is_update,
        })
    };
    ROW.captures_iter(page).filter_map(file).collect()
}
