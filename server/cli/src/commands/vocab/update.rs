//! `postil vocab update`: the current MeSH, from NLM.

use indicatif::{ProgressBar, ProgressStyle};
use postil_ncbi::Downloader;
use postil_project::Project;
use postil_report::counted;
use postil_vocab::Store;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The address of the folder that holds descYEAR.gz and suppYEAR.gz
    #[arg(long, env = "POSTIL_MESH_URL", default_value = postil_ncbi::MESH_URL)]
    url: String,
}

pub(super) fn run(arguments: Arguments, project: &Project, store: &Store) -> anyhow::Result<()> {
    let bar = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{spinner} Downloading MeSH: {decimal_bytes}")?);
    let (year, files) =
        Downloader::new(project.downloads_folder()).mesh(&arguments.url, |bytes| bar.set_position(bytes))?;
    bar.finish_and_clear();
    eprintln!("Reading MeSH {year}.");
    let layer = store.replace_mesh(year, &files);
    files.iter().try_for_each(std::fs::remove_file)?;
    let layer = layer?;
    eprintln!(
        "{} is now in use, with {}. {}.",
        layer.name(),
        counted(layer.concept_count(), "concept"),
        layer.credit()
    );
    Ok(())
}
