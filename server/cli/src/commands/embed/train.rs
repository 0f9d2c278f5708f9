use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use postil_engine::embed::{Options, train};
use postil_project::Project;
use postil_project::embeddings::{Corpus, Layout, MAX_DIMENSIONS, write};
use postil_report::counted;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files of lines, gzipped or not; - is standard input
    #[arg(required = true, value_name = "CORPUS")]
    paths: Vec<PathBuf>,
    /// word2vec text if it ends in .txt or .vec, and otherwise binary [default: the current vectors]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = up_to(MAX_DIMENSIONS))]
    dimensions: usize,
    /// How far a word's context reaches on each side
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = up_to(50))]
    window: usize,
    /// Negative samples for each pair of words
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = up_to(100))]
    negatives: usize,
    /// Leave out words that occur less often than this
    #[arg(long, value_name = "N", default_value_t = 5)]
    min_count: u64,
    /// Thin out words with more than this share of the corpus; 0 keeps them all
    #[arg(long, value_name = "SHARE", default_value_t = 0.001)]
    sample: f64,
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = up_to(10_000))]
    epochs: usize,
    /// With --threads 1, a seed always gives the same vectors
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The defaults are the paper's already
    #[arg(long = "preset", value_name = "PRESET", value_parser = ["paper"])]
    _preset: Option<String>,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    (1..=most as u64).into()
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { paths, output, dimensions, window, negatives, min_count, sample, epochs, seed, .. } = arguments;
    ensure!((0.0..1.0).contains(&sample), "--sample is a share of the corpus, such as 0.001");
    let project = Project::current()?;
    let output = output.unwrap_or_else(|| project.vectors_path());
    ensure!(!paths.iter().any(|path| is_same(path, &output)), "{} is the corpus; choose another -o", output.display());
    ensure!(!output.is_dir(), "{} is a folder; -o takes a file, such as vectors.bin", output.display());
    let layout = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("txt" | "vec") => Layout::Text,
        Some("gz") => bail!("vectors are written uncompressed; leave out the .gz"),
        _ => Layout::Binary,
    };

    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(ProgressStyle::with_template("Reading: {human_pos} tokens")?);
    let folder = std::path::absolute(&output)?;
    let corpus = Corpus::read(&paths, folder.parent().unwrap_or(&folder), |tokens| bar.inc(tokens as u64))?;
    let tokens = counted(bar.position() as usize, "token");
    ensure!(
        corpus.counts.iter().any(|&count| count >= min_count),
        "no word occurs {min_count} times in the corpus's {tokens}; give more text, or lower --min-count"
    );

    bar.reset();
    bar.set_length((corpus.numbers().len() * epochs) as u64);
    bar.set_style(ProgressStyle::with_template("Training: {wide_bar} {percent}%, {eta} left")?);
    let threads = rayon::current_num_threads();
    let options = Options { dimensions, window, negatives, min_count, sample, epochs, threads, seed };
    let mut embedding = train(corpus.numbers(), &corpus.counts, options, |done| bar.inc(done as u64));
    bar.finish_and_clear();

    let words: Vec<_> = embedding.words.iter().map(|&word| &*corpus.words[word as usize]).collect();
    write(&output, layout, dimensions, words.iter().copied(), embedding.vectors())?;
    eprintln!("Wrote {} from {tokens} to {}.", counted(words.len(), "vector"), output.display());
    if !is_same(&output, &project.vectors_path()) {
        eprintln!("To ask them, run `postil embed similar TERM --vectors {}`.", output.display());
    }
    Ok(())
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
