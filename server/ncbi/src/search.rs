//! Every PMID of a query. One search gives at most 9,999, so a larger one is halved by date, and a single day by PMID.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use time::{Date, Month, UtcDateTime};

use crate::eutils::{child, number};
use crate::{Error, Eutils, Result};

const CAP: usize = 9_999;
/// Before PubMed's oldest record.
const FIRST_YEAR: i32 = 1750;
const HIGHEST_PMID: u32 = 99_999_999;

pub struct Found {
    pub count: usize,
    /// The query as PubMed understood it.
    pub translation: String,
    /// Such as a phrase that PubMed did not find.
    pub warnings: Vec<String>,
    pmids: Vec<u32>,
}

/// Entrez dates, as Julian days. Unlike publication dates, a record has just one, and they spread over the year.
struct Part {
    days: RangeInclusive<i32>,
    pmids: Option<RangeInclusive<u32>>,
}

impl Part {
    fn halves(self) -> Option<[Self; 2]> {
        let (first, last) = (*self.days.start(), *self.days.end());
        if first < last {
            let middle = first.midpoint(last);
            return Some([first..=middle, middle + 1..=last].map(|days| Self { days, pmids: None }));
        }
        let (low, high) = self.pmids.unwrap_or(1..=HIGHEST_PMID).into_inner();
        let middle = low.midpoint(high);
        (low < high)
            .then(|| [low..=middle, middle + 1..=high].map(|pmids| Self { days: first..=last, pmids: Some(pmids) }))
    }
}

fn written(day: i32) -> String {
    Date::from_julian_day(day).unwrap_or(Date::MAX).to_string().replace('-', "/")
}

impl Eutils {
    pub fn search(&self, query: &str) -> Result<Found> {
        self.esearch(&[("term", query)])
    }

    /// `progress` is told how many are known. The caller should compare their number with the count.
    pub fn pmids(&self, query: &str, found: &Found, progress: impl Fn(usize)) -> Result<BTreeSet<u32>> {
        let mut pmids = BTreeSet::from_iter(found.pmids.iter().copied());
        let first = Date::from_calendar_date(FIRST_YEAR, Month::January, 1).unwrap_or(Date::MIN).to_julian_day();
        let everything = Part { days: first..=UtcDateTime::now().date().to_julian_day() + 2, pmids: None };
        let mut parts = Vec::from_iter(everything.halves().filter(|_| found.count > CAP).into_iter().flatten());
        while let Some(part) = parts.pop() {
            let term = part
                .pmids
                .as_ref()
                .map_or(query.to_owned(), |range| format!("({query}) AND {}:{}[uid]", range.start(), range.end()));
            let (from, to) = (written(*part.days.start()), written(*part.days.end()));
            let found = self.esearch(&[("term", &term), ("datetype", "edat"), ("mindate", &from), ("maxdate", &to)])?;
            if found.count > CAP {
                parts.extend(
                    part.halves()
                        .ok_or_else(|| Error::Lasting("NCBI does not narrow the search by date or PMID".into()))?,
                );
            }
            pmids.extend(found.pmids);
            progress(pmids.len());
        }
        Ok(pmids)
    }

    fn esearch(&self, fields: &[(&str, &str)]) -> Result<Found> {
        let cap = CAP.to_string();
        self.call("esearch", &[fields, &[("retmax", &cap)]].concat(), "eSearchResult", |result| {
            let items = |list| {
                child(result, list).into_iter().flat_map(|list| list.children()).filter(|node| node.is_element())
            };
            let count =
                child(result, "Count").and_then(number).ok_or(Error::passing("NCBI's reply has no count"))? as usize;
            let pmids: Vec<u32> = items("IdList").filter_map(number).collect();
            if count <= CAP && pmids.len() < count {
                return Err(Error::passing(format!("NCBI counted {count} records but listed {}", pmids.len())));
            }
            let warnings = items("ErrorList").chain(items("WarningList")).filter_map(|warning| {
                let text = warning.text().filter(|text| !text.starts_with("Restrictions achieved"))?;
                Some(format!("{}: {text}", warning.tag_name().name()))
            });
            let translation =
                child(result, "QueryTranslation").and_then(|node| node.text()).unwrap_or_default().to_owned();
            Ok(Found { count, translation, warnings: warnings.collect(), pmids })
        })
    }
}
