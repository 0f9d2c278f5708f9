//! `postil prepare`: marea's `PMID⇥year⇥tokens`.

mod inputs;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use postil_annotations::Annotation;
use postil_files::STDIN;
use postil_library::{Query, Record};
use postil_project::prepare::{Preset, Relevance, Replacement};
use postil_project::{Analyser, Analysis, Project};
use postil_report::counted;
use postil_text::Span;
use postil_vocab::{Category, Concept, Vocabulary};

use super::vocab::gold::category;
use crate::stream::{TASK_BYTES, print_in_order};
use inputs::{Input, files, inputs};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// PubTator or BioC files, whose annotations are used, or documents; - is standard input [default: the library]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep the papers with this MeSH descriptor or one below it, as a heading or a keyword; may be repeated
    #[arg(long, value_name = "ID or NAME")]
    mesh: Vec<String>,
    /// Count only the headings that are major topics
    #[arg(long, requires = "mesh")]
    major: bool,
    /// Keep the papers that this library search finds
    #[arg(long)]
    query: Option<Query>,
    /// Do as marea was published, with its slips
    #[arg(long, value_parser = PossibleValuesParser::new(["paper"]).map(|_| Preset::Paper))]
    preset: Option<Preset>,
}

pub(crate) fn run(Arguments { paths, mesh, major, query, preset }: Arguments) -> Result<()> {
    let analyser = Analyser::load_strictly(Project::current()?.with_packs(Vec::new()))?;
    let (Analyser { vocabulary, library, .. }, preset) = (&*analyser, preset.unwrap_or_default());
    let is_filtered = query.is_some() || !mesh.is_empty();
    ensure!(
        !library.is_empty() || !paths.is_empty() && !is_filtered,
        "the library is empty, and papers are chosen from it; fill it with `postil library add FILE`"
    );
    let relevance = Relevance::new(vocabulary, &descriptors(&mesh, vocabulary)?, major);
    let papers = query.map_or(Ok(library.all()), |query| library.select(&query, vocabulary))?;
    let chosen = if preset == Preset::Paper { papers.clone() } else { papers.clone().unretracted() };
    let relevant = || chosen.records().filter(|record| record.as_ref().map_or(true, |record| relevance.admits(record)));

    let (read, written) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let write = |out: &mut Vec<u8>, id: &str, year: Option<u16>, tokens: String| {
        if !tokens.is_empty() {
            let year = year.map_or("unknown".into(), |year| year.to_string());
            for part in [&id.replace(char::is_control, " "), "\t", &year, "\t", &tokens, "\n"] {
                out.extend_from_slice(part.as_bytes());
            }
            written.fetch_add(1, Ordering::Relaxed);
        }
    };
    if paths.is_empty() {
        read.store(library.len(), Ordering::Relaxed);
        let size = |record: &Record| record.sections.iter().map(|section| section.text.len()).sum();
        print_in_order(relevant(), size, |record, out| {
            let text = record.text();
            let id = record.pmid.map(|pmid| pmid.to_string()).or(record.doi).unwrap_or("unknown".into());
            write(
                out,
                &id,
                record.year,
                preset.tokens(&text, preset.for_mentions(&vocabulary.find(&text), vocabulary)),
            );
            Ok(())
        })?;
    } else {
        // PubTator and BioC know nothing of headings, and their years come from the library too.
        let mut years: Vec<_> = match is_filtered {
            true => relevant().map(|record| record.map(|r| (r.pmid, r.year))).collect::<postil_files::Result<_>>()?,
            false => papers.papers().map(|paper| (paper.pmid(), paper.year())).collect(),
        };
        years.sort_unstable();
        let year_of = |id: &str| {
            let pmid = id.parse().ok()?;
            Some(years[years.binary_search_by_key(&Some(pmid), |(pmid, _)| *pmid).ok()?].1)
        };
        let is_piped = paths.iter().any(|path| path.as_os_str() == STDIN);
        let size = |input: &Input| if is_piped { TASK_BYTES } else { input.text().len() };
        print_in_order(inputs(&files(&paths)?), size, |input, out| {
            read.fetch_add(1, Ordering::Relaxed);
            let id = input.id();
            // A document's own id is no PMID, unless the user chooses papers by it.
            let year = year_of(&id).filter(|_| is_filtered || matches!(input, Input::Annotated(_)));
            if year.is_some() || !is_filtered {
                write(out, &id, year.flatten(), tokens(&input, preset, &analyser));
            }
            Ok(())
        })?;
    }
    let noun = if paths.is_empty() { "paper" } else { "document" };
    eprintln!("Wrote {} from {}.", counted(written.into_inner(), "line"), counted(read.into_inner(), noun));
    Ok(())
}

/// A heading may hold commas, and so may a list of ids.
fn descriptors<'a>(names: &[String], vocabulary: &'a Vocabulary) -> Result<Vec<Concept<'a>>> {
    let descriptor = |name: &str| vocabulary.lookup(name).filter(|concept| concept.id().starts_with("MESH:D"));
    let list = |name: &String| {
        let all = descriptor(name).map(|one| vec![one]).or_else(|| name.split(',').map(descriptor).collect());
        all.with_context(|| format!("\"{name}\" is not a MeSH descriptor; give a heading, or an id such as D009369"))
    };
    Ok(names.iter().map(list).collect::<Result<Vec<_>>>()?.concat())
}

fn tokens(input: &Input, preset: Preset, analyser: &Arc<Analyser>) -> String {
    match input {
        Input::Annotated(document) => preset
            .tokens(&document.text, document.annotations.iter().flat_map(|one| replacements(one, preset)).collect()),
        Input::Prose(document) => {
            let input = postil_project::Input { text: &document.text, markup: document.markup, path: None };
            Analysis::new(analyser, input, &[], None).prepared(Span::new(0, document.text.len()), preset)
        }
    }
}

/// Mutations keep their words. So do the pieces of a coordination, which BioC gives whole as well.
fn replacements(annotation: &Annotation, preset: Preset) -> Vec<Replacement> {
    let (label, ids) = (&annotation.label, &annotation.concepts);
    let has_prefixes = || ids.iter().all(|id| id.contains(':')).then_some(Category::Other);
    match category(label).or_else(has_prefixes) {
        Some(category) if annotation.pieces.len() == 1 && !label.contains("Mutation") => {
            preset.for_annotation(annotation.span(), category, ids)
        }
        _ => Vec::new(),
    }
}
