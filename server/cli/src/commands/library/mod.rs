//! `postil library`: the local literature.

mod add;
mod search;
mod stats;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add PubMed XML, PubMed format, RIS, CSV, "Abstract (text)" or JSON Lines files
    Add(add::Arguments),
    /// Find papers with a PubMed query, and list or export them
    Search(search::Arguments),
    /// Count the records by year and by source
    Stats(stats::Arguments),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Add(arguments) => add::run(arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Stats(arguments) => stats::run(arguments),
    }
}

const HOW_TO_FILL: &str = "The library is empty. Fill it with `postil library add FILE`.";

/// `1 record`, `1,204 records`.
fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
