//! A text and the client's positions in it. Every position is clamped.

use postil_text::{LineIndex, Offsets, Span, Unit};
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent};

#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) source: String,
    unit: Unit,
    lines: LineIndex,
    offsets: Offsets,
}

impl Text {
    pub(crate) fn new(source: String, unit: Unit) -> Self {
        Self { lines: LineIndex::new(&source), offsets: Offsets::new(&source, unit), source, unit }
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let (line, start) = self.lines.line_of(offset);
        Position::new(line as u32, (self.offsets.to_units(offset) - self.offsets.to_units(start)) as u32)
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub(crate) fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let offset =
            self.offsets.to_byte(self.offsets.to_units(line.start) + position.character as usize).min(line.end);
        (0..=offset).rfind(|&offset| self.source.is_char_boundary(offset)).unwrap_or(0)
    }

    pub(crate) fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub(crate) fn line(&self, line: usize) -> Span {
        self.lines.span(&self.source, line)
    }

    /// The text after a change, and the offset at which that change ends.
    pub(crate) fn changed(&self, change: TextDocumentContentChangeEvent) -> (Self, usize) {
        let Some(span) = change.range.map(|range| self.span(range)) else {
            let same = self.source.bytes().zip(change.text.bytes()).take_while(|(old, new)| old == new).count();
            return (Self::new(change.text, self.unit), same);
        };
        let source = [&self.source[..span.start], &change.text, &self.source[span.end..]].concat();
        (Self::new(source, self.unit), span.start + change.text.len())
    }
}
