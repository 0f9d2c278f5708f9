//! `postil library pull`: a query's records, through E-utilities.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use postil_library::{Import, Input, Writer};
use postil_ncbi::Eutils;
use postil_project::Project;
use postil_report::counted;
use postil_report::escape::terminal;

const BATCH: usize = 400;
/// NCBI asks that longer runs keep to its quiet hours.
const MANY_REQUESTS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "An API key in NCBI_API_KEY raises NCBI's limit from 3 to 10 requests a second.")]
pub(crate) struct Arguments {
    /// As you would type it into PubMed
    #[arg(required = true)]
    query: Vec<String>,
    /// Refuse a query with more records than this
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    max: usize,
    /// Only count the records
    #[arg(long)]
    dry_run: bool,
    /// Where NCBI can reach you if your requests cause trouble
    #[arg(long, env = "NCBI_EMAIL", hide_env_values = true)]
    email: Option<String>,
    /// The address of E-utilities
    #[arg(long, env = "POSTIL_EUTILS_URL", default_value = postil_ncbi::EUTILS_URL)]
    url: String,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let (project, query) = (Project::current()?, arguments.query.join(" "));
    let turn_file = postil_project::users_data_folder().join("ncbi.turn");
    let eutils = Eutils::new(&arguments.url, std::env::var("NCBI_API_KEY").ok(), arguments.email, turn_file);
    let found = eutils.search(&query)?;
    eprintln!("PubMed has {} for {}", counted(found.count, "record"), terminal(&found.translation));
    found.warnings.iter().for_each(|warning| eprintln!("warning: {}", terminal(warning)));
    if arguments.dry_run || found.count == 0 {
        return Ok(());
    }
    ensure!(
        found.count <= arguments.max,
        "that is too many to pull; narrow the query, raise --max, or use `postil library sync`"
    );
    if found.count > BATCH * MANY_REQUESTS {
        eprintln!("NCBI asks that a pull of this size run at a weekend, or between 21:00 and 05:00 US Eastern time.");
    }

    let vocabulary = project.vocabulary()?;
    let mut writer = Writer::open(&project.library_folder())?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos} of {human_len}, {eta} left")?;
    let bar = ProgressBar::new(found.count as u64).with_style(style).with_message("Listing");
    let mut awaited = eutils.pmids(&query, &found, |known| bar.set_position(known as u64))?;
    let listed = awaited.len();
    bar.reset();
    bar.set_message("Fetching");
    let source = format!("pull: {}", query.replace(['/', '\\'], " "));
    let fetched = fetch(&eutils, &mut awaited, &bar, |xml| {
        Ok(writer.add(Input::stream(&source, xml.as_bytes()), &Import::new(&vocabulary))?.new)
    });
    // What has come is kept, even if the rest failed.
    let committed = writer.commit();
    bar.finish_and_clear();
    let new = fetched?;
    committed?;

    let got = listed - awaited.len();
    eprintln!(
        "Pulled {}, {new} of them new. The library holds {}.",
        counted(got, "record"),
        counted(project.library()?.len(), "record")
    );
    let example = awaited.first().map(|pmid| format!(", such as PMID {pmid}")).unwrap_or_default();
    ensure!(
        got >= found.count,
        "NCBI did not send {}{example}; pull again later",
        counted(found.count - got, "record")
    );
    Ok(())
}

/// Takes what arrives out of `awaited`, and gives how many records were new. A reply may be short without saying so, so
/// what is left is asked for once more.
fn fetch(
    eutils: &Eutils,
    awaited: &mut BTreeSet<u32>,
    bar: &ProgressBar,
    mut add: impl FnMut(&str) -> Result<usize>,
) -> Result<usize> {
    let mut new = 0;
    for _ in 0..2 {
        for batch in Vec::from_iter(awaited.iter().copied()).chunks(BATCH) {
            let fetched = eutils.fetch(batch)?;
            if !fetched.pmids.is_empty() {
                new += add(&fetched.xml)?;
            }
            bar.inc(fetched.pmids.iter().filter(|pmid| awaited.remove(pmid)).count() as u64);
        }
    }
    Ok(new)
}
