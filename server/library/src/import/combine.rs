//! What becomes of two records of one paper.

use crate::words::run_together;
use crate::{Format, Record};

/// Whether two records that share a key can be one paper.
pub(super) fn may_be_same(a: &Record, b: &Record) -> bool {
    match ((a.pmid, b.pmid), (&a.doi, &b.doi)) {
        ((Some(a), Some(b)), _) => a == b,
        (_, (Some(own), Some(other))) => own.eq_ignore_ascii_case(other) && !are_different_works(a, b),
        _ => true,
    }
}

/// A book's chapters, or a supplement's abstracts, may share one DOI.
fn are_different_works(a: &Record, b: &Record) -> bool {
    let first_author = |record: &Record| record.authors.first().map(|author| run_together(&author.family));
    let (title, other) = (run_together(&a.title), run_together(&b.title));
    let is_retitled = title.contains(&other) || other.contains(&title);
    !is_retitled && (first_author(a).zip(first_author(b)).is_some_and(|(a, b)| a != b) || differ(&a.pages, &b.pages))
}

/// By the first page, since the last is written in many ways.
fn differ(pages: &str, others: &str) -> bool {
    let first = |pages: &str| pages.split(['-', '–']).next().and_then(|page| page.trim().parse::<u32>().ok());
    first(pages).zip(first(others)).is_some_and(|(a, b)| a != b)
}

/// The record to keep, and whether it is more the new one than the old one.
pub(super) fn combine(mut old: Record, mut new: Record) -> (Record, bool) {
    if old.version.is_some() && new.version.is_some() && old.version != new.version {
        let is_newest = new.version > old.version;
        let mut versions = std::mem::take(&mut old.earlier);
        versions.retain(|other| other.version != new.version);
        let (mut newest, other) = if is_newest { (new, old) } else { (old, new) };
        versions.push(other);
        versions.sort_by_key(|record| record.version);
        newest.earlier = versions;
        return (newest, is_newest);
    }
    let is_outdated = new.revised.is_some() && new.revised < old.revised;
    let is_poorer = is_from_nlm(&old) && !is_from_nlm(&new);
    if is_poorer && !new.title.is_empty() && run_together(&new.title) != run_together(&old.title) {
        old.title = std::mem::take(&mut new.title);
    }
    if is_outdated || is_poorer {
        old.retracted |= is_poorer && new.retracted;
        return (fill_gaps(old, new), false);
    }
    // Only a whole record from NLM can take back a retraction, or an earlier year online.
    if new.revised.is_none() {
        new.retracted |= old.retracted;
        if new.issue_year == old.issue_year {
            new.published_in(old.year);
        }
    }
    // An export may run the sections together, or cut the abstract short.
    let is_part = || old.abstract_text().starts_with(new.abstract_text().trim_end_matches(['.', '…', ' ']));
    if !old.sections.is_empty() && (!is_from_nlm(&new) || new.sections.len() < old.sections.len()) && is_part() {
        new.sections.clear();
    }
    (fill_gaps(new, old), true)
}

fn is_from_nlm(record: &Record) -> bool {
    matches!(record.format, Format::Xml | Format::Pubmed)
}

fn fill_gaps(mut kept: Record, other: Record) -> Record {
    fn fill<T: Default + PartialEq>(gap: &mut T, value: T) {
        if *gap == T::default() {
            *gap = value;
        }
    }
    // Recognised concepts go with the text that they were found in, even an abstract that was not kept.
    if kept.sections.is_empty() && (!other.sections.is_empty() || kept.title.is_empty() || kept.title == other.title) {
        kept.recognised.extend(other.recognised);
        kept.recognised.sort_by(|a, b| a.id.cmp(&b.id));
        kept.recognised.dedup();
    }
    fill(&mut kept.pmid, other.pmid);
    fill(&mut kept.doi, other.doi);
    fill(&mut kept.title, other.title);
    fill(&mut kept.sections, other.sections);
    fill(&mut kept.authors, other.authors);
    fill(&mut kept.journal, other.journal);
    fill(&mut kept.volume, other.volume);
    fill(&mut kept.issue, other.issue);
    fill(&mut kept.pages, other.pages);
    fill(&mut kept.year, other.year);
    fill(&mut kept.issue_year, other.issue_year);
    fill(&mut kept.keywords, other.keywords);
    fill(&mut kept.headings, other.headings);
    fill(&mut kept.substances, other.substances);
    fill(&mut kept.version, other.version);
    fill(&mut kept.revised, other.revised);
    fill(&mut kept.earlier, other.earlier);
    if !kept.headings.is_empty() {
        kept.recognised.clear();
    }
    kept
}

/// What is left of a record when one version is deleted. With no version given, nothing is.
pub(super) fn without_version(mut record: Record, version: Option<u16>) -> Option<Record> {
    let version = version?;
    if record.version.is_some_and(|shown| shown != version) {
        record.earlier.retain(|other| other.version != Some(version));
        return Some(record);
    }
    let previous = record.earlier.pop()?;
    Some(Record { earlier: record.earlier, ..previous })
}
