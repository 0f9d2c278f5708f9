//! Records in the forms that reference managers, LaTeX and spreadsheets read.

use std::collections::HashSet;
use std::fmt::Write;

use postil_library::{Author, Heading, Record};
use serde_json::{Value, json};

use crate::escape;

/// PubMed's own exports wrap at about this width.
const PUBMED_WIDTH: usize = 82;

pub const CSV_HEADER: [&str; 11] = [
    "PMID",
    "Title",
    "Authors",
    "Citation",
    "Journal/Book",
    "Publication Year",
    "DOI",
    "Abstract",
    "Keywords",
    "Headings",
    "Retracted",
];

/// `Swanson DR, Smalheiser NR`, or for more than three, `Swanson DR et al`.
pub fn short_authors(record: &Record) -> String {
    match record.authors.as_slice() {
        [first, _, _, _, ..] => format!("{} et al", first.short_name()),
        few => few.iter().map(Author::short_name).collect::<Vec<_>>().join(", "),
    }
}

/// `Perspect Biol Med. 1986;30(1):7-18`, with whichever parts there are.
pub fn source(record: &Record) -> String {
    let part =
        |before, text: &str, after| if text.is_empty() { String::new() } else { format!("{before}{text}{after}") };
    let parts = [
        part("", record.journal.trim_end_matches('.'), ". "),
        number(record.issue_year),
        part(";", &record.volume, ""),
        part("(", &record.issue, ")"),
        part(":", &record.pages, ""),
    ];
    parts.concat().trim_end_matches(['.', ' ']).to_owned()
}

/// `Swanson 1986`, or with no author, `PMID 3797213, 1986`.
pub fn author_and_year(record: &Record) -> String {
    let name = record.authors.first().map(|author| author.family.clone());
    let name = name.or(record.pmid.map(|pmid| format!("PMID {pmid},"))).unwrap_or_else(|| "Anon.".into());
    format!("{name} {}", number(record.issue_year.or(record.year))).trim_end_matches([' ', ',']).to_owned()
}

/// A reference as a list of them prints it.
pub fn plain(record: &Record) -> String {
    let pmid = record.pmid.map(|pmid| format!("PMID: {pmid}"));
    let id = pmid.or(record.doi.as_ref().map(|doi| format!("doi:{doi}"))).unwrap_or_default();
    let parts = [short_authors(record), record.title.trim_end_matches('.').to_owned(), source(record), id];
    parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}.")).collect::<Vec<_>>().join(" ")
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn full_name(author: &Author) -> String {
    if author.given.is_empty() { author.family.clone() } else { format!("{}, {}", author.family, author.given) }
}

fn starred(heading: &Heading) -> String {
    format!("{}{}", if heading.major { "*" } else { "" }, heading.name)
}

/// `swanson1986fish`, with a number after it if that is taken.
pub fn bibtex_key(record: &Record, taken: &HashSet<String>) -> String {
    let plain = |text: &str| postil_library::words(text).filter(|word| word.is_ascii()).collect::<Vec<_>>();
    let name = record.authors.first().map(|author| plain(&author.family).into_iter().take(2).collect::<String>());
    let word = plain(&record.title).into_iter().find(|word| word.len() > 3).unwrap_or_default();
    let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| "anon".into());
    let key = format!("{name}{}{word}", number(record.issue_year));
    let numbered = (2..).map(|number| format!("{key}-{number}"));
    [key.clone()].into_iter().chain(numbered).find(|key| !taken.contains(key)).unwrap_or(key)
}

pub fn bibtex(record: &Record, key: &str) -> String {
    // Braces keep a name whole, whatever commas or "and" it has.
    let part = |name: &str| match escape::latex(name) {
        name if name.contains(',') || name.split(' ').any(|word| word.eq_ignore_ascii_case("and")) => {
            format!("{{{name}}}")
        }
        name => name,
    };
    let author = |author: &Author| match author.given.as_str() {
        "" => format!("{{{}}}", escape::latex(&author.family)),
        given => format!("{}, {}", part(&author.family), part(&spaced_initials(given))),
    };
    let title = escape::latex(record.title.trim_end_matches('.'));
    // A DOI is read verbatim, so it takes no escapes; these would end the field or start a command.
    let doi = record.doi.as_deref().unwrap_or_default().replace('{', "%7B").replace('}', "%7D").replace('\\', "%5C");
    let fields = [
        ("author", record.authors.iter().map(author).collect::<Vec<_>>().join(" and ")),
        ("title", if title.is_empty() { title } else { format!("{{{title}}}") }),
        ("journal", escape::latex(&record.journal)),
        ("year", number(record.issue_year)),
        ("volume", escape::latex(&record.volume)),
        ("number", escape::latex(&record.issue)),
        ("pages", escape::latex(&record.pages).replace('-', "--")),
        ("doi", doi),
        ("pmid", number(record.pmid)),
        ("note", if record.retracted { "Retracted".into() } else { String::new() }),
    ];
    let mut entry = format!("@{}{{{key},\n", if record.journal.is_empty() { "misc" } else { "article" });
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = writeln!(entry, "  {name} = {{{value}}},");
    }
    entry + "}\n"
}

