//! `postil vocab show`.

use std::io::{Write, stdout};

use anyhow::Context;
use postil_vocab::{Concept, Vocabulary};
use serde_json::json;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    term: Vec<String>,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

pub(super) fn run(Arguments { term, format }: Arguments, vocabulary: &Vocabulary) -> anyhow::Result<()> {
    let mut out = stdout().lock();
    if term.is_empty() {
        let layers = vocabulary.layers().filter(|layer| layer.concept_count() > 0);
        if format == Format::Json {
            let rows = layers.map(|l| json!({"name": l.name(), "concepts": l.concept_count(), "credit": l.credit()}));
            return Ok(writeln!(out, "{}", json!({"vocabularies": rows.collect::<Vec<_>>()}))?);
        }
        for layer in layers {
            let line = format!("{:20} {:>7} concepts  {}", layer.name(), layer.concept_count(), layer.credit());
            writeln!(out, "{}", line.trim_end())?;
        }
        return Ok(());
    }
    let term = term.join(" ");
    let first = vocabulary.lookup(&term).with_context(|| format!("no concept is called \"{term}\""))?;
    let concepts = [first].into_iter().chain(vocabulary.meanings(&term).into_iter().filter(|&other| other != first));
    if format == Format::Json {
        return Ok(writeln!(out, "{}", json!({"concepts": concepts.map(as_json).collect::<Vec<_>>()}))?);
    }
    for concept in concepts {
        writeln!(out, "{} ({})", concept.name(), concept.id())?;
        let below = vocabulary.descendants(concept).into_iter().filter(|other| other.parents().any(|p| p == concept));
        let facts = [
            ("category", concept.category().to_string()),
            ("replacement", concept.replacement()),
            ("trees", concept.trees().collect::<Vec<_>>().join(" ")),
            ("broader", concept.parents().map(Concept::name).collect::<Vec<_>>().join("; ")),
            ("narrower", below.map(Concept::name).collect::<Vec<_>>().join("; ")),
            ("note", concept.scope_note().unwrap_or_default().to_owned()),
        ];
        for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
            writeln!(out, "  {name:12} {value}")?;
        }
    }
    eprintln!("{}", vocabulary.credit());
    Ok(())
}

fn as_json(concept: Concept) -> serde_json::Value {
    json!({
        "id": concept.id(),
        "name": concept.name(),
        "category": concept.category(),
        "replacement": concept.replacement(),
        "trees": concept.trees().collect::<Vec<_>>(),
        "parents": concept.parents().map(Concept::id).collect::<Vec<_>>(),
        "note": concept.scope_note(),
    })
}
