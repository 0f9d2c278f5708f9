//! `postil embed`: word vectors.

mod similar;
mod train;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train skip-gram vectors on the output of `postil prepare`, or on any lines of tokens
    Train(train::Arguments),
    /// List what lies nearest to a word or a concept
    Similar(similar::Arguments),
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Train(arguments) => train::run(arguments),
        Command::Similar(arguments) => similar::run(arguments),
    }
}
