use crate::Span;

/// Where a text's lines start. A line ends at LF, CRLF or CR, and nowhere else.
#[derive(Debug, Clone)]
pub struct LineIndex {
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(ends.map(|end| end + 1)).collect() }
    }

    /// The line that holds an offset, counted from zero, and that line's start.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, self.starts[line])
    }

    /// A line without its ending. Past the last line, the text's end.
    pub fn span(&self, text: &str, line: usize) -> Span {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(text.len());
        let start = start_of(line);
        Span::new(start, start + text[start..start_of(line + 1)].trim_end_matches(['\r', '\n']).len())
    }
}
