//! Code actions, which every client has.

use std::collections::HashMap;

use postil_project::{Detail, Form, describe};
use postil_report::{citation, escape};
use postil_text::Span;
use postil_vocab::Concept;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionContext, CodeActionDisabled, CodeActionKind, CodeActionOrCommand, CodeActionTriggerKind,
    Range, TextEdit, WorkspaceEdit,
};

use crate::commands::Action;
use crate::document::View;

/// A selection of a whole document must not fill the menu.
const MOST_OF_A_KIND: usize = 4;
const LONGEST_TERM: usize = 80;
const RELATED_PAPERS: usize = 5;
const LONGEST_TITLE: usize = 70;

pub(crate) fn at(view: &View, range: Range, context: &CodeActionContext) -> Vec<CodeActionOrCommand> {
    let span = view.text().span(range);
    let mut findings = view.findings_at(span);
    findings.sort_by_key(|finding| (finding.kind(), finding.span.len()));
    let mut actions: Vec<CodeAction> = Vec::new();
    for finding in findings.chunk_by(|a, b| a.kind() == b.kind()).flat_map(|same| same.iter().take(MOST_OF_A_KIND)) {
        match &finding.detail {
            Detail::Concept(concept) => {
                actions.extend(replacements(view, finding.span, *concept));
                let term = view.analysis.words(finding.span);
                let title = format!("Not this concept: “{term}” is not {}", concept.name());
                actions.push(command(view, title, Action::RejectConcept { term, concept: concept.id().into() }));
            }
            Detail::Hint { analyser, lead } => {
                let title = format!("Open the evidence for {}", analyser.vocabulary.concept(lead.target).name());
                actions.push(command(view, title, Action::evidence(analyser, lead)));
            }
            Detail::Rule { firing, .. } => {
                actions.push(command(view, format!("Go to rule {}", firing.rule.name), Action::rule(&firing.rule)))
            }
            Detail::Label { .. } | Detail::Retraction(_) => {}
        }
    }
    // VS Code asks whenever the cursor moves, which is too often to search the library.
    if context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC) {
        actions.extend(synonyms(view, span));
        actions.extend(citations(view, span));
        let prepared =
            || command(view, "Show this paragraph as prepare writes it".into(), Action::ShowPrepared(range.start));
        actions.extend(view.analysis.paragraph_at(span.start).map(|_| prepared()));
    }
    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        context.only.as_ref().is_none_or(|only| only.iter().any(|wanted| kind.starts_with(wanted.as_str())))
    };
    let mut titles = rustc_hash::FxHashSet::default();
    actions
        .into_iter()
        .filter(|action| is_wanted(action) && titles.insert(action.title.clone()))
        .map(Into::into)
        .collect()
}

fn titled(title: String) -> CodeAction {
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), ..Default::default() }
}

fn command(view: &View, title: String, action: Action) -> CodeAction {
    CodeAction { command: Some(action.command(title.clone(), view)), ..titled(title) }
}

fn edit(view: &View, title: String, edits: impl IntoIterator<Item = (Span, String)>) -> CodeAction {
    let edits = edits.into_iter().map(|(span, text)| TextEdit::new(view.text().range(span), text)).collect();
    CodeAction { edit: Some(WorkspaceEdit::new(HashMap::from([(view.uri.clone(), edits)]))), ..titled(title) }
}

fn replacements(view: &View, here: Span, concept: Concept) -> Vec<CodeAction> {
    let source = &view.text().source;
    let everywhere = view.analysis.replaceable_mentions(concept);
    let mut actions = Vec::new();
    for form in [Form::Heading, Form::Id, Form::Token] {
        let replace = |&span: &Span| {
            let escaped = escape::prose(&view.analysis.written_as(span, form), view.markup);
            view.analysis.prose.replacement(source, span, &escaped)
        };
        let text = view.analysis.written_as(here, form);
        if source[here] != text {
            actions.push(edit(view, format!("Replace with {text}"), [replace(&here)]));
        }
        if everywhere.len() > 1 {
            let mut edits: Vec<_> = everywhere.iter().map(replace).collect();
            edits.dedup_by(|next, last| next.0.overlaps(last.0));
            actions.push(edit(view, format!("Replace all {} with {}", edits.len(), form.of(concept)), edits));
        }
    }
    actions
}

/// The selected words, as a synonym of one of the concepts nearest to them.
fn synonyms(view: &View, span: Span) -> Vec<CodeAction> {
    let term = if span.len() <= LONGEST_TERM { view.analysis.words(span) } else { String::new() };
    if !term.contains(char::is_alphabetic) {
        return Vec::new();
    }
    let mut mentions = view.analysis.mentions.clone();
    mentions.sort_by_key(|mention| {
        (mention.span != span, mention.span.distance_to(span.start).min(mention.span.distance_to(span.end)))
    });
    let mut seen = rustc_hash::FxHashSet::default();
    let nearest = mentions.iter().filter(|mention| seen.insert(mention.concept) && mention.span != span);
    let action = |mention: &postil_vocab::Mention| {
        let concept = view.analyser().vocabulary.concept(mention.concept);
        let title = format!("Add “{term}” as a synonym of {}", concept.name());
        command(view, title, Action::AddSynonym { term: term.clone(), concept: concept.id().into() })
    };
    nearest.take(MOST_OF_A_KIND).map(action).collect()
}

/// Papers that are related to the sentence at the cursor, or to the sentences of a selection.
fn citations(view: &View, span: Span) -> Vec<CodeAction> {
    let last_character = span.start + view.text().source[span].trim_end().len();
    let Some(last) = view.analysis.sentence_at(last_character) else { return Vec::new() };
    let about = Span::new(
        view.analysis.sentence_at(span.start).map_or(span.start, |first| first.start).min(last.start),
        last.end,
    );
    let related = view.analysis.related_papers(about, RELATED_PAPERS);
    let action = |record: &postil_library::Record| {
        let title = format!(
            "Cite {}: {}",
            citation::author_and_year(record),
            describe::shortened(&record.title, LONGEST_TITLE)
        );
        match view.analyser().cite(view.input(), last, record) {
            Ok(insertion) => CodeAction {
                command: insertion
                    .entry
                    .map(|entry| Action::AddReference(entry).command("Add to the bibliography".into(), view)),
                ..edit(view, title, insertion.edits.into_iter().map(|(at, text)| (Span::new(at, at), text)))
            },
            Err(error) => {
                CodeAction { disabled: Some(CodeActionDisabled { reason: error.to_string() }), ..titled(title) }
            }
        }
    };
    related.iter().map(action).collect()
}
