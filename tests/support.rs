//! Runs the binary in a scratch folder, with a data folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Invented.
pub(crate) const ABSTRACT: &str = "Why migraine recurs remains unknown. We aimed to test whether rest prevents it. \
    Forty patients were randomly assigned to rest or work. Attacks fell by 41% (P < 0.01). \
    These findings suggest that rest may help.";

pub(crate) struct Scratch {
    folder: TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("postil é ").tempdir().unwrap() }
    }

    pub(crate) fn with_library() -> Self {
        let scratch = Self::new();
        scratch.add_library();
        scratch
    }

    /// Invented papers, in which migraine and magnesium both meet two intermediates, but never each other.
    pub(crate) fn add_library(&self) {
        let pairs = [
            ("Migraine Disorders", "Vasoconstriction", 3),
            ("Migraine Disorders", "Platelet Aggregation", 2),
            ("Magnesium", "Vasoconstriction", 2),
            ("Magnesium", "Platelet Aggregation", 2),
            ("Teaching", "Libraries", 21),
        ];
        let papers = pairs.iter().flat_map(|pair| std::iter::repeat_n(pair, pair.2)).zip(1..);
        let record = |((a, b, _), pmid): (&(&str, &str, usize), usize)| {
            format!(
                "PMID- {pmid}\nDP  - {}\nTI  - On {a} and {b}.\nMH  - {a}\nMH  - {b}\nMH  - Humans\n\n",
                1950 + pmid
            )
        };
        self.write("invented.nbib", papers.map(record).collect::<String>());
        self.run(&["library", "add", "invented.nbib"]);
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_postil"));
        command.args(arguments).current_dir(self.folder.path()).env("POSTIL_HOME", self.path(".home"));
        command
    }

    /// Standard output of a command that must succeed.
    pub(crate) fn run(&self, arguments: &[&str]) -> String {
        let done = self.command(arguments).output().unwrap();
        assert!(done.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    /// Standard error of a command that must fail, and not by a panic.
    pub(crate) fn fail(&self, arguments: &[&str]) -> String {
        let done = self.command(arguments).output().unwrap();
        let message = String::from_utf8(done.stderr).unwrap();
        assert!(matches!(done.status.code(), Some(1 | 2)), "{arguments:?} ended with {}: {message}", done.status);
        message
    }

    /// The JSON values that a command prints, one after another.
    pub(crate) fn rows(&self, arguments: &[&str]) -> Vec<Value> {
        serde_json::Deserializer::from_str(&self.run(arguments)).into_iter().map(Result::unwrap).collect()
    }
}

/// A file of the real data, for tests marked `#[ignore = "needs POSTIL_DATA"]`.
pub(crate) fn real_data(name: &str) -> String {
    format!("{}/{name}", std::env::var("POSTIL_DATA").expect("POSTIL_DATA names the folder of real data"))
}
