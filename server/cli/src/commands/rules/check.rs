//! `postil rules check`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::ensure;
use postil_packs::{Problem, Severity};
use postil_report::escape;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Packs' folders, main .jape files, or built-in packs' names
    #[arg(required = true)]
    rules: Vec<PathBuf>,
}

pub(super) fn run(Arguments { rules }: Arguments) -> anyhow::Result<()> {
    let renderer = if io::stdout().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    let mut errors = 0;
    for path in &rules {
        let loaded = super::load(path);
        let problems = loaded.as_ref().map_or_else(Vec::as_slice, |pack| pack.warnings());
        for of_file in problems.chunk_by(|a, b| a.path == b.path) {
            let source = postil_files::read_text(&of_file[0].path).unwrap_or_default();
            for problem in of_file {
                writeln!(io::stdout(), "{}\n", render(problem, &source, &renderer))?;
            }
        }
        errors += problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        if let Ok(pack) = &loaded {
            eprintln!("{}: rules: {}, warnings: {}", path.display(), pack.grammar().rules().count(), problems.len());
        }
    }
    ensure!(errors == 0, "the rules do not load; errors: {errors}");
    Ok(())
}

fn render(problem: &Problem, source: &str, renderer: &Renderer) -> String {
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (path, message) = (problem.path.to_string_lossy(), escape::terminal(&problem.message));
    let group = if source.is_empty() || source.get(problem.span.range()).is_none() {
        Group::with_title(level.primary_title(format!("{path}: {message}")))
    } else {
        let marked = AnnotationKind::Primary.span(problem.span.range());
        level.primary_title(message).element(Snippet::source(source).path(&*path).annotation(marked))
    };
    renderer.render(&[group])
}
