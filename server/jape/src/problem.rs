use std::fmt::{self, Display};
use std::path::PathBuf;

use postil_text::{LineIndex, Span};

/// A grammar, list or manifest as it was loaded.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    lines: LineIndex,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: String) -> Self {
        Self { path, lines: LineIndex::new(&text), text }
    }

    /// The line that holds an offset, counted from one.
    pub fn line_of(&self, offset: usize) -> usize {
        self.lines.line_of(offset).0 + 1
    }

    /// The lines that are not blank, without their endings.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (Span, &str)> {
        let spans = (0..self.line_of(self.text.len())).map(|line| self.lines.span(&self.text, line));
        spans.map(|span| (span, &self.text[span])).filter(|(_, line)| !line.trim().is_empty())
    }

    pub fn error(&self, span: Span, message: impl Display) -> Problem {
        let (path, line) = (self.path.clone(), self.line_of(span.start));
        Problem { path, span, line, severity: Severity::Error, message: message.to_string() }
    }

    pub fn warning(&self, span: Span, message: impl Display) -> Problem {
        Problem { severity: Severity::Warning, ..self.error(span, message) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The rules cannot load.
    Error,
    /// They load, but hardly do what their author meant.
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    pub path: PathBuf,
    pub span: Span,
    /// Counted from one.
    pub line: usize,
    pub severity: Severity,
    pub message: String,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path.display(), self.line, self.message)
    }
}
