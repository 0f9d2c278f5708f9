//! Tells annotated files from documents by how they start, since either may be a `.txt` file or a pipe.

use std::io::{self, BufRead, Read};
use std::iter::once;
use std::path::{Path, PathBuf};

use postil_files::{AtPath, FileError, Result, STDIN, files_under, has_extension};
use postil_project::documents;

const HEAD_BYTES: u64 = 4096;
/// In a folder, only files with these endings are read, gzipped or not.
const ANNOTATED: [&str; 3] = ["pubtator", "xml", "biocjson"];
const OTHERS: [&str; 8] = ["json", "jsonl", "ndjson", "txt", "md", "qmd", "rmd", "tex"];

pub(super) enum Input {
    Annotated(postil_annotations::Document),
    Prose(postil_project::Document),
}

impl Input {
    pub(super) fn id(&self) -> String {
        match self {
            Self::Annotated(document) => document.id.clone(),
            Self::Prose(document) => document.name(),
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Annotated(document) => &document.text,
            Self::Prose(document) => &document.text,
        }
    }
}

type Inputs<'a> = Box<dyn Iterator<Item = Result<Input>> + Send + 'a>;

pub(super) fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_wanted = |path: &Path| has_extension(path, &ANNOTATED) || has_extension(path, &OTHERS);
    paths.iter().flat_map(|path| files_under(path, is_wanted)).collect()
}

pub(super) fn inputs(files: &[PathBuf]) -> impl Iterator<Item = Result<Input>> + Send {
    files.iter().flat_map(|file| -> Inputs {
        match is_annotated(file) {
            Ok(true) => Box::new(postil_annotations::read(file).map(|read| read.map(Input::Annotated))),
            Ok(false) => Box::new(documents(std::slice::from_ref(file)).map(|read| read.map(Input::Prose))),
            Err(error) => Box::new(once(Err(error))),
        }
    })
}

fn is_annotated(path: &Path) -> Result<bool> {
    let mut head = Vec::new();
    if path == Path::new(STDIN) {
        let mut stdin = io::stdin().lock();
        let waiting = stdin.fill_buf().and_then(postil_files::decode).at(path)?;
        // This is only what has arrived, so gzip may well end early.
        let _ = waiting.take(HEAD_BYTES).read_to_end(&mut head);
    } else if path.is_file() {
        postil_files::open(path)?.take(HEAD_BYTES).read_to_end(&mut head).at(path)?;
    } else {
        // A named pipe can be read only once.
        return Ok(true);
    }
    let head = String::from_utf8_lossy(&head);
    let first = head.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let has = |signs: &[&str]| signs.iter().any(|sign| head.contains(sign));
    match first.chars().next() {
        _ if first.starts_with("PMID- ") || first.starts_with("TY  - ") || has(&["<PubmedArticleSet"]) => {
            Err(FileError::new(path, "add these records with `postil library add`, and then run `postil prepare`"))
        }
        _ if has_extension(path, &ANNOTATED) => Ok(true),
        Some('<') => Ok(has(&["<collection"])),
        Some('{') => Ok(has(&["\"passages\"", "\"documents\""])),
        _ => Ok(first.split('|').nth(1).is_some_and(|kind| kind.eq_ignore_ascii_case("t")) && !first.starts_with('|')),
    }
}
