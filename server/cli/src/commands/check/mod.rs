//! `postil check`: the main job, on the command line.

mod annotated;
mod jsonl;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use postil_files::{Result, STDIN};
use postil_project::{Analyser, Analysis, Document, Finding, Input, Kind, Project};
use postil_text::Span;

use crate::stream::{TASK_BYTES, print_in_order};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files or folders of .txt, .md, .qmd, .Rmd, .tex and .jsonl; - is JSON Lines on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Report only these kinds of finding
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = kind_parser())]
    only: Vec<Kind>,
    /// Use this pack in place of the project's; may be repeated
    #[arg(long = "pack", value_name = "NAME")]
    packs: Vec<String>,
    /// In JSON Lines, give each concept its Negation, Experiencer and Temporality
    #[arg(long)]
    context: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    /// The source, with its findings below each sentence
    #[default]
    Text,
    /// A row for each document
    Jsonl,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name))
        .try_map(|name| Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or("unknown kind"))
}

pub(crate) fn run(Arguments { paths, only, packs, context, format }: Arguments) -> anyhow::Result<()> {
    let project = Project::current()?;
    let project =
        if packs.is_empty() { project } else { project.with_packs(packs.into_iter().map(from_here).collect()) };
    let kinds: Vec<_> = Kind::ALL.into_iter().filter(|kind| only.is_empty() || only.contains(kind)).collect();
    check(project, &paths, &kinds, format, context)
}

/// In the settings, a pack's path counts from the project's root; on the command line, from the working folder.
fn from_here(pack: String) -> String {
    let path = Path::new(&pack).canonicalize().ok().filter(|_| pack.contains(['/', '\\', '.']));
    path.map_or(pack, |path| path.to_string_lossy().into_owned())
}

pub(crate) fn check(
    project: Project,
    paths: &[PathBuf],
    kinds: &[Kind],
    format: Format,
    context: bool,
) -> anyhow::Result<()> {
    let analyser = Analyser::load_strictly(project)?;
    analyser.vocabulary.problems().iter().for_each(|problem| eprintln!("warning: {problem}"));
    let size = |rows: &Vec<Document>| {
        rows.iter().map(|row| if *row.path == *Path::new(STDIN) { TASK_BYTES } else { row.text.len() }).sum()
    };
    let style = annotated::Style::for_stdout();
    print_in_order(texts(postil_project::documents(paths)), size, |rows, out| {
        let joined;
        let text = if let [row] = &rows[..] {
            &row.text
        } else {
            joined = rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>().join(" ");
            &joined
        };
        let analysis =
            Analysis::new(&analyser, Input { text, markup: rows[0].markup, path: Some(&rows[0].path) }, kinds, None);
        if let Some((_, stopped)) = analysis.stopped().next() {
            return Err(rows[0].error(stopped));
        }
        let mut findings: Vec<Finding> = kinds.iter().flat_map(|&kind| analysis.findings(kind)).collect();
        findings.sort_by_key(|finding| finding.span.start);
        let (mut rest, mut start) = (&findings[..], 0);
        for document in &rows {
            let span = Span::new(start, start + document.text.len());
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|finding| finding.span.start < span.end));
            let checked = Checked { document, span, analysis: &analysis, findings: own };
            match format {
                Format::Text => annotated::write(&checked, style, out),
                Format::Jsonl => jsonl::write(&checked, context, out),
            }
            .map_err(|error| document.error(error))?;
            start = span.end + 1;
        }
        Ok(())
    })
}

/// A document and its findings, in the order of their starts.
struct Checked<'a> {
    document: &'a Document,
    /// Where the document lies in the text that was analysed.
    span: Span,
    analysis: &'a Analysis,
    findings: &'a [Finding<'a>],
}

impl Checked<'_> {
    /// From the analysed text's offsets to the document's.
    fn local(&self, span: Span) -> Span {
        let local = |offset: usize| offset.clamp(self.span.start, self.span.end) - self.span.start;
        Span::new(local(span.start), local(span.end))
    }
}

/// Gathers the rows that are consecutive sentences of one text.
fn texts(
    documents: impl Iterator<Item = Result<Document>> + Send,
) -> impl Iterator<Item = Result<Vec<Document>>> + Send {
    let mut documents = documents.peekable();
    std::iter::from_fn(move || {
        Some(documents.next()?.map(|first| {
            let mut rows = vec![first];
            while rows[0].doc.is_some()
                && let Some(Ok(row)) = documents
                    .next_if(|next| next.as_ref().is_ok_and(|row| row.doc == rows[0].doc && row.path == rows[0].path))
            {
                rows.push(row);
            }
            rows
        }))
    })
}
