//! PMIDs and DOIs, as they are written in prose, links and BibTeX fields.

use std::sync::LazyLock;

use postil_library::Record;
use postil_text::Span;
use regex::Regex;

use super::pattern;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Identifier {
    Pmid(u32),
    /// In lower case.
    Doi(String),
}

impl Identifier {
    pub(super) fn is_of(&self, record: &Record) -> bool {
        match self {
            Self::Pmid(pmid) => record.pmid == Some(*pmid),
            Self::Doi(doi) => record.doi.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(doi)),
        }
    }
}

static PMIDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)(?:(?i:pmid)[\s:=~{"]{0,40}|PMIDs[\s:]{0,3}|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)([0-9]{1,9}(?:[,;] ?[0-9]{5,9})*)\b"#,
    )
});
static DOIS: LazyLock<Regex> = LazyLock::new(|| pattern(r"10\.[0-9]{4,9}/[!#-Z\\^_a-z~]+"));

pub(super) fn identifiers(text: &str) -> impl Iterator<Item = (Span, Identifier)> {
    let pmids =
        PMIDS.captures_iter(text).filter_map(|found| Some((found.get(0)?, found.get(1)?))).flat_map(|(whole, list)| {
            let mut at = list.start();
            list.as_str().split([',', ';', ' ']).filter_map(move |number| {
                let span = Span::new(if at == list.start() { whole.start() } else { at }, at + number.len());
                at = span.end + 1;
                Some((span, Identifier::Pmid(number.parse().ok()?)))
            })
        });
    let dois = DOIS.find_iter(text).map(|found| {
        let doi = without_punctuation(found.as_str());
        (Span::new(found.start(), found.start() + doi.len()), Identifier::Doi(doi.replace('\\', "").to_lowercase()))
    });
    pmids.chain(dois)
}

/// A DOI may hold brackets, but a bracket that it did not open belongs to the sentence.
fn without_punctuation(written: &str) -> &str {
    let mut depth = 0;
    let end = written.find(|character| {
        depth += i32::from(matches!(character, '(' | '<')) - i32::from(matches!(character, ')' | '>'));
        depth < 0
    });
    written[..end.unwrap_or(written.len())].trim_end_matches(['.', ',', ';', ':', '*', '\'', '!', '?'])
}
