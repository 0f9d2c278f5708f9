//! word2vec's files: a line of `count dimensions`, and then each word with its numbers, as text or as 4-byte floats.

use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use postil_files::{AtPath, FileError, Lines, Result};

pub const MAX_DIMENSIONS: usize = 4096;
const MAX_WORD_BYTES: usize = 1000;
const MAX_HEADER_BYTES: u64 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Binary,
    Text,
}

pub(super) fn is_word(bytes: &[u8]) -> bool {
    (1..=MAX_WORD_BYTES).contains(&bytes.len()) && !bytes.iter().any(u8::is_ascii_control)
}

pub fn write<'a>(
    path: &Path,
    layout: Layout,
    dimensions: usize,
    words: impl ExactSizeIterator<Item = &'a str>,
    vectors: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    postil_files::write_atomically(path, |out| {
        writeln!(out, "{} {dimensions}", words.len())?;
        for (word, vector) in words.zip(vectors) {
            if !vector.iter().all(|number| number.is_finite()) {
                return Err(io::Error::other("the training diverged; try a narrower window or fewer negatives"));
            }
            write!(out, "{word}")?;
            match layout {
                Layout::Text => vector.iter().try_for_each(|number| write!(out, " {number}"))?,
                Layout::Binary => {
                    out.write_all(b" ")?;
                    vector.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    })
}

/// A file whose header has been read, and fits its size.
pub(super) struct Reader<'a> {
    path: &'a Path,
    bytes: Box<dyn BufRead + Send>,
    count: usize,
    pub dimensions: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        let (mut bytes, mut header) = (postil_files::open(path)?, Vec::new());
        bytes.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut header).at(path)?;
        let wrong = |message: &str| Err(FileError::new(path, message).on_line(1));
        let header = String::from_utf8_lossy(&header);
        let [Ok(count), Ok(dimensions)] = header.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] else {
            return wrong("these are not word2vec vectors, which start with the number of words and of dimensions");
        };
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            return wrong(&format!("the header gives {dimensions} dimensions; Postil reads 1 to {MAX_DIMENSIONS}"));
        }
        // A number takes two bytes at the least, as text.
        let size = path.metadata().at(path)?.len();
        if count as u64 > size / (2 * dimensions as u64) {
            return wrong(&format!(
                "the header promises {count} words of {dimensions} dimensions, in only {size} bytes"
            ));
        }
        Ok(Self { path, bytes, count, dimensions })
    }

    pub(super) fn for_each(mut self, mut take: impl FnMut(&str, &[f32])) -> Result<()> {
        let Self { path, count, dimensions, .. } = self;
        let mut first = Vec::new();
        self.bytes.by_ref().take(64 * MAX_DIMENSIONS as u64).read_until(b'\n', &mut first).at(path)?;
        let mut vector = Vec::with_capacity(dimensions);
        let is_text =
            text_row(&String::from_utf8_lossy(&first), &mut vector).is_some() && vector.len() >= dimensions.min(2);
        let mut bytes = Cursor::new(first).chain(self.bytes);
        let mut found = 0;
        let mut row = |word: Option<&str>, vector: &[f32]| {
            found += 1;
            match word {
                _ if found > count => Err(format!("the file has more words than its header's {count}")),
                Some(word) if vector.len() == dimensions && vector.iter().all(|number| number.is_finite()) => {
                    take(word, vector);
                    Ok(())
                }
                _ => Err(format!("entry {found} is not a word and the {dimensions} numbers that the header promises")),
            }
        };
        if is_text {
            for line in Lines::new(bytes, path) {
                let (at, line) = line?;
                if !line.trim().is_empty() {
                    row(text_row(&line, &mut vector), &vector).at(path).map_err(|error| error.on_line(at + 1))?;
                }
            }
        } else {
            let (mut word, mut numbers) = (Vec::new(), vec![0; 4 * dimensions]);
            while let Some(is_whole) = binary_row(&mut bytes, &mut word, &mut numbers).at(path)? {
                vector.clear();
                vector.extend(numbers.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)));
                // word2vec itself may cut a long word in the middle of a character.
                row(is_whole.then(|| String::from_utf8_lossy(word.trim_ascii())).as_deref(), &vector).at(path)?;
            }
        }
        if found < count {
            return Err(FileError::new(path, format!("the header promises {count} words, and the file has {found}")));
        }
        Ok(())
    }
}

fn text_row<'a>(line: &'a str, vector: &mut Vec<f32>) -> Option<&'a str> {
    let mut fields = line.split_ascii_whitespace();
    let word = fields.next()?;
    vector.clear();
    fields.try_for_each(|field| field.parse().map(|number| vector.push(number))).ok().map(|()| word)
}

/// `None` at the end, and otherwise whether the entry is whole. Some writers end an entry with a line break.
fn binary_row(bytes: &mut impl BufRead, word: &mut Vec<u8>, numbers: &mut [u8]) -> io::Result<Option<bool>> {
    word.clear();
    bytes.take(MAX_WORD_BYTES as u64 + 2).read_until(b' ', word)?;
    if word.trim_ascii().is_empty() && bytes.fill_buf()?.is_empty() {
        return Ok(None);
    }
    match bytes.read_exact(numbers) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(Some(false)),
        read => read.map(|()| Some(word.ends_with(b" ") && is_word(word.trim_ascii()))),
    }
}
