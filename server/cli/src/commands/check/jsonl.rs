//! Findings as JSON Lines, with offsets in code points.

use std::borrow::Cow;
use std::io;

use postil_project::{Detail, Kind};
use postil_text::{Offsets, Unit};
use postil_vocab::Context;
use serde::Serialize;
use serde_json::Value;

use super::Checked;

#[derive(Serialize)]
struct Row<'a> {
    id: &'a Value,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    kind: Kind,
    start: usize,
    end: usize,
    text: &'a str,
    #[serde(flatten)]
    fields: Fields<'a>,
    #[serde(flatten)]
    context: Option<Context>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    Concept { concept: Cow<'a, str>, name: Cow<'a, str>, category: &'a str, replacement: String },
    Label { label: &'a str, score: f64, rules: Vec<&'a str> },
    Rule { rule: &'a str },
    Hint { source: Cow<'a, str>, target: Cow<'a, str>, via: Vec<Cow<'a, str>>, message: String, records: usize },
    Retraction { pmid: Option<u32>, doi: Option<&'a str>, title: &'a str },
}

fn fields<'a>(finding: &'a postil_project::Finding) -> Fields<'a> {
    match &finding.detail {
        Detail::Concept(concept) => Fields::Concept {
            concept: concept.id(),
            name: concept.name(),
            category: concept.category().name(),
            replacement: concept.replacement(),
        },
        Detail::Label { label, .. } => Fields::Label {
            label: &label.label,
            score: label.score,
            rules: label.rules.iter().map(|rule| &*rule.name).collect(),
        },
        Detail::Rule { firing, .. } => Fields::Rule { rule: &firing.rule.name },
        Detail::Retraction(record) => {
            Fields::Retraction { pmid: record.pmid, doi: record.doi.as_deref(), title: &record.title }
        }
        Detail::Hint { analyser, lead } => {
            let id = |&concept: &u32| analyser.vocabulary.concept(concept).id();
            let (source, target, via) = (id(&lead.source), id(&lead.target), lead.via.iter().map(id).collect());
            Fields::Hint { source, target, via, message: finding.message(), records: analyser.library.len() }
        }
    }
}

pub(super) fn write(checked: &Checked, with_context: bool, out: &mut Vec<u8>) -> io::Result<()> {
    let text = &checked.document.text;
    let offsets = Offsets::new(text, Unit::CodePoint);
    let findings = checked.findings.iter().map(|finding| {
        let span = checked.local(finding.span);
        let (start, end) = (offsets.to_units(span.start), offsets.to_units(span.end));
        let context = (with_context && finding.kind() == Kind::Concept).then(|| checked.analysis.context(finding.span));
        Finding { kind: finding.kind(), start, end, text: &text[span], fields: fields(finding), context }
    });
    serde_json::to_writer(&mut *out, &Row { id: &checked.document.id, findings: findings.collect() })?;
    out.push(b'\n');
    Ok(())
}
