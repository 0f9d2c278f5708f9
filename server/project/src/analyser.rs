//! Everything that a project's analysis needs, loaded once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postil_files::FileError;
use postil_library::Library;
use postil_packs::{Pack, Problem};
use postil_vocab::Vocabulary;

use crate::embeddings::{VECTORS, Vectors};
use crate::project::inside;
use crate::{Project, SETTINGS_FILE, citations, hints};

pub struct Analyser {
    pub project: Project,
    pub vocabulary: Vocabulary,
    pub library: Arc<Library>,
    /// Only hovers need them, so only hovers tell of an error.
    pub(crate) vectors: postil_files::Result<Option<Vectors>>,
    pub(crate) hint_memo: Arc<hints::Memo>,
    pub(crate) citation_memo: citations::Memo,
    /// Each with the name that the settings give it.
    packs: Vec<(String, Arc<Pack>)>,
}

/// Why a part could not be loaded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    File(FileError),
    #[error(transparent)]
    Rule(Problem),
}

impl Fault {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(error) => &error.path,
            Self::Rule(problem) => &problem.path,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Faults(Vec<Fault>);

impl Analyser {
    /// A part that fails to load is taken from `last_good`, or else left out.
    pub fn load(project: Project, last_good: Option<&Self>) -> (Self, Vec<Fault>) {
        let mut faults = Vec::new();
        let vocabulary = project.vocabulary().unwrap_or_else(|error| {
            faults.push(Fault::File(error));
            last_good.map_or_else(postil_mesh::builtin, |last| last.vocabulary.clone())
        });
        let library = project.library().map(Arc::new).unwrap_or_else(|error| {
            faults.push(Fault::File(error));
            last_good.map(|last| last.library.clone()).unwrap_or_default()
        });
        let mut packs = Vec::new();
        for name in &project.settings().packs {
            match load_pack(&project, name) {
                Ok(pack) => packs.push((name.clone(), Arc::new(pack))),
                Err(problems) => {
                    faults.extend(problems);
                    packs
                        .extend(last_good.and_then(|last| last.packs.iter().find(|(other, _)| other == name)).cloned());
                }
            }
        }
        // Hints do not flicker when only rules or settings change.
        let has_same_hints = |last: &&Self| {
            (last.library.generation(), last.vocabulary.fingerprint())
                == (library.generation(), vocabulary.fingerprint())
        };
        let hint_memo = last_good.filter(has_same_hints).map(|last| last.hint_memo.clone()).unwrap_or_default();
        let citation_memo = citations::Memo::default();
        (Self { vectors: project.vectors(), project, vocabulary, library, packs, hint_memo, citation_memo }, faults)
    }

    /// For a command, which must not give a result with a part left out.
    pub fn load_strictly(project: Project) -> Result<Arc<Self>, Faults> {
        let (analyser, faults) = Self::load(project, None);
        if faults.is_empty() { Ok(Arc::new(analyser)) } else { Err(Faults(faults)) }
    }

    pub fn packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().map(|(_, pack)| &**pack)
    }

    /// The files whose change calls for loading again. Some may not exist yet.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources = vec![self.project.vectors_path()];
        for folder in self.project.vocabulary_store().folders() {
            let files =
                postil_files::files_under(&folder, |_| true).into_iter().flatten().filter(|file| file.is_file());
            // A new file shows in its folder's stamp.
            sources.extend(files.flat_map(|file| [file.with_file_name(""), file]));
            sources.push(folder);
        }
        let rule_files = self.packs().flat_map(Pack::files).map(|file| file.path.clone());
        sources.extend(rule_files.filter(|path| path.is_absolute()));
        if let Some(root) = self.project.root() {
            let names = self.project.settings().packs.iter().map(String::as_str).chain([SETTINGS_FILE, VECTORS]);
            sources.extend(names.map(|name| root.join(name)));
        }
        sources
    }
}

fn load_pack(project: &Project, name: &str) -> Result<Pack, Vec<Fault>> {
    if let Some(pack) = Pack::builtin(name) {
        return Ok(pack);
    }
    let root = project.root().unwrap_or(Path::new("."));
    let path = inside(root, Path::new(name)).map_err(|error| vec![Fault::File(error)])?;
    if !path.exists() {
        let builtin = Pack::builtin_names().collect::<Vec<_>>().join(", ");
        let message =
            format!("there is no pack {name}: name a built-in one ({builtin}), a pack's folder or a .jape file");
        return Err(vec![Fault::File(FileError::new(root.join(SETTINGS_FILE), message))]);
    }
    Pack::load(&path, root).map_err(|problems| problems.into_iter().map(Fault::Rule).collect())
}
