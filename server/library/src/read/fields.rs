//! Values that several formats write in the same way.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Author, Heading, Record, Section};

/// One space between words, and none at the ends.
pub(super) fn tidy(text: &str) -> String {
    let text = text.trim();
    let pairs = text.bytes().zip(text.bytes().skip(1));
    // Without an early exit this loop is vectorised, and most text is tidy already.
    if pairs.fold(false, |untidy, (a, b)| untidy | (a < b' ') | ((a == b' ') & (b == b' '))) {
        text.split(|c: char| c <= ' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    } else {
        text.to_owned()
    }
}

pub(super) fn pmid(text: &str) -> Result<u32, String> {
    let shown = || text.chars().take(40).collect::<String>();
    text.trim().parse().ok().filter(|&pmid| pmid > 0).ok_or_else(|| format!("{:?} is not a PMID", shown()))
}

/// The first year in a date such as `1998 Dec-1999 Jan`, `2018/04/17` or `20180327`.
pub(super) fn year(date: &str) -> Option<u16> {
    let mut numbers = date.split(|c: char| !c.is_ascii_digit()).filter(|digits| matches!(digits.len(), 4 | 8));
    numbers.find_map(|digits| digits[..4].parse().ok().filter(|year| (1000..3000).contains(year)))
}

/// The bare DOI in `https://doi.org/10.1000/xyz`, `doi: 10.1000/xyz` and the like.
pub(crate) fn doi(text: &str) -> Option<String> {
    let from_prefix = &text[text.find("10.")?..];
    let doi = from_prefix.split_whitespace().next()?.trim_end_matches(['.', ',', ';']);
    let doi = if text.contains("://") { doi.replace("%2F", "/").replace("%2f", "/") } else { doi.to_owned() };
    doi.contains('/').then_some(doi)
}

/// `Swanson, Don R`, `Swanson DR`, or the name of a group.
pub(super) fn author(name: &str) -> Author {
    let name = name.trim().trim_end_matches(',');
    let with_initials = || {
        let name =
            ["Jr", "Sr", "2nd", "3rd", "4th"].iter().fold(name, |name, end| name.trim_end_matches(end).trim_end());
        name.rsplit_once(char::is_whitespace)
            .filter(|(_, end)| end.len() <= 4 && end.chars().all(|c| c.is_uppercase() || c == '.'))
    };
    let (family, given) = name.split_once(',').or_else(with_initials).unwrap_or((name, ""));
    Author { family: tidy(family), given: tidy(given) }
}

/// `Griffin DK, Larkin DM; Genome Group.` or `Griffin, Darren; Larkin, Denis`.
pub(super) fn authors(list: &str) -> Vec<Author> {
    let parts = list.trim().trim_end_matches('.').split(';').flat_map(|part| {
        let is_list = part.split(',').next().is_some_and(|first| !author(first).given.is_empty());
        part.split(move |c| c == ',' && is_list)
    });
    parts.filter(|name| !matches!(name.trim(), "" | "et al" | "[No authors listed]")).map(author).collect()
}

/// Cuts an abstract that starts with a label, such as `METHODS: `, at each of its labels.
pub(super) fn sections(text: &str) -> Vec<Section> {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[.?!)\]] )([A-Z]{3}[A-Z ,&/()'-]{0,60}): ").expect("the pattern is valid"));
    let text = tidy(text);
    // Scopus and others write this in place of nothing.
    if ["no abstract available", "no abstract", "n/a"]
        .contains(&&*text.trim_matches(['[', ']', '.']).to_ascii_lowercase())
    {
        return Vec::new();
    }
    let starts_with_capitals = text.bytes().take(3).all(|byte| byte.is_ascii_uppercase());
    let labels: Vec<_> = match starts_with_capitals {
        true => LABEL.captures_iter(&text).filter_map(|found| found.get(1)).collect(),
        false => Vec::new(),
    };
    if labels.first().is_none_or(|first| first.start() > 0) {
        return Vec::from_iter((!text.is_empty()).then_some(Section { label: None, text }));
    }
    let ends = labels.iter().skip(1).map(regex::Match::start).chain([text.len()]);
    let section = |(label, end): (&regex::Match, usize)| Section {
        label: Some(label.as_str().to_owned()),
        text: text[label.end() + 1..end].trim().to_owned(),
    };
    labels.iter().zip(ends).map(section).collect()
}

/// `Migraine Disorders/*drug therapy`: a star on the heading or on a qualifier makes it major.
pub(super) fn heading(text: &str) -> Heading {
    // A slash before a capital or a digit is part of the name.
    let qualifiers = text
        .match_indices('/')
        .map(|(at, _)| at)
        .find(|&at| text[at + 1..].trim_start().chars().next().is_none_or(|next| next == '*' || next.is_lowercase()));
    let name = text[..qualifiers.unwrap_or(text.len())].trim().trim_matches('*');
    Heading { id: String::new(), name: tidy(name), major: text.contains('*') }
}

/// Reads `Eur J Med Genet. 2020 Feb;63(2):103640. doi: 10.1016/j.ejmg.2019.03.004. Epub 2019 Mar 25.`
pub(super) fn citation(text: &str, record: &mut Record) {
    static CITATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(.+?)\. ([12][0-9]{3})[^;:.]*(?:;([^(:.]*)(?:\(([^)]*)\))?)?(?::([^ ]+)\.)?")
            .expect("the pattern is valid")
    });
    if let Some(parts) = CITATION.captures(text) {
        let part = |number| parts.get(number).map_or("", |part| part.as_str()).trim().to_owned();
        record.issued_in(year(&part(2)));
        (record.journal, record.volume, record.issue, record.pages) = (part(1), part(3), part(4), part(5));
    }
    record.published_in(text.split_once("Epub ").and_then(|(_, date)| year(date)));
    record.doi = text.split_once("doi: ").and_then(|(_, rest)| doi(rest));
}
