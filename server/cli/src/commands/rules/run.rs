//! `postil rules run`.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{anyhow, bail, ensure};
use postil_files::{AtPath, FileError, Result};
use postil_jape::formats::gate_xml::GateDocument;
use postil_jape::formats::{Part, json};
use postil_packs::{Pack, Problem, Scope, Severity};
use postil_project::{Analyser, Analysis, Document, Project, documents};
use postil_report::escape;
use postil_text::{Markup, Span};

use crate::stream::print_in_order;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A pack's folder, a main .jape file, or a built-in pack's name
    rules: PathBuf,
    /// Documents, GATE XML files, or folders of them; - is JSON Lines on standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Give every annotation that is left, not only those that the rules made
    #[arg(long)]
    all: bool,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// The folder for GATE XML
    #[arg(short, long, value_name = "DIR", required_if_eq("format", "gate"))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each annotation
    Text,
    /// A row for each document
    Jsonl,
    /// A GATE XML file for each document, with all its annotations
    Gate,
}

/// A document, and all else that its file held if that was GATE XML.
type Input = (Document, Option<GateDocument>);

struct Job {
    arguments: Arguments,
    pack: Pack,
    analyser: Arc<Analyser>,
    files_written: Mutex<HashSet<String>>,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    ensure!(arguments.output.is_none() || arguments.format == Format::Gate, "--output goes with --format gate");
    let rules = arguments.rules.display();
    let pack = super::load(&arguments.rules).map_err(|problems| {
        anyhow!(
            "{rules} does not load:{}",
            listed(problems.iter().filter(|problem| problem.severity == Severity::Error))
        )
    })?;
    if let java @ [_, ..] = pack.grammar().java() {
        bail!("{rules} would give a wrong result without its Java:{}", listed(java.iter()));
    }
    if !pack.warnings().is_empty() {
        eprintln!("warning: {rules} may not do what it should:{}", listed(pack.warnings().iter()));
    }
    let analyser = Analyser::load_strictly(Project::current()?.with_packs(Vec::new()))?;
    let job = Job { arguments, pack, analyser, files_written: Mutex::default() };
    let size =
        |(document, _): &Input| document.text.len() + document.annotations.as_ref().map_or(0, |list| list.get().len());
    print_in_order(job.arguments.paths.iter().flat_map(inputs), size, |input, out| job.annotate(input, out))
}

fn listed<'p>(problems: impl Iterator<Item = &'p Problem>) -> String {
    problems.map(|problem| format!("\n  {}", escape::terminal(&problem.to_string()))).collect()
}

fn inputs(path: &PathBuf) -> impl Iterator<Item = Result<Input>> + Send {
    let is_xml = |path: &Path| postil_files::has_extension(path, &["xml"]);
    let (xml, other) = (path.is_dir() || is_xml(path), path.is_dir() || !is_xml(path));
    let xml = xml.then(|| postil_files::files_under(path, is_xml)).into_iter().flatten();
    let other = other.then(|| documents(std::slice::from_ref(path))).into_iter().flatten();
    other.map(|document| Ok((document?, None))).chain(xml.map(|path| read_gate_xml(&path?)))
}

fn read_gate_xml(path: &Path) -> Result<Input> {
    let gate = GateDocument::read(&postil_files::read_text(path)?);
    let gate = gate.map_err(|(line, message)| FileError::new(path, message).on_line(line))?;
    let (id, text, path) = (path.to_string_lossy().into(), gate.text.clone(), path.into());
    Ok((Document { id, text, markup: Markup::Plain, path, line: None, doc: None, annotations: None }, Some(gate)))
}

impl Job {
    fn annotate(&self, (input, gate): Input, out: &mut Vec<u8>) -> Result<()> {
        let from_row = input.annotations.as_ref().map(|list| json::read(&input.text, list.get()));
        let given =
            from_row.transpose().map_err(|message| input.error(message))?.or_else(|| gate.as_ref()?.annotated());
        let (analysis, concepts): (Analysis, Vec<_>);
        let prepared = match given {
            Some(document) => vec![(0, document)],
            None => {
                let source = postil_project::Input { text: &input.text, markup: input.markup, path: None };
                analysis = Analysis::new(&self.analyser, source, &[], None);
                let (masked, paragraphs) = (analysis.prose.masked(), analysis.paragraphs());
                let parts = match self.pack.scope() {
                    Scope::Document => vec![(Span::new(0, masked.len()), paragraphs)],
                    Scope::Paragraph => analysis
                        .prose
                        .paragraphs()
                        .iter()
                        .zip(paragraphs)
                        .map(|(&span, (_, one))| (span, vec![(0, one)]))
                        .collect(),
                };
                concepts = parts.iter().map(|(span, _)| analysis.concepts_for(&self.pack, *span)).collect();
                let parts = parts.into_iter().zip(&concepts);
                parts
                    .map(|((span, paragraphs), concepts)| {
                        (span.start, self.pack.prepare(&masked[span], &paragraphs, concepts))
                    })
                    .collect()
            }
        };
        let mut parts = Vec::new();
        for (offset, mut document) in prepared {
            let first =
                if self.arguments.all || self.arguments.format == Format::Gate { 0 } else { document.next_id() };
            self.pack.grammar().run(&mut document, |_| {}).map_err(|stopped| input.error(stopped))?;
            parts.push(Part { document, offset, first });
        }
        match (&self.arguments.output, &gate) {
            (Some(folder), Some(gate)) => self.save(folder, &input, gate.write(&parts)),
            (Some(folder), None) => self.save(folder, &input, GateDocument::plain(input.text.clone()).write(&parts)),
            _ if self.arguments.format == Format::Jsonl => write_row(&input, &parts, out).at(&input.path),
            _ => write_lines(&input, &parts, out).at(&input.path),
        }
    }

    /// The file is named after the document's id, and always gains `.xml`, so that it never replaces its input.
    fn save(&self, folder: &Path, input: &Document, xml: String) -> Result<()> {
        let name =
            input.name().replace(|character: char| !character.is_alphanumeric() && !".-".contains(character), "_");
        let name = format!("{}.xml", name.trim_start_matches(['.', '_']));
        if !self.files_written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_lowercase()) {
            return Err(input.error(format!("another document is already written to {name}; give them different ids")));
        }
        postil_files::write_atomically(&folder.join(name), |out| out.write_all(xml.as_bytes()))
    }
}

fn write_row(input: &Document, parts: &[Part], out: &mut Vec<u8>) -> std::io::Result<()> {
    write!(out, "{{\"id\":{},\"annotations\":", input.id)?;
    serde_json::to_writer(&mut *out, &json::Annotations { text: &input.text, parts })?;
    writeln!(out, "}}")
}

fn write_lines(input: &Document, parts: &[Part], out: &mut Vec<u8>) -> std::io::Result<()> {
    let mut found: Vec<_> =
        parts.iter().flat_map(|part| part.annotations().map(|(id, span)| (span, id, &part.document))).collect();
    found.sort_by_key(|&(span, ..)| span.start);
    let (name, mut line, mut counted) = (input.name(), 1, 0);
    for (span, id, document) in found {
        line += input.text[counted..span.start].matches('\n').count();
        counted = span.start;
        let features = serde_json::to_string(&json::FeaturesOf(document, id))?;
        let shown = format!("{name}:{line}: {} {features} {}", document[id].kind, &input.text[span]);
        writeln!(out, "{}", escape::terminal(&shown))?;
    }
    Ok(())
}
