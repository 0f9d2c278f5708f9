//! The elements of PubMed XML. Each is matched with its parent, since other papers' ids and titles use the same names.

use std::borrow::Cow;
use std::io::BufRead;

use memchr::memmem;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader};

use super::{CUT_SHORT, Entry, fields};
use crate::{Author, Heading, Record, Section};

const SET_NAMES: [&str; 2] = ["PubmedArticleSet", "PubmedBookArticleSet"];
const RETRACTED_PUBLICATION: &str = "D016441";

type Result<T> = std::result::Result<T, String>;

#[derive(Default)]
pub(super) struct Parsed {
    pub(super) entries: Vec<Entry>,
    /// Whether the root element was last opened or closed, if this piece does either.
    pub(super) inside_set: Option<bool>,
}

/// Parses a run of whole records. An error comes with its offset.
pub(super) fn parse(text: &str) -> std::result::Result<Parsed, (usize, String)> {
    let mut xml = Xml { reader: Reader::from_str(text) };
    let config = xml.reader.config_mut();
    (config.expand_empty_elements, config.allow_unmatched_ends, config.trim_text_start) = (true, true, true);
    xml.entries().map_err(|message| (xml.reader.buffer_position() as usize, message))
}

struct Xml<'a> {
    reader: Reader<&'a [u8]>,
}

impl<'a> Xml<'a> {
    fn entries(&mut self) -> Result<Parsed> {
        let mut parsed = Parsed::default();
        loop {
            match self.reader.read_event().map_err(describe)? {
                Event::Start(element) => match element.name().0 {
                    name if SET_NAMES.contains(&name) => parsed.inside_set = Some(true),
                    "PubmedArticle" | "PubmedBookArticle" => parsed.entries.push(self.record(&element)?),
                    "DeleteCitation" | "DeleteDocument" => self.deletions(&mut parsed.entries)?,
                    "ERROR" => return Err(format!("this is an error report from NCBI: {}", self.text()?)),
                    "eFetchResult" => {}
                    other => return Err(format!("this is not PubMed XML: it has <{other}> in place of records")),
                },
                Event::End(element) if SET_NAMES.contains(&element.name().0) => parsed.inside_set = Some(false),
                Event::Eof => return Ok(parsed),
                _ => {}
            }
        }
    }

    fn deletions(&mut self, entries: &mut Vec<Entry>) -> Result<()> {
        while let Some(element) = self.child()? {
            entries.push(Entry::Deletion { version: version(&element), pmid: fields::pmid(&self.text()?)? });
        }
        Ok(())
    }

    fn record(&mut self, element: &BytesStart) -> Result<Entry> {
        let mut record = Record::default();
        self.children(element.name().0, &mut record)?;
        if record.pmid.is_none() {
            return Err("this record has no PMID".into());
        }
        record.sections.retain(|section| !section.text.is_empty());
        record.keywords.retain(|keyword| !keyword.is_empty());
        Ok(Entry::Record(record))
    }

    fn children(&mut self, parent: &str, record: &mut Record) -> Result<()> {
        while let Some(element) = self.child()? {
            let has = |name, value| attribute(&element, name).is_some_and(|found| found == value);
            let name = element.name().0;
            match (parent, name) {
                ("PubmedArticle", "MedlineCitation" | "PubmedData")
                | ("PubmedBookArticle", "BookDocument")
                | ("MedlineCitation", "Article" | "MeshHeadingList" | "ChemicalList" | "SupplMeshList")
                | ("MedlineCitation", "CommentsCorrectionsList")
                | ("MedlineCitation" | "BookDocument", "KeywordList")
                | ("Article", "Journal" | "Pagination" | "ArticleDate" | "PublicationTypeList")
                | ("Article" | "BookDocument", "Abstract" | "AuthorList")
                | ("PubmedData" | "BookDocument", "ArticleIdList")
                | ("BookDocument", "Book")
                | ("Journal", "JournalIssue")
                | ("JournalIssue" | "Book", "PubDate")
                | ("MeshHeadingList", "MeshHeading")
                | ("ChemicalList", "Chemical") => self.children(name, record)?,
                ("Book", "AuthorList") if !has("Type", "editors") => self.children(name, record)?,

                ("MedlineCitation" | "BookDocument", "PMID") => {
                    (record.pmid, record.version) = (Some(fields::pmid(&self.text()?)?), version(&element));
                }
                ("MedlineCitation" | "BookDocument", "DateRevised") => record.revised = self.date()?,
                ("Article" | "BookDocument", "ArticleTitle") => {
                    let title = self.text()?;
                    if !title.is_empty() {
                        record.title = title;
                    }
                }
                ("Article", "VernacularTitle") if record.title.is_empty() => record.title = self.text()?,
                ("Book", "BookTitle") => {
                    record.journal = self.text()?;
                    record.title.clone_from(&record.journal);
                }
                ("Journal", "Title" | "ISOAbbreviation") => record.journal = self.text()?,
                ("JournalIssue", "Volume") => record.volume = self.text()?,
                ("JournalIssue", "Issue") => record.issue = self.text()?,
                ("Pagination", "StartPage" | "MedlinePgn") => record.pages = self.text()?,
                ("PubDate", "Year" | "MedlineDate") => record.issued_in(fields::year(&self.text()?)),
                ("ArticleDate", "Year") => record.published_in(fields::year(&self.text()?)),
                ("Article", "ELocationID") if has("EIdType", "doi") && !has("ValidYN", "N") => self.doi(record)?,
                ("ArticleIdList", "ArticleId") if has("IdType", "doi") => self.doi(record)?,
                ("Abstract", "AbstractText") => {
                    let label = attribute(&element, "Label").filter(|label| !matches!(&**label, "" | "UNLABELLED"));
                    record
                        .sections
                        .push(Section { label: label.map(|label| fields::tidy(&label)), text: self.text()? });
                }
                ("AuthorList", "Author") if !has("ValidYN", "N") => record.authors.push(self.author()?),
                ("KeywordList", "Keyword") => record.keywords.push(self.text()?),
                ("MeshHeading", "DescriptorName") => record.headings.push(self.heading(&element)?),
                ("Chemical", "NameOfSubstance") | ("SupplMeshList", "SupplMeshName") => {
                    record.substances.push(self.heading(&element)?);
                }
                ("PubmedData", "ReferenceList") => self.skip_references(&element)?,
                _ => {
                    match (name, record.headings.last_mut()) {
                        ("QualifierName", Some(heading)) => heading.major |= has("MajorTopicYN", "Y"),
                        ("PublicationType", _) => record.retracted |= has("UI", RETRACTED_PUBLICATION),
                        ("CommentsCorrections", _) => record.retracted |= has("RefType", "RetractionIn"),
                        _ => {}
                    }
                    self.skip(&element)?;
                }
            }
        }
        Ok(())
    }

