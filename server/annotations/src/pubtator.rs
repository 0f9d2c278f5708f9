//! PubTator's lines: `PMID|t|title`, `PMID|a|abstract`, and `PMID⇥start⇥end⇥mention⇥type⇥id`.

use std::io::BufRead;
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use postil_files::{FileError, Lines, Result};
use postil_text::Span;

use crate::document::{Quoted, anchor, concept_ids, located};
use crate::{Annotation, Document};

pub(crate) struct Reader<R: BufRead> {
    lines: Peekable<Lines<R>>,
    path: PathBuf,
}

/// The id, the kind of passage, and its text.
fn passage(line: &str) -> Option<(&str, &str, &str)> {
    let mut parts = line.splitn(3, '|');
    Some((parts.next()?, parts.next()?, parts.next()?)).filter(|(id, kind, _)| !id.contains('\t') && kind.len() == 1)
}

fn is_title(line: &str) -> bool {
    passage(line).is_some_and(|(_, kind, _)| kind.eq_ignore_ascii_case("t"))
}

impl<R: BufRead> Reader<R> {
    pub(crate) fn new(lines: Lines<R>, path: &Path) -> Self {
        Self { lines: lines.peekable(), path: path.to_owned() }
    }

    fn document(&self, lines: &[(usize, String)]) -> Result<Document> {
        let (mut document, mut quoted) = (Document::default(), Vec::new());
        for (number, line) in lines {
            let wrong = |message| FileError::new(&self.path, message).on_line(*number);
            if let Some((id, _, text)) = passage(line) {
                if document.id.is_empty() {
                    document.id = id.trim().to_owned();
                } else if !document.text.ends_with(' ') {
                    document.text.push(' ');
                }
                document.text.push_str(text);
                continue;
            }
            match line.split('\t').collect::<Vec<_>>()[..] {
                _ if document.id.is_empty() => {
                    return Err(wrong("expected PubTator's \"PMID|t|title\", BioC, or a brat .ann file"));
                }
                [id, ..] if id.trim() != document.id => {
                    return Err(wrong("expected this document's id, and then a tab"));
                }
                // A relation between concepts.
                [_, kind, _, _, ..] if kind.starts_with(char::is_alphabetic) => {}
                [_, start, end, quote, label, ref rest @ ..] => {
                    let offset = |cell: &str| cell.trim().parse().map_err(|_| wrong("an offset is not a whole number"));
                    let pieces = vec![Span::new(offset(start)?, offset(end)?)];
                    let concepts = concept_ids(rest.first().unwrap_or(&""));
                    let annotation = Annotation { pieces, label: label.trim().to_owned(), concepts };
                    quoted.push(Quoted { annotation, quote: quote.to_owned(), line: Some(*number) });
                }
                _ => return Err(wrong("expected an id, start, end, mention and type, with tabs between them")),
            }
        }
        // PubTator Central lists the mentions of a paper's body too, without the body.
        let is_misplaced =
            |one: &Quoted| one.annotation.span().end > document.text.len() && document.text.contains(&one.quote);
        if !quoted.iter().all(is_misplaced) {
            let length = document.text.chars().count();
            quoted.retain(|one| one.annotation.span().start < length);
        }
        document.annotations = anchor(&document.text, &quoted).map_err(|wrong| located(&self.path, wrong))?;
        Ok(document)
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Document>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut own = Vec::new();
        while let Some(line) =
            self.lines.next_if(|line| own.is_empty() || !line.as_ref().is_ok_and(|(_, l)| is_title(l)))
        {
            match line {
                Ok((_, text)) if text.trim().is_empty() || text.starts_with('#') => {}
                Ok(line) => own.push(line),
                Err(error) => return Some(Err(error)),
            }
        }
        (!own.is_empty()).then(|| self.document(&own))
    }
}
