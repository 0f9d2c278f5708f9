use std::path::Path;
use std::sync::Arc;

use postil_text::Span;
use rustc_hash::FxHashSet;

use crate::compile::{Compiler, Phase};
use crate::{Document, Firing, Loader, Problem, SourceFile, Stopped, Symbol, run};

/// A rule's name, and where it is written.
#[derive(Debug)]
pub struct Rule {
    pub name: String,
    pub phase: String,
    pub file: Arc<SourceFile>,
    /// From `Rule:` to the end of its last action.
    pub span: Span,
    /// Counted from one.
    pub line: usize,
    /// The types that its pattern tests, also by `contains` and `within`.
    pub reads: Vec<Symbol>,
}

/// Phases, compiled and in the order in which they run.
#[derive(Default)]
pub struct Grammar {
    pub(crate) phases: Vec<Phase>,
    pub(crate) kinds_read: FxHashSet<Symbol>,
    pub(crate) java: Vec<Problem>,
}

impl Grammar {
    /// Loads a file and those that it lists. What is wrong goes to the loader, and faulty rules are left out.
    pub fn load(loader: &mut Loader, path: &Path) -> Self {
        let file = loader.open(path);
        let mut compiler = Compiler::new(loader);
        if let Some(file) = file {
            compiler.add_file(&file, &mut Vec::new());
        }
        compiler.finish()
    }

    pub fn rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.phases.iter().flat_map(|phase| &phase.rules).map(|rule| &rule.source)
    }

    /// Whether a phase lists or tests this type.
    pub fn reads(&self, kind: Symbol) -> bool {
        self.kinds_read.contains(&kind)
    }

    /// The blocks of Java. They are never run, so a grammar that has any gives another result than in GATE.
    pub fn java(&self) -> &[Problem] {
        &self.java
    }

    pub fn run<'a>(&'a self, document: &mut Document<'a>, mut observe: impl FnMut(Firing)) -> Result<(), Stopped> {
        run::phases(&self.phases, document, &mut observe)
    }
}
