//! `postil init`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::ValueEnum;
use postil_project::SETTINGS_FILE;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// What the project is for, which decides what the margin shows; the choices add up
    #[arg(long = "for", value_delimiter = ',', default_value = "writing", ignore_case = true)]
    purposes: Vec<Purpose>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Purpose {
    /// Concepts, retractions and a few hints
    Writing,
    /// Suggested labels
    Annotating,
    /// Rule firings
    Rules,
}

const MORE_SETTINGS: &str = r#"
# Built-in packs by name; your own packs and .jape files by path.
packs = ["abstracts"]

# Each kind of finding can be "off", "hint", "information", "warning" or "error".
[show]
# concept = "hint"
"#;

/// Everything is private until its owner lets it in, since notes and labels can have any name.
const PRIVATE_BY_DEFAULT: &str = "
# Postil: texts, labels and learned models are as sensitive as the notes themselves.
# Only settings and rules go into git. To share more, add a line such as !notes/**
*
!*/
!.gitignore
!postil.toml
!pack.toml
!*.jape
!*.def
!*.lst
!*.regex
";

pub(crate) fn run(Arguments { dir, purposes }: Arguments) -> anyhow::Result<()> {
    let path = dir.join(SETTINGS_FILE);
    ensure!(!path.exists(), "{} exists already; edit it to change the project", path.display());
    if purposes.contains(&Purpose::Annotating) {
        keep_out_of_git(&dir)?;
        eprintln!(
            "Git now ignores all here but settings and rules, since notes and labels may be sensitive; see .gitignore."
        );
    }
    let purposes = serde_json::to_string(&purposes)?.replace(',', ", ");
    postil_files::write_atomically(&path, |out| {
        write!(
            out,
            "# What the margin shows: any of \"writing\", \"annotating\" and \"rules\".\nfor = {purposes}\n{MORE_SETTINGS}"
        )
    })?;
    eprintln!("Wrote {}. Open a note here in your editor, or run `postil check` on it.", path.display());
    Ok(())
}

fn keep_out_of_git(dir: &Path) -> postil_files::Result<()> {
    let path = dir.join(".gitignore");
    let own = if path.exists() { postil_files::read_text(&path)? } else { String::new() };
    // Later lines win, so the user's own rules come last.
    postil_files::write_atomically(&path, |out| write!(out, "{}\n{own}", PRIVATE_BY_DEFAULT.trim_start()))
}
