use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use postil_project::Project;
use postil_project::embeddings::{Table, Vectors, concepts_by_token};
use postil_project::prepare::Preset;
use postil_report::escape::terminal;
use postil_vocab::Concept;
use serde::Serialize;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A word, or a concept's heading, synonym or id
    #[arg(required = true)]
    term: Vec<String>,
    /// word2vec text or binary [default: the current vectors]
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// List concepts alone, near a concept
    #[arg(long)]
    concepts: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// A word has no id.
#[derive(Serialize)]
struct Term {
    name: String,
    id: Option<String>,
    score: f32,
}

impl Term {
    fn concept((concept, score): (Concept, f32)) -> Self {
        Self { name: concept.name().into(), id: Some(concept.id().into()), score }
    }

    fn label(&self) -> String {
        terminal(&self.id.as_ref().map_or(self.name.clone(), |id| format!("{} ({id})", self.name)))
    }
}

pub(super) fn run(Arguments { term, vectors, top, concepts, format }: Arguments) -> Result<()> {
    let (project, term) = (Project::current()?, term.join(" "));
    let vocabulary = project.vocabulary()?;
    ensure!(
        vectors.is_some() || project.vectors()?.is_some(),
        "there are no vectors yet; run `postil embed train CORPUS`, or name a file with --vectors"
    );
    let path = vectors.unwrap_or_else(|| project.vectors_path());
    let missing =
        || format!("{} has no vector for \"{}\"; it may be too rare in the corpus", path.display(), terminal(&term));
    let (asked, nearest): (_, Vec<_>) = if concepts {
        let concept = vocabulary.lookup(&term).with_context(|| format!("\"{}\" names no concept", terminal(&term)))?;
        let nearest = Vectors::open(path.clone())?.nearest_concepts(&vocabulary, concept, top)?;
        ensure!(top == 0 || !nearest.is_empty(), missing());
        (Term::concept((concept, 1.0)), nearest.into_iter().map(Term::concept).collect())
    } else {
        let (table, concept_of) =
            rayon::join(|| Table::read(&path, |word| Some(word.into())), || concepts_by_token(&vocabulary));
        let table = table?;
        let mut meanings =
            vocabulary.lookup(&term).into_iter().chain(vocabulary.meanings(&term)).map(Concept::replacement);
        let spellings = [term.clone(), term.to_lowercase(), Preset::Postil.tokens(&term, Vec::new())];
        // The most frequent reading wins: "impact" is seldom the gene, and "migraine" seldom left as a word.
        let meaning = meanings.find_map(|token| Some((table.row(&token)?, token)));
        let spelling = spellings.into_iter().find_map(|token| Some((table.row(&token)?, token)));
        let (row, token) = meaning.into_iter().chain(spelling).min().with_context(missing)?;
        let named = |(token, score): (&str, f32)| match concept_of(token) {
            Some(concept) => Term::concept((concept, score)),
            None => Term { name: token.into(), id: None, score },
        };
        (named((&token, 1.0)), table.nearest(row, top).map(named).collect())
    };
    let mut out = io::stdout().lock();
    match format {
        Format::Json => {
            writeln!(out, "{}", serde_json::json!({"name": asked.name, "id": asked.id, "similar": nearest}))?
        }
        Format::Text => {
            eprintln!("Nearest to {}:", asked.label());
            nearest.iter().try_for_each(|term| writeln!(out, "{:.3}  {}", term.score, term.label()))?;
        }
    }
    Ok(())
}
