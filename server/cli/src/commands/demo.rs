//! `postil demo`: a sample project with its own small library.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use include_dir::{Dir, include_dir};
use postil_library::{Import, Input, Writer};
use postil_project::{Kind, Project};
use postil_report::counted;

use super::check;

static PROJECT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets/demo/project");
static LIBRARY: &[u8] = include_bytes!("../../../../assets/demo/library.nbib.gz");
const SHOWN: &str = "drafts/abstract.md";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(default_value = "postil-demo")]
    dir: PathBuf,
}

pub(crate) fn run(Arguments { dir }: Arguments) -> anyhow::Result<()> {
    let is_empty = dir.read_dir().map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || dir.join(SHOWN).exists(),
        "{} holds other files; name a new folder for the demo",
        dir.display()
    );
    write_missing(&PROJECT, &dir)?;
    let project = Project::open(Some(std::path::absolute(&dir)?))?;
    if project.library()?.is_empty() {
        let mut writer = Writer::open(&project.library_folder())?;
        writer.add(Input::stream("sample of 1976-80", LIBRARY), &Import::new(&project.vocabulary()?))?;
        writer.commit()?;
    }
    let records = counted(project.library()?.len(), "citation");
    check::check(project, &[dir.join(SHOWN)], &Kind::ALL, check::Format::Text, false)?;
    eprintln!("The draft is invented. Its hints come from {records} of 1976-80, which are not current.");
    eprintln!("MeSH and citations courtesy of the U.S. National Library of Medicine.");
    eprintln!("Next, open {} in your editor, or run `postil check .` in that folder.", dir.display());
    Ok(())
}

/// A second run leaves what the user has changed.
fn write_missing(folder: &Dir, root: &Path) -> postil_files::Result<()> {
    for file in folder.files().filter(|file| !root.join(file.path()).exists()) {
        postil_files::write_atomically(&root.join(file.path()), |out| out.write_all(file.contents()))?;
    }
    folder.dirs().try_for_each(|folder| write_missing(folder, root))
}
