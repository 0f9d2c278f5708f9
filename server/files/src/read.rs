//! The one way in for users' files: gzipped or not, UTF-8 or UTF-16 with a byte order mark.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use walkdir::WalkDir;

use crate::{AtPath, FileError, Result};

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// The most text that is held in memory at once: one line, or one file that is read whole.
const MAX_TEXT_BYTES: u64 = 32 << 20;
const BUFFER_BYTES: usize = 128 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Opens a file as a stream of UTF-8, whatever it is called. The bytes are not yet validated.
pub fn open(path: &Path) -> Result<Box<dyn BufRead + Send>> {
    if path == Path::new(STDIN) { decode(io::stdin()) } else { File::open(path).and_then(decode) }.at(path)
}

/// As [`open`], for bytes from elsewhere.
pub fn decode<'a>(bytes: impl Read + Send + 'a) -> io::Result<Box<dyn BufRead + Send + 'a>> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
    let gzipped = bytes.fill_buf()?.starts_with(&GZIP_MAGIC);
    let plain: Box<dyn Read + Send> = if gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, text)))
}

/// Reads a whole text file, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).at(path)?;
    into_text(bytes, path, 1)
}

fn into_text(bytes: Vec<u8>, path: &Path, first_line: usize) -> Result<String> {
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        let message = format!("the text is longer than the limit of {} MB; split it", MAX_TEXT_BYTES >> 20);
        return Err(FileError::new(path, message).on_line(first_line));
    }
    String::from_utf8(bytes).map_err(|error| {
        let breaks = error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&b| b == b'\n').count();
        FileError::new(path, "this is not UTF-8 text; save the file as UTF-8").on_line(first_line + breaks)
    })
}

/// Streams a text file's lines.
pub fn lines(path: &Path) -> Result<Lines<Box<dyn BufRead + Send>>> {
    Ok(Lines::new(open(path)?, path))
}

/// Lines without their endings, each with its number from one. The first error ends them.
pub struct Lines<R> {
    reader: Option<R>,
    path: PathBuf,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R, path: &Path) -> Self {
        Self { reader: Some(reader), path: path.to_owned(), number: 0 }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<(usize, String)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.number += 1;
        let mut bytes = Vec::new();
        let line = match self.reader.as_mut()?.take(MAX_TEXT_BYTES + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => return None,
            Ok(_) if self.number == 1 && !bytes.ends_with(b"\n") && bytes.trim_ascii_end().contains(&b'\r') => {
                Err(FileError::new(&self.path, "its lines end in CR alone; save it with LF or CRLF"))
            }
            Ok(_) => into_text(bytes, &self.path, self.number),
            Err(error) => Err(FileError::new(&self.path, error).on_line(self.number)),
        };
        if line.is_err() {
            self.reader = None;
        }
        Some(line.map(|mut line| {
            line.truncate(line.trim_end_matches(['\r', '\n']).len());
            (self.number, line)
        }))
    }
}

/// A file stands for itself, and a folder for the `wanted` files in it, in name order, without hidden ones.
pub fn files_under(path: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let paths = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(shown);
    paths
        .map(|entry| entry.map(walkdir::DirEntry::into_path).at(path))
        .filter(|found| found.as_ref().map_or(true, |file| file.is_file() && wanted(file)))
        .collect()
}

/// In any letter case, and under `.gz` too.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

pub fn first_link_under(folder: &Path) -> Option<PathBuf> {
    let mut entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries.find(walkdir::DirEntry::path_is_symlink).map(walkdir::DirEntry::into_path)
}

/// Changes when a file does. A missing file has none.
pub type Stamp = Option<(std::time::SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}
