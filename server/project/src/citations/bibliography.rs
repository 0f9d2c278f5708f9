//! Finds a document's bibliography, and reads what identifies each entry. A broken entry costs only itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use postil_library::Record;
use postil_report::citation;
use postil_text::{Markup, Span};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::identifier::{Identifier, identifiers};
use super::{is_in_latex_comment, pattern};
use crate::{Analyser, Input};

/// How far up a chapter looks for its main file, or a page for its Quarto project.
const FOLDERS_UP: usize = 3;
const MOST_FILES: usize = 100;

pub(super) struct Entry {
    pub(super) identifiers: Vec<Identifier>,
    pub(super) title: Option<String>,
}

pub(super) type Entries = FxHashMap<String, Entry>;

pub(super) struct Bibliography {
    /// As declared. They need not exist.
    pub(super) files: Vec<PathBuf>,
    entries: Vec<Arc<Entries>>,
}

impl Bibliography {
    pub(super) fn of(analyser: &Analyser, input: Input) -> Self {
        let files = input.path.and_then(Path::parent).map(|folder| declared_files(input, folder)).unwrap_or_default();
        let mut bibliography = Self::in_files(analyser, files);
        if let Some((_, items)) = input.text.split_once("\\begin{thebibliography}") {
            bibliography.entries.push(Arc::new(entries(items)));
        }
        bibliography
    }

    pub(super) fn in_files(analyser: &Analyser, files: Vec<PathBuf>) -> Self {
        let read = |path: &PathBuf| {
            let stamp = postil_files::stamp(path);
            let mut known = analyser.citation_memo.files.lock();
            if known.get(path).is_none_or(|(old, _)| *old != stamp) {
                known.insert(path.clone(), (stamp, Arc::new(entries(&read_leniently(path)))));
            }
            known[path].1.clone()
        };
        Self { entries: files.iter().map(read).collect(), files }
    }

    pub(super) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find_map(|entries| entries.get(key))
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Entry)> {
        self.entries.iter().flat_map(|entries| entries.iter())
    }

    pub(super) fn key_of(&self, record: &Record) -> Option<&String> {
        let letters = |title: &str| title.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
        let title = letters(&record.title);
        let is_same = |entry: &Entry| match &entry.identifiers[..] {
            [] => !title.is_empty() && entry.title.as_deref().is_some_and(|own| letters(own) == title),
            identifiers => identifiers.iter().any(|identifier| identifier.is_of(record)),
        };
        self.all().filter(|(_, entry)| is_same(entry)).map(|(key, _)| key).min()
    }

    /// BibTeX takes keys that differ in case for the same.
    pub(super) fn unused_key(&self, record: &Record) -> String {
        citation::bibtex_key(record, &self.all().map(|(key, _)| key.to_lowercase()).collect())
    }
}

/// Keys and identifiers are ASCII, so an old file in another encoding still gives them.
fn read_leniently(path: &Path) -> String {
    let mut bytes = Vec::new();
    if let Some(Ok(file)) = path.is_file().then(|| postil_files::open(path)) {
        let _ = std::io::Read::read_to_end(&mut std::io::Read::take(file, 256 << 20), &mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// BibTeX's entries, or LaTeX's `\bibitem`s.
fn entries(text: &str) -> Entries {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"@[A-Za-z]+[ \t]*[{(][ \t\r\n]*([^,= \t\r\n]+)[ \t]*,|\\bibitem(?:\[[^\]]*\])?\{([^{}]+)\}")
    });
    static TITLE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)[, \t\n](?i-u:title)[ \t]*=[ \t]*(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}|"([^"]*)")"#)
    });
    // An abstract or a note may name other papers.
    static ABOUT_OTHERS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u:abstract|annote|annotation|file)[ \t]*=.*"));
    let starts: Vec<_> = START.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2))).collect();
    let ends = starts.iter().skip(1).map(|next| next.start()).chain([text.len()]);
    let entry = |(key, end): (&regex::Match, usize)| {
        let fields = ABOUT_OTHERS.replace_all(&text[key.end()..end], "");
        let title = TITLE.captures(&fields).and_then(|found| found.get(1).or(found.get(2)));
        let title =
            title.map(|title| title.as_str().replace(['{', '}'], "").split_whitespace().collect::<Vec<_>>().join(" "));
        (
            key.as_str().to_owned(),
            Entry { identifiers: identifiers(&fields).map(|(_, identifier)| identifier).collect(), title },
        )
    };
    // The first of two entries with one key counts.
    starts.iter().zip(ends).map(entry).collect::<Vec<_>>().into_iter().rev().collect()
}

fn declared_files(input: Input, folder: &Path) -> Vec<PathBuf> {
    let names = |text: &str, folder: &Path| -> Vec<PathBuf> {
        let names = if input.markup == Markup::Latex { named_in_latex(text) } else { named_in_yaml(text) };
        names.iter().take(MOST_FILES).map(|name| folder.join(name)).collect()
    };
    let own = match input.markup {
        Markup::Plain => return Vec::new(),
        Markup::Markdown => front_matter(input.text).map_or("", |span| &input.text[span]),
        Markup::Latex => input.text,
    };
    let mut files = names(own, folder);
    if files.is_empty() && !input.text.contains("\\documentclass") {
        let stem = input.path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let mut mains = folder
            .ancestors()
            .take(FOLDERS_UP)
            .flat_map(|folder| main_files(folder, input.markup).into_iter().map(move |main| (folder, main)));
        let declared = mains.find_map(|(folder, main)| {
            let text = read_leniently(&main);
            let is_ours = input.markup == Markup::Markdown
                || text.contains(&format!("{stem}}}"))
                || text.contains(&format!("{stem}.tex}}"));
            Some(names(&text, folder)).filter(|files| is_ours && !files.is_empty())
        });
        files = declared.unwrap_or_default();
    }
    files
}

/// The files in a folder that may declare a bibliography on behalf of others.
fn main_files(folder: &Path, markup: Markup) -> Vec<PathBuf> {
    if markup == Markup::Markdown {
        return ["_metadata.yml", "_quarto.yml", "_quarto.yaml", "index.Rmd"].map(|name| folder.join(name)).into();
    }
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| Markup::of_file(path) == Some(markup)).collect();
    files.sort();
    files
}

/// The YAML between a Markdown file's opening fences.
pub(super) fn front_matter(text: &str) -> Option<Span> {
    static FENCED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?sRm)\A\x{feff}?---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*$"));
    Some(FENCED.captures(text)?.get(1)?.range().into())
}

fn named_in_yaml(yaml: &str) -> Vec<String> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*bibliography:(.*(?:\n[ \t]*- .*)*)"));
    let value = FIELD.captures(yaml).and_then(|found| found.get(1)).map_or("", |value| value.as_str());
    let names = value.lines().map(|line| line.split(" #").next().unwrap_or(line)).flat_map(|line| line.split(','));
    let names = names.map(|name| name.trim().trim_start_matches("- ").trim_matches([' ', '[', ']', '"', '\'']));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn named_in_latex(text: &str) -> Vec<String> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\\(?:bibliography|addbibresource)(?:\[[^\]]*\])?\{([^{}]+)\}"));
    let lists = COMMAND
        .captures_iter(text)
        .filter_map(|found| found.get(1))
        .filter(|list| !is_in_latex_comment(text, list.start()));
    let names = lists.flat_map(|list| list.as_str().split(','));
    names.map(|name| format!("{}.bib", name.trim().trim_end_matches(".bib"))).collect()
}
