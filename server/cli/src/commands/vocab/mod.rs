//! `postil vocab`.

pub(crate) mod gold;
mod show;
mod update;

use std::path::PathBuf;

use anyhow::Context;
use postil_project::Project;
use postil_vocab::{Category, Store, Vocabulary};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Look up a heading, synonym or id; with none, list the vocabularies in force
    Show(show::Arguments),
    /// Bring the current MeSH from NLM, in place of the built-in copy
    Update(update::Arguments),
    /// Add MeSH XML, OBO, NCBI Gene or Taxonomy, Cellosaurus, or a CSV or TSV of ids and terms
    Add(Add),
    /// Remove a vocabulary that was added
    Remove { name: String },
    /// Learn synonyms and false friends from PubTator, BioC or brat gold
    Learn(gold::Learn),
    /// Score the concepts found against PubTator, BioC or brat gold, and list the errors
    Eval(gold::Eval),
}

#[derive(clap::Args)]
pub(crate) struct Add {
    /// The files of one vocabulary
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Its name, and the prefix of ids that have none [default: the first file's name]
    #[arg(long)]
    name: Option<String>,
    /// The category of all its concepts
    #[arg(long)]
    category: Option<Category>,
    /// Replace the built-in MeSH with these descriptor and supplementary files, of this year
    #[arg(long, value_name = "YEAR", conflicts_with_all = ["name", "category"])]
    as_mesh: Option<u16>,
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    let project = Project::current()?;
    let store = project.vocabulary_store();
    match command {
        Command::Show(arguments) => show::run(arguments, &in_force(&store)?),
        Command::Update(arguments) => update::run(arguments, &project, &store),
        Command::Add(arguments) => add(arguments, &store),
        Command::Remove { name } => Ok(store.remove(&name)?),
        Command::Learn(arguments) => gold::learn(arguments, &store),
        Command::Eval(arguments) => gold::eval(arguments, &store),
    }
}

fn in_force(store: &Store) -> anyhow::Result<Vocabulary> {
    let vocabulary = store.load(postil_mesh::builtin())?;
    vocabulary.problems().iter().for_each(|problem| eprintln!("warning: {problem}"));
    Ok(vocabulary)
}

fn add(Add { files, name, category, as_mesh }: Add, store: &Store) -> anyhow::Result<()> {
    let layer = match as_mesh {
        Some(year) => store.replace_mesh(year, &files)?,
        None => {
            let file = files[0].file_name().context("name a file")?.to_string_lossy();
            let stem = file.trim_end_matches(".gz");
            let stem = stem.rsplit_once('.').map_or(stem, |(stem, _)| stem);
            let name = name.unwrap_or_else(|| stem.replace(|c: char| !c.is_alphanumeric() && c != '_', "-"));
            store.add(&name, &files, category)?
        }
    };
    eprintln!("Added {}: {} concepts.", layer.name(), layer.concept_count());
    Ok(())
}
