//! PubMed XML: baseline, update and efetch files. The stream is cut between records, and the pieces parsed in parallel.

use std::io::Read;
use std::path::Path;

use memchr::memmem;
use postil_files::{AtPath, FileError, Result};
use rayon::prelude::*;

use super::xml_record::{Parsed, parse};
use super::{CUT_SHORT, MAX_RECORD_BYTES, Sink, too_long};

const PIECE_BYTES: usize = 256 << 10;
const RECORD_ENDS: [&str; 2] = ["</PubmedArticle>", "</PubmedBookArticle>"];

pub(super) fn read(text: impl Read, path: &Path, sink: Sink) -> Result<()> {
    let mut pieces = Pieces { text, path, rest: Vec::new(), line: 1, ended: false };
    let mut inside_set = None;
    while !pieces.ended {
        let group: Vec<Piece> = pieces.by_ref().take(4 * rayon::current_num_threads()).collect::<Result<_>>()?;
        for parsed in group.par_iter().map(|piece| piece.parse(path)).collect::<Vec<_>>() {
            let parsed = parsed?;
            inside_set = parsed.inside_set.or(inside_set);
            parsed.entries.into_iter().try_for_each(&mut *sink)?;
        }
    }
    match inside_set {
        Some(false) => Ok(()),
        Some(true) => Err(FileError::new(path, CUT_SHORT).on_line(pieces.line)),
        None => Err(FileError::new(path, "this XML has no <PubmedArticleSet>")),
    }
}

struct Piece {
    bytes: Vec<u8>,
    first_line: usize,
}

impl Piece {
    fn parse(&self, path: &Path) -> Result<Parsed> {
        let error = |at: usize, message: &str| {
            FileError::new(path, message)
                .on_line(self.first_line + line_breaks(&self.bytes[..at.min(self.bytes.len())]))
        };
        let text = simdutf8::compat::from_utf8(&self.bytes).map_err(|bad| match bad.error_len() {
            Some(_) => error(bad.valid_up_to(), "this is not UTF-8 text; save the file as UTF-8"),
            None => error(bad.valid_up_to(), CUT_SHORT),
        })?;
        parse(text).map_err(|(at, message)| error(at, &message))
    }
}

fn line_breaks(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

struct Pieces<'a, R> {
    text: R,
    path: &'a Path,
    rest: Vec<u8>,
    line: usize,
    ended: bool,
}

impl<R: Read> Pieces<'_, R> {
    fn cut(&mut self) -> Result<Piece> {
        let mut bytes = std::mem::take(&mut self.rest);
        let end = loop {
            let wanted = PIECE_BYTES.max(bytes.len());
            bytes.reserve(wanted);
            let read = self.text.by_ref().take(wanted as u64).read_to_end(&mut bytes);
            self.ended = read.at(self.path)? < wanted;
            let record_end =
                RECORD_ENDS.iter().find_map(|tag| Some(memmem::rfind(&bytes, tag.as_bytes())? + tag.len()));
            match record_end {
                _ if self.ended => break bytes.len(),
                Some(end) => break end,
                None if bytes.len() >= MAX_RECORD_BYTES => {
                    let piece = Piece { bytes, first_line: self.line };
                    let other_problem = piece.parse(self.path).err().filter(|error| error.message != CUT_SHORT);
                    return Err(other_problem.unwrap_or_else(|| too_long(self.path, self.line)));
                }
                None => {}
            }
        };
        self.rest = bytes.split_off(end);
        let first_line = self.line;
        self.line += line_breaks(&bytes);
        Ok(Piece { bytes, first_line })
    }
}

impl<R: Read> Iterator for Pieces<'_, R> {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Result<Piece>> {
        (!self.ended).then(|| self.cut())
    }
}
