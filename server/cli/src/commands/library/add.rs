use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use postil_library::{AddError, Added, Import, Input, Library, Writer};
use postil_project::Project;
use postil_report::escape::terminal;
use postil_vocab::Vocabulary;

use postil_report::counted;

/// In a folder, only files with these endings are read, gzipped or not.
const EXTENSIONS: [&str; 9] = ["xml", "nbib", "medline", "ris", "csv", "tsv", "txt", "jsonl", "ndjson"];
const UNKNOWN_NAMES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files, gzipped or not, or folders of them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct Filter {
    /// Keep only papers with a concept under these MeSH tree prefixes, such as C10,D
    #[arg(long, value_name = "TREES", value_delimiter = ',', value_parser = tree_prefix)]
    pub(super) under: Vec<String>,
    /// Leave abstracts out, to save disk
    #[arg(long)]
    pub(super) no_abstracts: bool,
}

fn tree_prefix(typed: &str) -> Result<String> {
    Ok(typed.trim().to_uppercase())
}

impl Filter {
    pub(super) fn import<'a>(&self, vocabulary: &'a Vocabulary) -> Result<Import<'a>> {
        for branch in &self.under {
            ensure!(
                !vocabulary.under(branch).is_empty(),
                "no MeSH tree number starts with \"{branch}\"; try C or C10.228"
            );
        }
        Ok(Import { branches: self.under.clone(), abstracts: !self.no_abstracts, ..Import::new(vocabulary) })
    }
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let project = Project::current()?;
    let (folder, vocabulary) = (project.library_folder(), project.vocabulary()?);
    let import = arguments.filter.import(&vocabulary)?;
    let files = arguments.paths.iter().flat_map(|path| postil_files::files_under(path, is_export));
    let files = files.collect::<postil_files::Result<Vec<_>>>()?;
    ensure!(!files.is_empty(), "there is nothing to add: no file there ends in .{}", EXTENSIONS.join(", ."));

    let outcome = add_all(&mut Writer::open(&folder)?, &files, &import);
    let holds = counted(Library::open(&folder)?.len(), "record");
    let failures = outcome.with_context(|| format!("could not write the library, which still holds {holds}"))?;
    eprintln!("The library holds {holds}.");
    if failures > 0 {
        bail!("{} could not be added", counted(failures, "file"));
    }
    Ok(())
}

fn is_export(path: &Path) -> bool {
    postil_files::has_extension(path, &EXTENSIONS)
}

pub(super) fn byte_progress(total: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left {msg}")?;
    Ok(ProgressBar::new(total).with_style(style))
}

/// Returns how many files were left out.
fn add_all(writer: &mut Writer, files: &[PathBuf], import: &Import) -> Result<usize> {
    let size = |file: &PathBuf| file.metadata().map_or(0, |metadata| metadata.len());
    let bar = byte_progress(files.iter().map(size).sum())?;
    let (mut failures, mut unknown) = (0, BTreeMap::new());
    for file in files {
        let end = bar.position() + size(file);
        let added = Input::file(file).map_err(AddError::Input).and_then(|mut input| {
            input.bytes = Box::new(bar.wrap_read(input.bytes));
            writer.add(input, import)
        });
        let line = match added {
            Ok(added) => {
                let line = format!("{}: {}", file.display(), describe(&added));
                added.unknown.into_iter().for_each(|(name, count)| *unknown.entry(name).or_default() += count);
                line
            }
            Err(AddError::Input(error)) => {
                failures += 1;
                format!("error: {error}")
            }
            Err(error) => return Err(error.into()),
        };
        bar.suspend(|| eprintln!("{}", terminal(&line)));
        bar.set_position(end);
    }
    bar.set_message("(writing)");
    writer.commit()?;
    bar.finish_and_clear();
    report_unknown(unknown);
    Ok(failures)
}

pub(super) fn describe(added: &Added) -> String {
    let Some(format) = added.format else { return "already in the library".into() };
    let counts = [
        (added.new, "new"),
        (added.updated, "updated"),
        (added.unchanged, "unchanged"),
        (added.deleted, "deleted"),
        (added.filtered, "outside the chosen trees"),
        (added.blank, "left out for having no PMID, DOI, title or abstract"),
    ];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts.map(|(count, what)| format!("{} {what}", HumanCount(*count as u64))).collect();
    format!("{} ({})", if parts.is_empty() { "no records".into() } else { parts.join(", ") }, format.name())
}

fn report_unknown(unknown: BTreeMap<String, usize>) {
    let mut names: Vec<_> = unknown.into_iter().collect();
    names.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    if !names.is_empty() {
        eprintln!("The vocabulary lacks {}, kept as written:", counted(names.len(), "heading or substance name"));
    }
    for (name, count) in names.iter().take(UNKNOWN_NAMES_SHOWN) {
        eprintln!("  {} ({})", terminal(name), counted(*count, "record"));
    }
    if names.len() > UNKNOWN_NAMES_SHOWN {
        eprintln!("  and {} more", names.len() - UNKNOWN_NAMES_SHOWN);
    }
}
