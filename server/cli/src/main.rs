//! The one binary: arguments, progress and printing.

mod commands;
mod stream;

use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An import frees on one thread what it allocated on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Topic labels, MeSH concepts, rule firings and literature hints in the margin of your notes.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a sample project with its own small library, and print its findings
    Demo(commands::demo::Arguments),
    /// Print the findings in notes and abstracts
    Check(commands::check::Arguments),
    /// Start a project
    Init(commands::init::Arguments),
    /// Run the language server on standard input and output
    Lsp {
        /// Some editors pass this; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Fill and search the local literature
    #[command(subcommand)]
    Library(commands::library::Command),
    /// Turn papers into lines of tokens for word embedding, with each concept as one token
    Prepare(commands::prepare::Arguments),
    /// Train word vectors, and ask what lies near a word or a concept
    #[command(subcommand)]
    Embed(commands::embed::Command),
    /// Check and run JAPE rules
    #[command(subcommand)]
    Rules(commands::rules::Command),
    /// Look up, add and train vocabularies
    #[command(subcommand)]
    Vocab(commands::vocab::Command),
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match arguments.command {
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Demo(arguments) => commands::demo::run(arguments),
        Command::Lsp { .. } => {
            anyhow::ensure!(postil_lsp::serve()?, "the editor left without a shutdown");
            Ok(())
        }
        Command::Init(arguments) => commands::init::run(arguments),
        Command::Library(command) => commands::library::run(command),
        Command::Prepare(arguments) => commands::prepare::run(arguments),
        Command::Embed(command) => commands::embed::run(command),
        Command::Rules(command) => commands::rules::run(command),
        Command::Vocab(command) => commands::vocab::run(command),
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// `postil check | head` is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let from_json = || error.downcast_ref().and_then(serde_json::Error::io_error_kind);
    error.downcast_ref().map(io::Error::kind).or_else(from_json) == Some(io::ErrorKind::BrokenPipe)
}
