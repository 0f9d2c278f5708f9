//! `postil library`: the local literature.

mod add;
mod pull;
mod search;
mod stats;
mod sync;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add PubMed XML, PubMed format, RIS, CSV, "Abstract (text)" or JSON Lines files
    Add(add::Arguments),
    /// Bring the records of a query from PubMed
    Pull(pull::Arguments),
    /// Bring all of PubMed, or some MeSH branches of it, and keep it up to date
    Sync(sync::Arguments),
    /// Find papers with a PubMed query, and list or export them
    Search(search::Arguments),
    /// Count the records by year and by source
    Stats(stats::Arguments),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Add(arguments) => add::run(arguments),
        Command::Pull(arguments) => pull::run(arguments),
        Command::Sync(arguments) => sync::run(arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Stats(arguments) => stats::run(arguments),
    }
}

const HOW_TO_FILL: &str =
    "The library is empty. Fill it with `postil library pull QUERY` or `postil library add FILE`.";
