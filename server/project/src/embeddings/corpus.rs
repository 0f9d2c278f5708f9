//! Reads lines of tokens once, into a temporary file of word numbers. Only the distinct words stay in memory.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use postil_engine::embed::LINE_END;
use postil_files::{AtPath, FileError, Result};
use rustc_hash::FxHashMap;

use super::file::is_word;

pub struct Corpus {
    /// By number.
    pub words: Vec<Box<str>>,
    pub counts: Vec<u64>,
    numbers: Mmap,
}

impl Corpus {
    /// The temporary file goes in `folder`. `progress` hears how many tokens each line had.
    pub fn read(paths: &[PathBuf], folder: &Path, mut progress: impl FnMut(usize)) -> Result<Self> {
        let file = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).at(folder)?;
        let mut out = BufWriter::with_capacity(1 << 20, &file);
        let (mut known, mut counts, mut numbers) = (FxHashMap::<Box<str>, u32>::default(), Vec::new(), Vec::new());
        for path in paths {
            for line in postil_files::lines(path)? {
                let (at, line) = line?;
                if at == 1 && ["{\"", "<?xml", "PMID- "].iter().any(|start| line.starts_with(start)) {
                    return Err(
                        FileError::new(path, "expected lines of tokens; `postil prepare` makes them").on_line(1)
                    );
                }
                numbers.clear();
                for word in tokens(&line).split_ascii_whitespace() {
                    let number = match known.get(word) {
                        Some(&number) => number,
                        None if !is_word(word.as_bytes()) => continue,
                        None => {
                            counts.push(0);
                            *known.entry(word.into()).or_insert(counts.len() as u32 - 1)
                        }
                    };
                    counts[number as usize] += 1;
                    numbers.push(number);
                }
                progress(numbers.len());
                numbers.push(LINE_END);
                out.write_all(bytemuck::cast_slice(&numbers)).at(folder)?;
            }
        }
        // An empty file would map to an address that is not aligned.
        out.write_all(&LINE_END.to_ne_bytes()).and_then(|()| out.flush()).at(folder)?;
        let mut words = vec![Box::default(); counts.len()];
        known.into_iter().for_each(|(word, number)| words[number as usize] = word);
        // SAFETY: the file has no name, so nothing else can change it.
        Ok(Self { words, counts, numbers: unsafe { Mmap::map(&file) }.at(folder)? })
    }

    pub fn numbers(&self) -> &[u32] {
        bytemuck::cast_slice(&self.numbers)
    }
}

/// Without the id and year that `prepare` puts first.
fn tokens(line: &str) -> &str {
    let is_year = |cell: &str| cell == "unknown" || cell.len() == 4 && cell.parse::<u16>().is_ok();
    let after_id = line.split_once('\t').and_then(|(_, rest)| rest.split_once('\t'));
    after_id.filter(|(year, tokens)| is_year(year) && !tokens.contains('\t')).map_or(line, |(_, tokens)| tokens)
}
