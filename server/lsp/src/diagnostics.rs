//! Findings as diagnostics, thinned so that the margin stays quiet.

use std::path::Path;

use postil_project::{Detail, Fault, Finding, Kind, Patience, Severity};
use postil_text::{Span, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp_server::ls_types::{CodeDescription, Diagnostic, DiagnosticSeverity, NumberOrString, Range};

use crate::commands::rule_link;
use crate::document::View;
use crate::text::Text;

const MOST_DIAGNOSTICS: usize = 1000;

/// With whether hints are still to come.
pub(crate) fn of(view: &View, patience: Patience) -> (Vec<Diagnostic>, bool) {
    let hints = view.hints(patience);
    let kinds = Kind::ALL.into_iter().filter(|&kind| kind != Kind::Hint && view.severity(kind) != Severity::Off);
    let mut findings: Vec<Finding> = kinds.flat_map(|kind| view.analysis.findings(kind)).collect();
    let mut seen = FxHashSet::default();
    findings.retain(|finding| !matches!(finding.detail, Detail::Concept(concept) if !seen.insert(concept.number())));

    let room = MOST_DIAGNOSTICS - hints.findings.len();
    if findings.len() > room {
        let nearness =
            |finding: &Finding| (finding.kind() != Kind::Retraction, finding.span.distance_to(view.snapshot.focus));
        findings.select_nth_unstable_by_key(room, nearness);
        findings.truncate(room);
    }
    findings.extend(hints.findings);
    findings.sort_by_key(|finding| (finding.span.start, finding.kind()));

    let mut links = FxHashMap::default();
    let findings = findings.iter().map(|finding| {
        let (code, href) = match &finding.detail {
            Detail::Rule { firing, .. } => {
                let link = links
                    .entry(std::sync::Arc::as_ptr(&firing.rule))
                    .or_insert_with(|| rule_link(view.analyser(), &firing.rule));
                (Kind::Rule.name(), link.clone())
            }
            _ => (finding.kind().name(), None),
        };
        let plain = diagnostic(view.text().range(finding.span), view.severity(finding.kind()), code, finding.message());
        Diagnostic { code_description: href.map(|href| CodeDescription { href }), ..plain }
    });
    let stopped = view.analysis.stopped().map(|(offset, stopped)| {
        diagnostic(view.text().range(Span::new(offset, offset)), Severity::Warning, "rule-limit", stopped.to_string())
    });
    (stopped.chain(findings).take(MOST_DIAGNOSTICS).collect(), hints.are_pending)
}

pub(crate) fn of_faults(path: &Path, faults: &[&Fault], unit: Unit) -> Vec<Diagnostic> {
    let text = Text::new(postil_files::read_text(path).unwrap_or_default(), unit);
    let convert = |fault: &&Fault| {
        let (span, severity, message) = match fault {
            Fault::File(error) => (text.line(error.line.unwrap_or(1) - 1), Severity::Error, &error.message),
            Fault::Rule(problem) => {
                let is_error = problem.severity == postil_packs::Severity::Error;
                (problem.span, if is_error { Severity::Error } else { Severity::Warning }, &problem.message)
            }
        };
        diagnostic(text.range(span), severity, "project", message.clone())
    };
    faults.iter().map(convert).collect()
}

fn diagnostic(range: Range, severity: Severity, code: &str, message: String) -> Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Information => DiagnosticSeverity::INFORMATION,
        Severity::Hint | Severity::Off => DiagnosticSeverity::HINT,
    };
    Diagnostic::new(
        range,
        Some(severity),
        Some(NumberOrString::String(code.into())),
        Some("postil".into()),
        message,
        None,
        None,
    )
}
