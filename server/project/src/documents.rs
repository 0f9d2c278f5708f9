//! Reads the documents that paths on a command line stand for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_files::{FileError, Result, STDIN};
use postil_text::Markup;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// A file, or a row of JSON Lines.
#[derive(Debug, Clone)]
pub struct Document {
    /// A file's path, or a row's own id with its JSON type.
    pub id: Value,
    pub text: String,
    pub markup: Markup,
    pub path: Arc<Path>,
    /// A row's line in its file.
    pub line: Option<usize>,
    /// Rows that share this are consecutive sentences of one text.
    pub doc: Option<Value>,
    /// A row's own annotations, not yet parsed.
    pub annotations: Option<Box<RawValue>>,
}

impl Document {
    /// The id as people write it.
    pub fn name(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    pub fn error(&self, message: impl std::fmt::Display) -> FileError {
        FileError { line: self.line, ..FileError::new(&*self.path, message) }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"id\" and \"text\"")]
struct Row {
    #[serde(alias = "ID", alias = "Id")]
    id: Option<Value>,
    #[serde(alias = "TEXT", alias = "Text")]
    text: String,
    doc: Option<Value>,
    annotations: Option<Box<RawValue>>,
}

type Documents = Box<dyn Iterator<Item = Result<Document>> + Send>;

/// Streams documents in order. A bad file or row is an error in its place, and the rest follow.
pub fn documents(paths: &[PathBuf]) -> impl Iterator<Item = Result<Document>> + Send {
    let is_document = |path: &Path| holds_rows(path) || Markup::of_file(path).is_some();
    let files = paths.iter().flat_map(move |path| postil_files::files_under(path, is_document));
    files.flat_map(|file| {
        file.and_then(|path| read(path.into())).unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
    })
}

fn holds_rows(path: &Path) -> bool {
    path == Path::new(STDIN) || postil_files::has_extension(path, &["jsonl", "ndjson"])
}

fn read(path: Arc<Path>) -> Result<Documents> {
    if holds_rows(&path) {
        let is_blank = |line: &Result<(usize, String)>| line.as_ref().is_ok_and(|(_, json)| json.trim().is_empty());
        let mut lines = postil_files::lines(&path)?.filter(move |line| !is_blank(line)).peekable();
        if let Some(Ok((line, json))) = lines.peek()
            && json.trim_start().starts_with('[')
        {
            return Err(FileError::new(&*path, "this is a JSON array; write one object on each line").on_line(*line));
        }
        return Ok(Box::new(lines.map(move |line| line.and_then(|(number, json)| row(&path, number, &json)))));
    }
    let Some(markup) = Markup::of_file(&path) else {
        postil_files::open(&path)?;
        return Err(FileError::new(&*path, "Postil reads .txt, .md, .qmd, .Rmd, .tex and .jsonl files"));
    };
    let (id, text) = (path.to_string_lossy().into(), postil_files::read_text(&path)?);
    Ok(Box::new([Ok(Document { id, text, markup, path, line: None, doc: None, annotations: None })].into_iter()))
}

fn row(path: &Arc<Path>, line: usize, json: &str) -> Result<Document> {
    let Row { id, text, doc, annotations } = serde_json::from_str(json).map_err(|error| {
        FileError::new(&**path, error.to_string().replace(" at line 1 column ", ", at column ")).on_line(line)
    })?;
    let id = id.unwrap_or_else(|| format!("{}:{line}", path.display()).into());
    Ok(Document { id, text, markup: Markup::Plain, path: path.clone(), line: Some(line), doc, annotations })
}
