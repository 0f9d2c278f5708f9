use std::path::Path;
use std::sync::Arc;

use postil_jape::symbol::CONCEPT;
use postil_jape::{Disk, Document, Gazetteer, Grammar, Loader, Problem, SourceFile, Sources, Symbol};
use postil_text::{Paragraph, Span};

use crate::builtin::Builtin;
use crate::manifest::Manifest;
use crate::{LabelDefinition, Outcome, Scope};

/// A mention that rules see as a `Concept` annotation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Concept {
    pub span: Span,
    /// `id`, `name`, `category`, `ancestors` (ids, with spaces between), `Negation`, `Experiencer`, `Temporality`.
    pub features: Vec<(&'static str, String)>,
}

pub struct Pack {
    name: String,
    manifest: Manifest,
    gazetteer: Option<Gazetteer>,
    grammar: Grammar,
    files: Vec<Arc<SourceFile>>,
    warnings: Vec<Problem>,
}

impl Pack {
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        Builtin::names()
    }

    /// Its files' paths start with its name, and are not on the disk.
    pub fn builtin(name: &str) -> Option<Self> {
        let known = Builtin::names().any(|other| other == name);
        known.then(|| Self::load_from(&Builtin, Path::new(name)).expect("the built-in packs are tested"))
    }

    /// Loads a pack, by its folder or its `main.jape`, or a lone `.jape` file, and reads nothing outside `project`.
    pub fn load(path: &Path, project: &Path) -> Result<Self, Vec<Problem>> {
        Self::load_from(&Disk::within(project), path)
    }

    /// A failure gives every error, and the warnings too.
    pub fn load_from(sources: &dyn Sources, path: &Path) -> Result<Self, Vec<Problem>> {
        let mut loader = Loader::new(sources);
        let is_main = |folder: &&Path| path.ends_with("main.jape") && loader.find(folder, "pack.toml").is_some();
        let path = path.parent().filter(is_main).unwrap_or(path);
        let is_lone = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jape"));
        let (manifest, gazetteer, grammar) = if is_lone {
            (Manifest::default(), None, Grammar::load(&mut loader, path))
        } else {
            let manifest = Manifest::load(&mut loader, &path.join("pack.toml")).unwrap_or_default();
            let lists = loader.find(path, "lists.def");
            let gazetteer = lists.and_then(|lists| Gazetteer::load(&mut loader, &lists, manifest.gazetteer.clone()));
            (manifest, gazetteer, Grammar::load(&mut loader, &path.join("main.jape")))
        };
        if loader.has_errors() {
            return Err(loader.problems);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, manifest, gazetteer, grammar, files: loader.files, warnings: loader.problems })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        &self.manifest.description
    }

    pub fn scope(&self) -> Scope {
        self.manifest.scope
    }

    pub fn scheme(&self) -> &[LabelDefinition] {
        &self.manifest.scheme
    }

    /// Every file that it was loaded from.
    pub fn files(&self) -> &[Arc<SourceFile>] {
        &self.files
    }

    /// Among them, each rule whose Java is not run.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// If not, it need not be given any.
    pub fn uses_concepts(&self) -> bool {
        self.grammar.reads(CONCEPT)
    }

    /// Offsets, those of the concepts too, count from the paragraph's start.
    pub fn apply(&self, paragraph: &Paragraph, concepts: &[Concept]) -> Outcome {
        self.apply_to_document(paragraph.text(), &[(0, paragraph)], concepts)
    }

    /// For document scope: the whole masked text, and its paragraphs in order, each with its offset.
    pub fn apply_to_document(&self, masked: &str, paragraphs: &[(usize, &Paragraph)], concepts: &[Concept]) -> Outcome {
        Outcome::of(&self.grammar, self.prepare(masked, paragraphs, concepts))
    }

    /// The annotations that the first phase sees.
    pub fn prepare<'a>(
        &'a self,
        masked: &'a str,
        paragraphs: &[(usize, &'a Paragraph)],
        concepts: &'a [Concept],
    ) -> Document<'a> {
        let mut document = Document::masked(masked);
        for &(offset, paragraph) in paragraphs {
            document.add_paragraph(paragraph, offset, |kind| self.grammar.reads(kind));
        }
        if let Some(gazetteer) = &self.gazetteer {
            gazetteer.run(&mut document);
        }
        for Concept { span, features } in concepts.iter().filter(|_| self.uses_concepts()) {
            document.add(
                CONCEPT,
                *span,
                features.iter().map(|(name, value)| (Symbol::new(name), value.as_str().into())),
            );
        }
        document
    }
}
