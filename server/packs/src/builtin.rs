//! The packs in `rules/`, embedded in the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};
use postil_jape::Sources;

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../rules");

/// Its paths start with a pack's name: `abstracts/main.jape`.
pub(crate) struct Builtin;

impl Builtin {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        RULES.dirs().filter_map(|pack| pack.path().to_str())
    }
}

impl Sources for Builtin {
    fn read(&self, path: &Path) -> Result<String, String> {
        let text = RULES.get_file(path).and_then(|file| file.contents_utf8());
        text.map(String::from).ok_or_else(|| "no such file is built in".into())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = RULES.get_dir(folder).into_iter().flat_map(Dir::entries);
        entries.filter_map(|entry| entry.path().file_name()?.to_str().map(String::from)).collect()
    }
}
