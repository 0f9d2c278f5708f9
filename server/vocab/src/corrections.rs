//! Plain files of synonyms and false friends: the built-in lists, what `vocab learn` writes, and a project's own.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_files::{FileError, Format, Result, read_text};

use crate::Category;

pub(crate) const FORMAT: Format = Format { name: "terms", version: 1 };
pub(crate) const ANY_CONCEPT: &str = "anything";

/// Who says that a phrase names a concept. The first has the last word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Project,
    Learned,
    /// The built-in list of synonyms.
    Listed,
    Mesh,
    WordNet,
    Genes,
    /// A vocabulary that the user added.
    Added,
}

/// One line. Lists are joined by ` | `, and a concept is an id, a name, or an id and then a name.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Correction<'a> {
    Synonym {
        terms: &'a str,
        concepts: &'a str,
    },
    Not {
        terms: &'a str,
        concepts: &'a str,
    },
    /// Terms that count in technical prose only.
    Technical {
        terms: &'a str,
    },
    Concept {
        id: &'a str,
        category: Category,
        name: &'a str,
    },
    Category {
        id: &'a str,
        category: Category,
        name: &'a str,
    },
    /// Sets aside whatever was learned before.
    FromScratch,
}

impl<'a> Correction<'a> {
    fn parse(line: &'a str) -> std::result::Result<Self, String> {
        let declaration = |rest: &'a str| match rest.trim().splitn(3, ' ').collect::<Vec<_>>()[..] {
            [id, category, name] => Ok((id, category.parse()?, name)),
            _ => Err("write an id, a category and a name".to_owned()),
        };
        if let Some(terms) = line.strip_prefix("@technical ") {
            Ok(Self::Technical { terms })
        } else if let Some(rest) = line.strip_prefix("@concept ") {
            declaration(rest).map(|(id, category, name)| Self::Concept { id, category, name })
        } else if let Some(rest) = line.strip_prefix("@category ") {
            declaration(rest).map(|(id, category, name)| Self::Category { id, category, name })
        } else if line == "@from-scratch" {
            Ok(Self::FromScratch)
        } else {
            let sides =
                line.split_once('=').filter(|(left, right)| left.contains(char::is_alphanumeric) && !right.is_empty());
            let (left, concepts) = sides.ok_or("write \"term = concept\" or \"term != concept\"")?;
            Ok(left
                .strip_suffix('!')
                .map_or(Self::Synonym { terms: left, concepts }, |terms| Self::Not { terms, concepts }))
        }
    }
}

impl fmt::Display for Correction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A term's marks don't count, so those that mean something here can go.
        let safe = |terms: &str| {
            let plain = postil_text::visible(terms).replace(['=', '|', '#', '@', '!'], " ");
            plain.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        match *self {
            Self::Synonym { terms, concepts } => write!(f, "{} = {concepts}", safe(terms)),
            Self::Not { terms, concepts } => write!(f, "{} != {concepts}", safe(terms)),
            Self::Technical { terms } => write!(f, "@technical {}", safe(terms)),
            Self::Concept { id, category, name } => write!(f, "@concept {id} {category} {}", safe(name)),
            Self::Category { id, category, name } => write!(f, "@category {id} {category} {name}"),
            Self::FromScratch => write!(f, "@from-scratch"),
        }
    }
}

pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split('|').map(str::trim).filter(|item| !item.is_empty())
}

#[derive(Clone)]
pub struct Corrections {
    pub(crate) origin: Origin,
    pub(crate) path: PathBuf,
    text: Arc<Cow<'static, str>>,
}

impl Corrections {
    /// For text that Postil wrote. A line that can't be read is one of the vocabulary's problems.
    pub fn new(origin: Origin, name: &str, text: impl Into<Cow<'static, str>>) -> Self {
        Self { origin, path: name.into(), text: Arc::new(text.into()) }
    }

    /// The heading may be left out, as people start these files themselves.
    pub fn read(origin: Origin, path: &Path) -> Result<Self> {
        let corrections = Self { origin, path: path.to_owned(), text: Arc::new(read_text(path)?.into()) };
        if let Some(heading) = corrections.text.lines().next().filter(|&line| is_heading(line)) {
            FORMAT.check(heading, path)?;
        }
        corrections.lines().try_for_each(|line| line.map(drop))?;
        Ok(corrections)
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each with its number.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Result<(usize, Correction<'_>)>> {
        let lines = (1..).zip(self.text.lines().map(str::trim));
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#') && !is_heading(line)).map(
            |(number, line)| {
                let correction =
                    Correction::parse(line).map_err(|why| FileError::new(&self.path, why).on_line(number))?;
                Ok((number, correction))
            },
        )
    }

    /// The lines that are needed before any term is.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = Correction<'_>> {
        self.text.lines().filter(|line| line.starts_with('@')).filter_map(|line| Correction::parse(line.trim()).ok())
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with("postil ") && !line.contains('=')
}