/// BibTeX would shorten `DR` to `D.`, as one name.
fn spaced_initials(given: &str) -> String {
    if given.chars().count() > 3 || !given.chars().all(char::is_uppercase) {
        return given.to_owned();
    }
    given.chars().map(|initial| format!("{initial}.")).collect::<Vec<_>>().join(" ")
}

/// PubMed format, which needs a PMID. Concepts that were only recognised are left out: they are not MeSH indexing.
pub fn pubmed(record: &Record) -> Option<String> {
    let mut text = String::new();
    let mut field = |tag: &str, value: &str| {
        let mut room = 0usize;
        for (at, word) in value.split(|c: char| c.is_control() || c == ' ').filter(|word| !word.is_empty()).enumerate()
        {
            match room.checked_sub(word.len() + 1) {
                Some(left) => (text, room) = (std::mem::take(&mut text) + " " + word, left),
                None => {
                    let _ = if at == 0 { write!(text, "\n{tag:4}- {word}") } else { write!(text, "\n      {word}") };
                    room = PUBMED_WIDTH.saturating_sub(word.len());
                }
            }
        }
    };
    field("PMID", &record.pmid?.to_string());
    field("VI", &record.volume);
    field("IP", &record.issue);
    field("DP", &number(record.issue_year));
    field("TI", &record.title);
    field("PG", &record.pages);
    field("AB", &record.abstract_text());
    for author in &record.authors {
        if author.given.is_empty() {
            field("CN", &author.family);
        } else {
            field("FAU", &full_name(author));
            field("AU", &author.short_name());
        }
    }
    field("PT", if record.retracted { "Retracted Publication" } else { "" });
    field("DEP", &number(record.year.filter(|_| record.year != record.issue_year)));
    field("TA", &record.journal);
    record.substances.iter().for_each(|substance| field("RN", &format!("0 ({})", substance.name)));
    record.headings.iter().for_each(|heading| field("MH", &starred(heading)));
    record.keywords.iter().for_each(|keyword| field("OT", keyword));
    record.doi.iter().for_each(|doi| field("AID", &format!("{doi} [doi]")));
    Some(format!("{}\n", text.trim_start()))
}

/// The cells under [`CSV_HEADER`].
pub fn csv_row(record: &Record) -> [String; CSV_HEADER.len()] {
    let list = |items: Vec<String>| items.join("; ");
    [
        number(record.pmid),
        record.title.clone(),
        list(record.authors.iter().map(full_name).collect()),
        source(record) + ".",
        record.journal.clone(),
        number(record.issue_year),
        record.doi.clone().unwrap_or_default(),
        record.abstract_text(),
        list(record.keywords.clone()),
        list(record.headings.iter().map(starred).collect()),
        (if record.retracted { "yes" } else { "no" }).to_owned(),
    ]
    .map(|cell| if cell == "." { String::new() } else { escape::spreadsheet(&cell) })
}

/// With the fields that `library add` reads from JSON Lines.
pub fn json(record: &Record) -> Value {
    json!({
        "pmid": record.pmid.map(|pmid| pmid.to_string()),
        "doi": record.doi,
        "title": record.title,
        "abstract": record.abstract_text(),
        "authors": record.authors.iter().map(full_name).collect::<Vec<_>>(),
        "journal": record.journal,
        "year": record.year,
        "issue_year": record.issue_year,
        "volume": record.volume,
        "issue": record.issue,
        "pages": record.pages,
        "keywords": record.keywords,
        "headings": record.headings,
        "substances": record.substances,
        "recognised": record.recognised,
        "retracted": record.retracted,
        "source": record.source,
    })
}
