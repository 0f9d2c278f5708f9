//! `postil rules`.

mod check;
mod run;

use std::path::Path;

use postil_packs::{Disk, Pack, Problem};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Report every error and warning in packs and grammars
    Check(check::Arguments),
    /// Run a pack or a grammar, and print the annotations that it makes
    Run(run::Arguments),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Run(arguments) => run::run(arguments),
    }
}

/// Rules that the user names here may list files anywhere, as in GATE. A path goes before a built-in pack's name.
fn load(rules: &Path) -> Result<Pack, Vec<Problem>> {
    let builtin = rules.to_str().filter(|_| !rules.exists()).and_then(Pack::builtin);
    builtin.map_or_else(|| Pack::load_from(&Disk::anywhere(), rules), Ok)
}