    fn doi(&mut self, record: &mut Record) -> Result<()> {
        record.doi = fields::doi(&self.text()?).or(record.doi.take());
        Ok(())
    }

    fn heading(&mut self, element: &BytesStart) -> Result<Heading> {
        let id = attribute(element, "UI").filter(|ui| !ui.is_empty()).map(|ui| ["MESH:", &ui].concat());
        let major = attribute(element, "MajorTopicYN").is_some_and(|flag| flag == "Y");
        Ok(Heading { id: id.unwrap_or_default(), name: self.text()?, major })
    }

    fn author(&mut self) -> Result<Author> {
        let mut author = Author::default();
        while let Some(element) = self.child()? {
            match element.name().0 {
                "LastName" | "CollectiveName" => author.family = self.text()?,
                "ForeName" | "Initials" if author.given.is_empty() => author.given = self.text()?,
                _ => self.skip(&element)?,
            }
        }
        Ok(author)
    }

    fn date(&mut self) -> Result<Option<u32>> {
        let mut date = 0;
        while let Some(element) = self.child()? {
            let number = u32::from(self.text()?.parse::<u16>().unwrap_or(0));
            match element.name().0 {
                "Year" => date = number * 10_000,
                "Month" => date += number.min(12) * 100,
                "Day" => date += number.min(31),
                _ => {}
            }
        }
        Ok((date > 0).then_some(date))
    }

    /// The next child of the open element, or `None` at its end.
    fn child(&mut self) -> Result<Option<BytesStart<'a>>> {
        loop {
            match self.reader.read_event().map_err(describe)? {
                Event::Start(element) => return Ok(Some(element)),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(CUT_SHORT.into()),
                _ => {}
            }
        }
    }

    fn skip(&mut self, element: &BytesStart) -> Result<()> {
        self.reader.read_to_end(element.name()).map(drop).map_err(describe)
    }

    /// References can be most of a file, so they are passed over without being parsed.
    fn skip_references(&mut self, element: &BytesStart) -> Result<()> {
        let rest = *self.reader.get_ref();
        let record = &rest[..memmem::find(rest, b"</PubmedArticle").unwrap_or(0)];
        // An empty list that is followed by a full one has no end tag of its own.
        if rest.trim_ascii_start().starts_with(b"<Reference>") {
            self.reader.stream().consume(memmem::rfind(record, b"</ReferenceList>").unwrap_or(0));
        }
        self.skip(element)
    }

    /// All the text in the open element. Markup such as `<sub>` adds no spaces.
    fn text(&mut self) -> Result<String> {
        let (mut text, mut depth) = (Cow::Borrowed(""), 0usize);
        self.reader.config_mut().trim_text_start = false;
        loop {
            match self.reader.read_event().map_err(describe)? {
                Event::Text(part) => text += part.into_inner(),
                Event::CData(part) => text += part.into_inner(),
                Event::GeneralRef(name) => match resolve_predefined_entity(&name) {
                    Some(character) => text += character,
                    None => {
                        let written = format!("&{};", &*name);
                        text.to_mut().push_str(&unescape(&written).unwrap_or(Cow::Borrowed(&written)));
                    }
                },
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => {
                    self.reader.config_mut().trim_text_start = true;
                    return Ok(fields::tidy(&text));
                }
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(CUT_SHORT.into()),
                _ => {}
            }
        }
    }
}

fn attribute<'a>(element: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    let found =
        element.attributes().with_checks(false).map_while(|found| found.ok()).find(|found| found.key.0 == name)?;
    Some(found.normalized_value(quick_xml::XmlVersion::default()).unwrap_or(found.value))
}

fn version(pmid: &BytesStart) -> Option<u16> {
    attribute(pmid, "Version")?.parse().ok()
}

fn describe(error: Error) -> String {
    use quick_xml::errors::{IllFormedError::MissingEndTag, SyntaxError::InvalidBangMarkup};
    match error {
        Error::Syntax(InvalidBangMarkup) => format!("this XML is damaged: {error}"),
        // The other syntax errors are all markup that is never closed.
        Error::Syntax(_) | Error::IllFormed(MissingEndTag(_)) => CUT_SHORT.into(),
        Error::IllFormed(cause) => format!("this XML is damaged: {cause}"),
        _ => format!("this XML is damaged: {error}"),
    }
}
