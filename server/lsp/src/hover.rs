//! Hovers: everything that is known at a position, the most particular first.

use postil_project::{Detail, describe};
use postil_text::Span;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::commands::rule_link;
use crate::document::View;

pub(crate) fn at(view: &View, position: Position) -> Option<Hover> {
    let offset = view.text().offset(position);
    let cursor = Span::new(offset, offset);
    let mut sections: Vec<(Span, String)> = Vec::new();
    let citations = view.analysis.citations.iter().filter(|citation| citation.span.touches(cursor));
    sections.extend(citations.map(|citation| (citation.span, describe::citation(citation))));

    let link = |rule: &_| rule_link(view.analyser(), rule).map(|uri| uri.as_str().to_owned());
    let findings = view.findings_at(cursor);
    let mut firings = Vec::new();
    for finding in &findings {
        let markdown = match &finding.detail {
            Detail::Concept(concept) => describe::concept(&view.analysis, *concept, finding.span),
            Detail::Hint { analyser, lead } => describe::hint(analyser, lead),
            Detail::Label { pack, label } => describe::label(pack, label),
            Detail::Rule { firing, offset } => {
                firings.push((finding.span, describe::firing(&view.analysis, firing, *offset, link(&firing.rule))));
                continue;
            }
            // The citation's own section says so.
            Detail::Retraction(_) => continue,
        };
        sections.push((finding.span, markdown));
    }
    if let Some(&(span, _)) = firings.iter().min_by_key(|(span, _)| span.len()) {
        sections.push((span, firings.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("  \n")));
    }
    let range = view.text().range(sections.first()?.0);
    let value = sections.into_iter().map(|(_, markdown)| markdown).collect::<Vec<_>>().join("\n\n---\n\n");
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(range),
    })
}
