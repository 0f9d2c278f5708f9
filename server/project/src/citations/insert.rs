//! Cites a paper so that the document still builds.

use std::path::{Path, PathBuf};

use postil_files::{AtPath, FileError, Result};
use postil_library::Record;
use postil_report::{citation, escape};
use postil_text::{Markup, Span};

use super::bibliography::{Bibliography, front_matter};
use crate::project::inside;
use crate::{Analyser, Input};

const NEW_BIBLIOGRAPHY: &str = "references.bib";

pub struct Insertion {
    /// Texts to put into the document, each at an offset.
    pub edits: Vec<(usize, String)>,
    /// Unless the bibliography has the paper already.
    pub entry: Option<NewEntry>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct NewEntry {
    pub key: String,
    pub bibtex: String,
}

impl Analyser {
    /// How to cite a paper at the end of a sentence, or why it cannot be done.
    pub fn cite(&self, input: Input, sentence: Span, record: &Record) -> Result<Insertion> {
        let at = sentence.start + input.text[sentence].trim_end_matches(['.', '!', '?', ':']).len();
        if input.markup == Markup::Plain || input.path.is_none() {
            let name =
                record.pmid.map(|pmid| format!("PMID: {pmid}")).or(record.doi.as_ref().map(|doi| format!("doi:{doi}")));
            let name = name.unwrap_or_else(|| citation::author_and_year(record));
            return Ok(Insertion {
                edits: vec![(at, format!(" ({})", escape::prose(&name, input.markup)))],
                entry: None,
            });
        }
        let marker = |key: &str| {
            (at, if input.markup == Markup::Latex { format!("~\\cite{{{key}}}") } else { format!(" [@{key}]") })
        };
        let mut bibliography = Bibliography::of(self, input);
        if let Some(key) = bibliography.key_of(record) {
            return Ok(Insertion { edits: vec![marker(key)], entry: None });
        }
        if let Some(end) = input.text.find("\\end{thebibliography}").filter(|_| input.markup == Markup::Latex) {
            let key = bibliography.unused_key(record);
            let item = format!("\\bibitem{{{key}}} {}\n", escape::latex(&citation::plain(record)));
            return Ok(Insertion {
                edits: vec![marker(&key), (end, in_line_endings_of(input.text, item))],
                entry: None,
            });
        }
        let file = self.file_for_entries(input, &bibliography)?;
        let mut edits = Vec::new();
        if bibliography.files.is_empty() {
            edits = declarations(input);
            if edits.is_empty() {
                return Err(FileError::new(file, "no main file declares a bibliography; add \\bibliography to it"));
            }
            bibliography = Bibliography::in_files(self, vec![file]);
        }
        let known = bibliography.key_of(record).cloned();
        let key = known.clone().unwrap_or_else(|| bibliography.unused_key(record));
        edits.push(marker(&key));
        edits.sort();
        Ok(Insertion {
            edits,
            entry: known.is_none().then(|| NewEntry { bibtex: citation::bibtex(record, &key), key }),
        })
    }

    /// The first declared BibTeX file that may be written.
    fn file_for_entries(&self, input: Input, bibliography: &Bibliography) -> Result<PathBuf> {
        let document = input.path.unwrap_or(Path::new("untitled"));
        if bibliography.files.is_empty() {
            return Ok(document.with_file_name(NEW_BIBLIOGRAPHY));
        }
        let is_writable = |file: &&PathBuf| {
            file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bib"))
                && self.project.root().is_none_or(|root| inside(root, file).is_ok())
        };
        let message = "its bibliography has no .bib file inside the project; add one to it";
        bibliography.files.iter().find(is_writable).cloned().ok_or_else(|| FileError::new(document, message))
    }
}

/// Appends an entry to the document's bibliography, once. The file's own bytes stay as they are.
pub fn add_entry(analyser: &Analyser, input: Input, entry: &NewEntry) -> Result<()> {
    let file = analyser.file_for_entries(input, &Bibliography::of(analyser, input))?;
    if Bibliography::in_files(analyser, vec![file.clone()]).entry(&entry.key).is_some() {
        return Ok(());
    }
    // A link to the file must stay a link.
    let (file, old) = if file.exists() {
        (file.canonicalize().at(&file)?, std::fs::read(&file).at(&file)?)
    } else {
        (file, Vec::new())
    };
    if let Some(root) = analyser.project.root() {
        inside(root, &file)?;
    }
    if old.contains(&0) {
        return Err(FileError::new(file, "this is not UTF-8 text; save the file as UTF-8"));
    }
    let gap = if old.is_empty() {
        ""
    } else if old.ends_with(b"\n") {
        "\n"
    } else {
        "\n\n"
    };
    let added = in_line_endings_of(&String::from_utf8_lossy(&old), format!("{gap}{}\n", entry.bibtex.trim_end()));
    postil_files::write_atomically(&file, |out| out.write_all(&[&old, added.as_bytes()].concat()))
}

/// Names a new bibliography in a document that has none. A chapter of LaTeX cannot; its main file has to.
fn declarations(Input { text, markup, .. }: Input) -> Vec<(usize, String)> {
    let before = |mark: &str, lines: String| text.rfind(mark).map(|at| (at, lines));
    let unless_present = |command: &str, arguments: &str| {
        if text.contains(command) { String::new() } else { format!("{command}{arguments}\n") }
    };
    let field = format!("bibliography: {NEW_BIBLIOGRAPHY}\n");
    let edits = match (markup, front_matter(text)) {
        (Markup::Latex, _) if text.contains("{biblatex}") => vec![
            before("\\begin{document}", format!("\\addbibresource{{{NEW_BIBLIOGRAPHY}}}\n")),
            before("\\end{document}", unless_present("\\printbibliography", "")),
        ],
        (Markup::Latex, _) => {
            let (style, name) =
                (unless_present("\\bibliographystyle", "{plain}"), NEW_BIBLIOGRAPHY.trim_end_matches(".bib"));
            vec![before("\\end{document}", format!("{style}\\bibliography{{{name}}}\n"))]
        }
        (_, Some(yaml)) => vec![Some((yaml.end, field))],
        (_, None) => {
            vec![Some((text.len() - text.trim_start_matches('\u{feff}').len(), format!("---\n{field}---\n\n")))]
        }
    };
    edits.into_iter().flatten().map(|(at, lines)| (at, in_line_endings_of(text, lines))).collect()
}

fn in_line_endings_of(model: &str, text: String) -> String {
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}
