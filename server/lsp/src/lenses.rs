//! One line above an abstract for its labels, and one above a paragraph for each of its hints.

use postil_project::{Detail, Kind, Patience};
use postil_text::Span;
use tower_lsp_server::ls_types::{CodeLens, Command};

use crate::commands::Action;
use crate::document::View;

/// A paragraph with fewer labels is no abstract, and its hovers are enough.
const FEWEST_LABELS: usize = 3;

pub(crate) fn of(view: &View, patience: Patience) -> Vec<CodeLens> {
    let paragraphs = view.analysis.prose.paragraphs();
    let paragraph_of =
        |span: Span| paragraphs.partition_point(|paragraph| paragraph.start <= span.start).saturating_sub(1);
    let lens = |within: Span, command: Command| {
        let start = paragraphs[paragraph_of(within)].start;
        CodeLens { range: view.text().range(Span::new(start, start)), command: Some(command), data: None }
    };

    let mut labels = view.analysis.findings(Kind::Label);
    labels.sort_by_key(|finding| finding.span.start);
    let by_paragraph = labels.chunk_by(|a, b| paragraph_of(a.span) == paragraph_of(b.span));
    let summaries = by_paragraph.filter(|labels| labels.len() >= FEWEST_LABELS).map(|labels| {
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for finding in labels {
            let Detail::Label { label, .. } = finding.detail else { continue };
            match counts.iter_mut().find(|(name, _)| *name == label.label) {
                Some((_, count)) => *count += 1,
                None => counts.push((&label.label, 1)),
            }
        }
        let counts: Vec<_> = counts
            .iter()
            .map(|&(name, count)| if count > 1 { format!("{name} ×{count}") } else { name.into() })
            .collect();
        // With no command, it is a caption.
        lens(labels[0].span, Command::new(counts.join(" · "), String::new(), None))
    });

    let hints = view.hints(patience).findings.into_iter().filter_map(|finding| {
        let Detail::Hint { analyser, lead } = &finding.detail else { return None };
        let name = |concept| analyser.vocabulary.concept(concept).name();
        let title = format!("{} ⇢ {}?", name(lead.source), name(lead.target));
        Some(lens(finding.span, Action::evidence(analyser, lead).command(title, view)))
    });
    hints.chain(summaries).collect()
}
