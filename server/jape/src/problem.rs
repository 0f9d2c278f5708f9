use std::fmt::{self, Display};
use std::path::PathBuf;

use postil_text::Span;

/// A grammar, list or manifest as it was loaded.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: String) -> Self {
        let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect();
        Self { path, text, line_starts }
    }

    /// The line that holds an offset, counted from one.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The lines that are not blank, without their endings.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (Span, &str)> {
        let lines =
            self.line_starts.iter().map(|at| (at, self.text[*at..].split(['\n', '\r']).next().unwrap_or_default()));
        lines.filter(|(_, line)| !line.trim().is_empty()).map(|(&at, line)| (Span::new(at, at + line.len()), line))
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
