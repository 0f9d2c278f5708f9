//! `postil vocab learn` and `postil vocab eval`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::ensure;
use postil_annotations::Annotation;
use postil_vocab::{Category, Counts, Evaluation, GoldDocument, GoldMention, Store, Vocabulary};
use serde_json::json;

use super::show::Format;

#[derive(clap::Args)]
pub(crate) struct Learn {
    /// PubTator or BioC files, or folders of brat files
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// Set aside what the built-in vocabulary has learned
    #[arg(long)]
    from_scratch: bool,
}

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// PubTator or BioC files, or folders of brat files
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// Score what `learn` would give, by cross-validation on this gold
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..))]
    folds: Option<u8>,
    /// With --folds, set aside what the built-in vocabulary has learned
    #[arg(long, requires = "folds")]
    from_scratch: bool,
    /// How many errors to list as text, the commonest first
    #[arg(long, default_value_t = 20, value_name = "N")]
    errors: usize,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

fn base(store: &Store, from_scratch: bool) -> anyhow::Result<Vocabulary> {
    let base = store.before_learning(postil_mesh::builtin())?;
    Ok(if from_scratch { Vocabulary::new(base.parts().clone().unlearned()) } else { base })
}

pub(super) fn learn(Learn { gold, from_scratch }: Learn, store: &Store) -> anyhow::Result<()> {
    let base = base(store, from_scratch)?;
    let gold = read(&gold, &base)?;
    let folder = store.save_learned(&postil_vocab::learn(&base, &gold.iter().collect::<Vec<_>>()))?;
    let mentions: usize = gold.iter().map(|document| document.mentions.len()).sum();
    eprintln!("Learned from {mentions} mentions in {} documents, into {}.", gold.len(), folder.display());
    Ok(())
}

pub(super) fn eval(Eval { gold, folds, from_scratch, errors, format }: Eval, store: &Store) -> anyhow::Result<()> {
    let vocabulary = if folds.is_some() { base(store, from_scratch)? } else { super::in_force(store)? };
    let gold = read(&gold, &vocabulary)?;
    let evaluation = match folds {
        Some(folds) => postil_vocab::cross_validate(&vocabulary, &gold, folds.into()),
        None => gold.iter().fold(Evaluation::default(), |so_far, document| so_far.with(&vocabulary, document)),
    };
    let mut mistakes: Vec<_> = evaluation.mistakes.iter().collect();
    mistakes.sort_by_key(|(_, documents)| Reverse(documents.len()));
    let kind = |is_missed| if is_missed { "missed" } else { "wrong" };
    let mut out = stdout().lock();
    if format == Format::Json {
        let scores = |counts: Counts| counts.scores().map(|[p, r, f]| json!({"precision": p, "recall": r, "f1": f}));
        let rows = evaluation.accuracy.iter().map(|(category, a)| {
            json!({"category": category, "spans": scores(a.spans), "mentions": scores(a.mentions), "documents": scores(a.documents)})
        });
        let errors = mistakes.iter().map(|(m, documents)| {
            json!({"kind": kind(m.is_missed), "category": m.category, "text": m.text, "concept": m.id, "documents": documents})
        });
        return Ok(writeln!(
            out,
            "{}",
            json!({"scores": rows.collect::<Vec<_>>(), "errors": errors.collect::<Vec<_>>()})
        )?);
    }
    writeln!(out, "{:28} precision  recall      F1", "")?;
    for (category, accuracy) in &evaluation.accuracy {
        let levels =
            [("span", accuracy.spans), ("span and id", accuracy.mentions), ("document's ids", accuracy.documents)];
        for (level, [precision, recall, f1]) in
            levels.iter().filter_map(|(level, counts)| Some((level, counts.scores()?)))
        {
            writeln!(out, "{category:12} {level:15} {precision:9.1} {recall:7.1} {f1:7.1}")?;
        }
    }
    writeln!(out)?;
    for (mistake, documents) in mistakes.into_iter().take(errors) {
        let name = vocabulary.get(&mistake.id).map(|concept| concept.name()).unwrap_or_default();
        let (kind, count, concept) = (kind(mistake.is_missed), documents.len(), format!("{} {name}", mistake.id));
        writeln!(out, "{count:4} {kind:6} {:?} {}, as in {}", mistake.text, concept.trim(), documents[0])?;
    }
    Ok(())
}

/// A file's annotators are taken to have looked for each category that it holds, in all of its documents.
fn read(paths: &[PathBuf], vocabulary: &Vocabulary) -> anyhow::Result<Vec<GoldDocument>> {
    let mut gold = Vec::new();
    for path in paths {
        let documents = postil_annotations::read(path).collect::<Result<Vec<_>, _>>()?;
        let labels: BTreeSet<&str> = documents.iter().flat_map(|d| &d.annotations).map(|a| a.label.as_str()).collect();
        let categories: BTreeSet<Category> = labels.iter().filter_map(|label| category(label)).collect();
        for label in labels.iter().filter(|label| category(label).is_none()) {
            eprintln!("warning: {}: the type \"{label}\" is no category of concept, and is left out", path.display());
        }
        ensure!(!categories.is_empty(), "{}: there are no mentions of concepts here", path.display());
        gold.extend(documents.into_iter().map(|document| GoldDocument {
            mentions: document.annotations.iter().filter_map(mention).collect(),
            categories: categories.iter().copied().collect(),
            id: document.id,
            text: document.text,
        }));
    }
    vocabulary.update_ids(&mut gold);
    Ok(gold)
}

pub(crate) fn category(label: &str) -> Option<Category> {
    match label.to_lowercase().as_str() {
        "specificdisease" | "diseaseclass" | "modifier" | "compositemention" => Some(Category::Disease),
        "drug" => Some(Category::Chemical),
        "species" => Some(Category::Organism),
        "cellline" => Some(Category::CellLine),
        "snp" => Some(Category::Variant),
        label => label.parse().ok(),
    }
}

/// The pieces of a coordination are left out, since BioC gives it whole as well.
fn mention(annotation: &Annotation) -> Option<GoldMention> {
    let category = category(&annotation.label).filter(|_| annotation.pieces.len() == 1)?;
    let ids = annotation.concepts.iter().map(|id| postil_vocab::prefixed(id, category)).collect();
    Some(GoldMention { span: annotation.span(), category, ids })
}
