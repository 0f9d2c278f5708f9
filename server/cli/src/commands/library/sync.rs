//! `postil library sync`: PubMed's baseline and its daily updates.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::sync_channel;

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use postil_library::{Import, Input, Writer};
use postil_ncbi::{Downloader, RemoteFile};
use postil_project::Project;
use postil_report::counted;

use super::add::{Filter, byte_progress, describe};

/// A library's size for each byte of NLM's files, rounded up from one baseline file and one update file.
const STORED_PER_BYTE: f64 = 1.2;
const STORED_PER_BYTE_WITHOUT_ABSTRACTS: f64 = 0.5;
/// A smaller download starts without asking.
const LARGE_DOWNLOAD: u64 = 2_000_000_000;

#[derive(clap::Args)]
#[command(after_help = "--under and --no-abstracts are remembered. Run it again to resume, or to bring new updates.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    filter: Filter,
    /// Drop the --under and --no-abstracts of earlier syncs
    #[arg(long, conflicts_with_all = ["under", "no_abstracts"])]
    everything: bool,
    /// Only say what it would download, and what disk that needs
    #[arg(long)]
    dry_run: bool,
    /// Start without asking, even if the disk looks too small
    #[arg(long, short)]
    yes: bool,
    /// The address of the folder that holds baseline/ and updatefiles/
    #[arg(long, env = "POSTIL_PUBMED_URL", default_value = postil_ncbi::PUBMED_URL)]
    url: String,
}

/// A sync files its records under a source whose name holds its year and its filter. So the library's own manifest is
/// all that a later sync has to read.
mod source {
    use super::Filter;

    const START: &str = "sync: baseline ";
    const UNDER: &str = " under ";
    const NO_ABSTRACTS: &str = " without abstracts";

    pub(super) fn name(year: u16, filter: &Filter) -> String {
        let under = if filter.under.is_empty() { String::new() } else { format!("{UNDER}{}", filter.under.join(",")) };
        format!("{START}{year}{under}{}", if filter.no_abstracts { NO_ABSTRACTS } else { "" })
    }

    pub(super) fn filter(name: &str) -> Option<Filter> {
        let trees = name.strip_prefix(START)?.trim_end_matches(NO_ABSTRACTS).split_once(UNDER);
        let under = trees.into_iter().flat_map(|(_, trees)| trees.split(',')).map(str::to_owned).collect();
        Some(Filter { under, no_abstracts: name.ends_with(NO_ABSTRACTS) })
    }
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let project = Project::current()?;
    let (folder, vocabulary) = (project.library_folder(), project.vocabulary()?);
    let mut writer = Writer::open(&folder)?;
    let library = project.library()?;
    let synced: Vec<_> = library.files().filter(|(source, _)| source::filter(source).is_some()).collect();
    let is_chosen = arguments.everything || arguments.filter != Filter::default();
    let remembered = synced.last().and_then(|(source, _)| source::filter(source)).filter(|_| !is_chosen);
    let filter = remembered.unwrap_or(arguments.filter);
    let import = filter.import(&vocabulary)?;

    let downloader = Downloader::new(project.downloads_folder());
    let files = downloader.pubmed_files(&arguments.url)?;
    let source = source::name(files[0].year, &filter);
    let wanted: Vec<_> = files.iter().filter(|file| !synced.contains(&(&source, &file.name))).collect();
    if !wanted.is_empty() {
        let has_room = announce(&source, &wanted, &filter, &folder)?;
        if arguments.dry_run {
            return Ok(());
        }
        ensure!(
            has_room || arguments.yes,
            "the disk looks too small; use --no-abstracts or --under, or --yes to try anyway"
        );
        ensure!(arguments.yes || total_bytes(&wanted) < LARGE_DOWNLOAD || is_confirmed()?, "nothing was downloaded");
        let added = add_all(&mut writer, &downloader, &wanted, &Import { source: Some(source.clone()), ..import });
        added.and(writer.commit().map_err(Into::into)).context("the sync stopped; run it again to resume")?;
    }
    // Only now can a record that is not in the new baseline be told from one that has not come yet.
    let mut superseded: Vec<_> =
        synced.iter().map(|(old, _)| *old).filter(|old| *old != source && !arguments.dry_run).collect();
    superseded.dedup();
    for old in superseded {
        eprintln!("Removed {} that PubMed no longer has.", counted(writer.remove_source(old)?, "record"));
        writer.commit()?;
    }
    eprintln!("The library is up to date, and holds {}.", counted(project.library()?.len(), "record"));
    Ok(())
}

fn total_bytes(files: &[&RemoteFile]) -> u64 {
    files.iter().map(|file| file.bytes).sum()
}

/// Gives whether the disk has room.
fn announce(source: &str, wanted: &[&RemoteFile], filter: &Filter, folder: &Path) -> Result<bool> {
    let updates = wanted.iter().filter(|file| file.is_update).count();
    let (baseline, updates) = (counted(wanted.len() - updates, "baseline file"), counted(updates, "update"));
    eprintln!("To do ({source}): {baseline} and {updates}, about {} to download.", DecimalBytes(total_bytes(wanted)));
    let ratio = if filter.no_abstracts { STORED_PER_BYTE_WITHOUT_ABSTRACTS } else { STORED_PER_BYTE };
    let on_the_way = 3 * wanted.iter().map(|file| file.bytes).max().unwrap_or(0);
    let (needed, free) = ((total_bytes(wanted) as f64 * ratio) as u64 + on_the_way, fs4::available_space(folder)?);
    let bound = if filter.under.is_empty() { "about" } else { "at most" };
    eprintln!(
        "It needs {bound} {} of disk in {}, where {} is free.",
        DecimalBytes(needed),
        folder.display(),
        DecimalBytes(free)
    );
    Ok(needed <= free)
}

/// A script is not asked.
fn is_confirmed() -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    eprint!("Start? [y/N] ");
    Ok(io::stdin().lines().next().transpose()?.is_some_and(|answer| answer.trim().to_lowercase().starts_with('y')))
}

/// The next file downloads while this one is added.
fn add_all(writer: &mut Writer, downloader: &Downloader, files: &[&RemoteFile], import: &Import) -> Result<()> {
    let bar = &byte_progress(total_bytes(files))?;
    std::thread::scope(|threads| {
        let (sender, downloaded) = sync_channel(0);
        threads.spawn(move || {
            let mut before = 0;
            for file in files {
                let path = downloader.pubmed_file(file, |bytes| bar.set_position(before + bytes));
                let has_failed = path.is_err();
                if sender.send(path).is_err() || has_failed {
                    break;
                }
                before += file.bytes;
            }
        });
        for (file, path) in files.iter().zip(downloaded) {
            let path = path?;
            let added = writer.add(Input::file(&path)?, import)?;
            std::fs::remove_file(path)?;
            bar.suspend(|| eprintln!("{}: {}", file.name, describe(&added)));
        }
        bar.finish_and_clear();
        Ok(())
    })
}
