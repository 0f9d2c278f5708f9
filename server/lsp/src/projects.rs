//! The projects of the open documents. Each is loaded again when one of its files changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use postil_files::{Stamp, stamp};
use postil_project::{Analyser, Fault, Project};

struct Loaded {
    analyser: Arc<Analyser>,
    faults: Vec<Fault>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

/// By root. Documents outside every project share the one without a root.
#[derive(Default)]
pub(crate) struct Projects(Mutex<HashMap<Option<PathBuf>, Loaded>>);

impl Projects {
    /// The analyser for the documents in a folder.
    pub(crate) fn analyser(&self, folder: Option<&Path>) -> Arc<Analyser> {
        let root = folder.and_then(Project::root_of);
        self.0.lock().entry(root).or_insert_with_key(|root| load(root, None)).analyser.clone()
    }

    /// Keeps just the projects of these folders, and loads those that are new or changed. Gives whether there were any.
    pub(crate) fn refresh(&self, folders: &[Option<PathBuf>]) -> bool {
        let roots: Vec<_> = folders.iter().map(|folder| folder.as_deref().and_then(Project::root_of)).collect();
        let mut projects = self.0.lock();
        let known = projects.len();
        projects.retain(|root, _| roots.contains(root));
        let mut has_changed = projects.len() < known;
        for root in roots {
            let last = projects.get(&root);
            if last.is_none_or(Loaded::is_stale) {
                let loaded = load(&root, last);
                projects.insert(root, loaded);
                has_changed = true;
            }
        }
        has_changed
    }

    pub(crate) fn faults(&self) -> Vec<Fault> {
        self.0.lock().values().flat_map(|loaded| loaded.faults.clone()).collect()
    }
}

impl Loaded {
    fn is_stale(&self) -> bool {
        self.stamps.iter().any(|(path, old)| stamp(path) != *old) || self.analyser.library.is_stale()
    }
}

fn load(root: &Option<PathBuf>, last: Option<&Loaded>) -> Loaded {
    // Stamps from before the reading, so that a save in the middle of it is not missed.
    let early: BTreeMap<_, _> =
        last.iter().flat_map(|last| last.stamps.keys()).map(|path| (path, stamp(path))).collect();
    let last = last.map(|last| &*last.analyser);
    let (project, fault) = match Project::open(root.clone()) {
        Ok(project) => (project, None),
        Err(error) => (
            last.map_or_else(|| Project::with_defaults(root.clone()), |last| last.project.clone()),
            Some(Fault::File(error)),
        ),
    };
    let (analyser, mut faults) = Analyser::load(project, last);
    faults.extend(fault.into_iter().chain(analyser.vocabulary.problems().iter().cloned().map(Fault::File)));
    // A fault may be a missing file, whose arrival shows in its folder.
    let faulty = faults.iter().flat_map(|fault| fault.path().ancestors().take(2)).map(Path::to_owned);
    let watched = analyser.sources().into_iter().chain(faulty);
    let stamps = watched
        .map(|path| (early.get(&path).copied().unwrap_or_else(|| stamp(&path)), path))
        .map(|(stamp, path)| (path, stamp))
        .collect();
    Loaded { analyser: Arc::new(analyser), faults, stamps }
}
