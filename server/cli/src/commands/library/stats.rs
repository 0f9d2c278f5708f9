use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{DecimalBytes, HumanCount};
use postil_library::{Library, Stats};
use postil_project::Project;
use postil_report::escape::terminal;

use postil_report::counted;

use super::HOW_TO_FILL;

/// With more years than this, they are shown by decade.
const MOST_YEARS: usize = 30;
const MOST_SOURCES: usize = 20;
const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let folder = Project::current()?.library_folder();
    let stats = Library::open(&folder)?.stats();
    let mut out = io::stdout().lock();
    match arguments.format {
        Format::Json => writeln!(out, "{}", serde_json::to_string(&stats)?)?,
        Format::Text if stats.records == 0 => writeln!(out, "{HOW_TO_FILL}")?,
        Format::Text => {
            writeln!(
                out,
                "{}, {} in {}",
                counted(stats.records, "record"),
                DecimalBytes(stats.bytes),
                folder.display()
            )?;
            writeln!(out, "{} with MeSH headings, {} retracted", number(stats.indexed), number(stats.retracted))?;
            by_year(&stats, &mut out)?;
            by_source(&stats, &mut out)?;
        }
    }
    Ok(())
}

fn number(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

fn by_year(stats: &Stats, out: &mut impl Write) -> io::Result<()> {
    let mut rows = BTreeMap::new();
    for (year, count) in &stats.years {
        let label = if stats.years.len() > MOST_YEARS { format!("{}0s", year / 10) } else { year.to_string() };
        *rows.entry(label).or_default() += count;
    }
    rows.extend((stats.undated > 0).then(|| ("undated".to_owned(), stats.undated)));
    let most = rows.values().copied().max().unwrap_or(1);
    writeln!(out, "\nBy year")?;
    for (label, count) in rows {
        writeln!(out, "{:>12}  {label:7}  {}", number(count), "▇".repeat((count * BAR_WIDTH).div_ceil(most)))?;
    }
    Ok(())
}

fn by_source(stats: &Stats, out: &mut impl Write) -> io::Result<()> {
    let mut sources: Vec<_> = stats.sources.iter().map(|(name, &count)| (terminal(name), count)).collect();
    sources.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if sources.len() > MOST_SOURCES {
        let rest = sources.split_off(MOST_SOURCES);
        sources.push((counted(rest.len(), "other source"), rest.iter().map(|(_, count)| count).sum()));
    }
    writeln!(out, "\nBy source")?;
    sources.iter().try_for_each(|(name, count)| writeln!(out, "{:>12}  {name}", number(*count)))
}
