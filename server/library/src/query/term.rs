//! The terms of a query, and what their tags mean.

use super::parse::{Node, Operator};
use crate::words::Words;

/// A shorter start would match too many words.
const MIN_PREFIX_LETTERS: usize = 3;
/// A shorter number is more likely a year or a dose.
const MIN_PMID_DIGITS: usize = 5;

pub(super) type Result<T> = std::result::Result<T, String>;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    /// Unquoted words with no tag, which may together be a concept's name.
    Loose(Vec<Phrase>),
    Text(TextField, Phrase),
    Concept {
        name: String,
        role: Role,
        explode: bool,
    },
    Years(u16, u16),
    Pmid(u32),
    Doi(String),
    Retracted,
    Everything,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Phrase {
    pub written: String,
    pub words: Vec<String>,
    /// Whether the last word is only the start of one.
    pub is_prefix: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextField {
    Any,
    Title,
    Abstract,
    TitleOrAbstract,
    Author,
    Journal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Heading,
    Major,
    Substance,
    Any,
}

pub(super) fn untagged(text: &str) -> Result<Node<Term>> {
    let without_label = |label: &str| {
        text.to_lowercase().strip_prefix(label).map(|rest| rest.trim_start_matches([':', ' ']).to_owned())
    };
    let identifiers = without_label("pmid").or_else(|| without_label("doi:"));
    let named = identifiers.as_deref().unwrap_or(text);
    let is_doi = (named.starts_with("10.") || named.contains("doi.org/")) && !named.contains(' ');
    if let Some(doi) = crate::read::doi(named).filter(|_| is_doi) {
        return Ok(Node::Leaf(Term::Doi(doi)));
    }
    // As in PubMed, a list of PMIDs finds each of them.
    let numbers = named.split([' ', ',', ';']).filter(|number| !number.is_empty());
    let pmid = |number: &str| number.parse().ok().filter(|_| number.len() >= MIN_PMID_DIGITS || identifiers.is_some());
    let pmids =
        numbers.map(|number| Some((Operator::Or, Node::Leaf(Term::Pmid(pmid(number)?))))).collect::<Option<Vec<_>>>();
    if let Some(pmids) = pmids.filter(|pmids| pmids.len() > usize::from(identifiers.is_none())) {
        return Ok(Node::Chain(pmids));
    }
    let counts =
        |word: &&str| !word.eq_ignore_ascii_case("and") && (word.contains('*') || Words::new(word).next().is_some());
    let phrases = text.split(' ').filter(counts).map(phrase).collect::<Result<Vec<_>>>()?;
    Ok(Node::Leaf(Term::Loose(if phrases.is_empty() { vec![phrase(text)?] } else { phrases })))
}

pub(super) fn tagged(text: &str, tag: &str) -> Result<Term> {
    let lower = tag.trim().to_lowercase();
    let (name, explode) = lower.strip_suffix(":noexp").map_or((lower.as_str(), true), |name| (name, false));
    let in_field = |field| Ok(Term::Text(field, phrase(text)?));
    let concept =
        |role| Ok(Term::Concept { name: text.trim().into(), role, explode: explode && role != Role::Substance });
    match name {
        "all" | "all fields" | "tw" | "text word" => in_field(TextField::Any),
        "ti" | "title" => in_field(TextField::Title),
        "ab" | "abstract" => in_field(TextField::Abstract),
        "tiab" | "title/abstract" => in_field(TextField::TitleOrAbstract),
        "au" | "author" => in_field(TextField::Author),
        "ta" | "journal" => in_field(TextField::Journal),
        "mh" | "mesh" | "mesh terms" => concept(Role::Heading),
        "majr" | "mesh major topic" => concept(Role::Major),
        "nm" | "supplementary concept" => concept(Role::Substance),
        "concept" => concept(Role::Any),
        "dp" | "pdat" | "date - publication" | "publication date" => years(text),
        "pmid" | "uid" => text.trim().parse().map(Term::Pmid).map_err(|_| format!("\"{text}\" is not a PMID")),
        "doi" | "aid" | "lid" => crate::read::doi(text).map(Term::Doi).ok_or(format!("\"{text}\" is not a DOI")),
        "sb" if text.eq_ignore_ascii_case("all") => Ok(Term::Everything),
        "pt" | "publication type" if text.eq_ignore_ascii_case("retracted publication") => Ok(Term::Retracted),
        _ => Err(format!(
            "the library cannot search [{tag}]; it has [ti], [ab], [tiab], [au], [ta], [mh], [majr], [nm], [concept], \
             [dp], [pmid] and [doi]"
        )),
    }
}

pub(super) fn phrase(text: &str) -> Result<Phrase> {
    let start = text.trim().trim_end_matches('*');
    let phrase =
        Phrase { written: text.to_owned(), words: Words::new(start).collect(), is_prefix: start != text.trim() };
    match phrase.words.as_slice() {
        _ if start.contains('*') => Err(format!("in \"{text}\", * can only end the last word")),
        [] => Err(format!("\"{text}\" has no letters or digits to search for")),
        [word] if phrase.is_prefix && word.chars().count() < MIN_PREFIX_LETTERS => {
            Err(format!("\"{text}\" needs at least {MIN_PREFIX_LETTERS} letters before the *"))
        }
        _ => Ok(phrase),
    }
}

/// `1987` or `1966:1985`. The library keeps years alone, so months and days are passed over.
pub(super) fn years(text: &str) -> Result<Term> {
    let year = |date: &str| date.trim().split('/').next()?.parse().ok().filter(|year| (1000..=9999).contains(year));
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    match (year(first), year(last)) {
        (Some(first), Some(last)) if first <= last => Ok(Term::Years(first, last)),
        (Some(_), Some(_)) => Err(format!("the years in \"{text}\" are the wrong way round")),
        _ => Err(format!("\"{text}\" is not a year, or a range such as 1966:1985")),
    }
}
