//! Findings at length, in Markdown, for hovers and evidence. Every text from elsewhere is escaped.

use std::fmt::Write;

use postil_library::{Paper, Record};
use postil_packs::{Firing, Label, Pack};
use postil_report::citation;
use postil_report::counted;
use postil_report::escape::{markdown, url};
use postil_text::Span;
use postil_vocab::Concept;

use crate::{Analyser, Analysis, Citation, Lead, Step};

const PAPERS_IN_HOVER: usize = 3;
const NEAREST_CONCEPTS: usize = 5;
const PAPERS_IN_EVIDENCE: usize = 5;
const LONGEST_QUOTE: usize = 60;

pub fn concept(analysis: &Analysis, concept: Concept, mention: Span) -> String {
    let analyser = &analysis.analyser;
    let category = concept.category().name().replace('_', " ");
    let mut parts = vec![format!(
        "**{}** · {category} · {} → {}",
        markdown(&concept.name()),
        markdown(&concept.id()),
        markdown(&concept.replacement())
    )];
    let context = analysis.context(mention).features().map(|(name, value)| format!("{name}: {value}"));
    parts.push(context.join(" · "));
    parts.extend(concept.scope_note().map(markdown));
    let mut above: Vec<_> =
        std::iter::successors(concept.parents().next(), |parent| parent.parents().next()).take(12).collect();
    above.reverse();
    if !above.is_empty() {
        parts.push(above.iter().map(|ancestor| markdown(&ancestor.name())).collect::<Vec<_>>().join(" › "));
    }
    parts.extend(nearest(analyser, concept).unwrap_or_else(|error| Some(markdown(&error.to_string()))));
    parts.push(if analyser.library.is_empty() {
        "Papers and hints need a library. Run `postil library pull QUERY`, or `postil library add FILE` on a PubMed export.".into()
    } else {
        let step = analyser.papers_with(&[concept.number()], PAPERS_IN_HOVER);
        format!("{} in your library{}", counted(step.count, "paper"), list(&step))
    });
    parts.join("\n\n")
}

fn nearest(analyser: &Analyser, concept: Concept) -> postil_files::Result<Option<String>> {
    let Some(vectors) = analyser.vectors.as_ref().map_err(Clone::clone)? else { return Ok(None) };
    let nearest = vectors.nearest_concepts(&analyser.vocabulary, concept, NEAREST_CONCEPTS)?;
    let names: Vec<_> = nearest.iter().map(|(near, _)| markdown(&near.name())).collect();
    Ok((!names.is_empty()).then(|| format!("Nearest: {}", names.join(" · "))))
}

pub fn label(pack: &Pack, label: &Label) -> String {
    let rules: Vec<_> = label.rules.iter().map(|rule| markdown(&rule.name)).collect();
    let head = format!("Label **{}**, score {:.2}, from {}", markdown(&label.label), label.score, rules.join(" and "));
    match pack.scheme().iter().find(|definition| definition.name == label.label && !definition.guideline.is_empty()) {
        Some(definition) => format!("{head}\n\n{}", markdown(&definition.guideline)),
        None => head,
    }
}

/// One line. `link` is the address of the rule's source.
pub fn firing(analysis: &Analysis, firing: &Firing, offset: usize, link: Option<String>) -> String {
    let name = markdown(&firing.rule.name);
    let name = link.map_or(name.clone(), |link| format!("[{name}]({})", link.replace('(', "%28").replace(')', "%29")));
    let bindings = firing.bindings.iter().map(|(label, span)| {
        let words = shortened(&analysis.words(span.shifted(offset)), LONGEST_QUOTE);
        format!(" · {} = “{}”", markdown(label.name()), markdown(&words))
    });
    format!("Rule {name}{}", bindings.collect::<String>())
}

/// Cuts a text at a word's end.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words)),
        None => text.to_owned(),
    }
}

pub fn hint(analyser: &Analyser, lead: &Lead) -> String {
    let name = |concept| markdown(&analyser.vocabulary.concept(concept).name());
    let mut text =
        format!("**{}** and **{}** are {}. Both meet:\n", name(lead.source), name(lead.target), analyser.hint_scope());
    for &via in &lead.via {
        let side = |end: u32| {
            let step = analyser.papers_with(&[end, via], 1);
            let newest = records(&step.newest)
                .map(|record| format!(", as in {}", linked(&record, &citation::author_and_year(&record))));
            format!("{} with {}{}", counted(step.count, "paper"), name(end), newest.collect::<String>())
        };
        let _ = write!(text, "\n- **{}**: {}; {}", name(via), side(lead.source), side(lead.target));
    }
    text
}

/// A page with the papers behind each step of a hint.
pub fn evidence(analyser: &Analyser, lead: &Lead) -> String {
    let plain_name = |concept| analyser.vocabulary.concept(concept).name();
    let name = |concept| markdown(&plain_name(concept));
    let search = url(&format!("\"{}\" AND \"{}\"", plain_name(lead.source), plain_name(lead.target)));
    let mut page = format!(
        "# {} and {}\n\nThese two are {}. That is no claim of novelty: [search PubMed for both](https://pubmed.ncbi.nlm.nih.gov/?term={search}).\n",
        name(lead.source),
        name(lead.target),
        analyser.hint_scope()
    );
    for &via in &lead.via {
        let _ = write!(page, "\n## Through {}\n", name(via));
        for pair in [[lead.source, via], [via, lead.target]] {
            let step = analyser.papers_with(&pair, PAPERS_IN_EVIDENCE);
            let _ = write!(
                page,
                "\n{} and {} share {}{}\n",
                name(pair[0]),
                name(pair[1]),
                counted(step.count, "paper"),
                list(&step)
            );
        }
    }
    page + "\nRetracted papers are not counted. Citations courtesy of the U.S. National Library of Medicine.\n"
}

pub fn citation(citation: &Citation) -> String {
    let Some(record) = &citation.record else {
        let title = citation.title.as_ref().map(|title| format!("**{}**\n\n", markdown(title)));
        return format!(
            "{}This paper is not in your library, so Postil cannot tell whether it is retracted.",
            title.unwrap_or_default()
        );
    };
    let warning = if record.retracted { "**This paper has been retracted.**\n\n" } else { "" };
    let summary = markdown(&shortened(&record.abstract_text(), 400));
    format!("{warning}{}\n\n{summary}", paper(record)).trim_end().to_owned()
}

fn records<'a>(papers: &'a [Paper]) -> impl Iterator<Item = Record> + 'a {
    papers.iter().filter_map(|paper| paper.record().ok())
}

fn list(step: &Step) -> String {
    let items: String = records(&step.newest).map(|record| format!("\n- {}", paper(&record))).collect();
    match step.newest.len() {
        0 => ".".into(),
        shown if shown < step.count => format!(". The newest:\n{items}"),
        _ => format!(":\n{items}"),
    }
}

fn paper(record: &Record) -> String {
    let journal = if record.journal.is_empty() { String::new() } else { format!(", {}", markdown(&record.journal)) };
    format!("{} ({}{journal})", linked(record, &record.title), markdown(&citation::author_and_year(record)))
}

fn linked(record: &Record, text: &str) -> String {
    let by_pmid = record.pmid.map(|pmid| format!("https://pubmed.ncbi.nlm.nih.gov/{pmid}/"));
    let address = by_pmid.or(record.doi.as_ref().map(|doi| format!("https://doi.org/{}", url(doi))));
    address.map_or_else(|| markdown(text), |address| format!("[{}]({address})", markdown(text)))
}
