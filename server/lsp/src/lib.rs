//! The language server: the protocol, and nothing else.

mod actions;
mod commands;
mod diagnostics;
mod document;
mod hover;
mod lenses;
mod projects;
mod publish;
mod server;
mod text;

use std::io;
use std::sync::atomic::Ordering;

use tower_lsp_server::{LspService, Server};

/// Serves one client on standard input and output. Gives whether it asked for a shutdown before it left.
pub fn serve() -> io::Result<bool> {
    // A panic's own message may quote the user's text.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!(
            "postil: internal error at {}",
            panic.location().map_or("an unknown place".into(), ToString::to_string)
        );
    }));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (service, socket) = LspService::new(server::Postil::new);
    let state = service.inner().state.clone();
    runtime.block_on(Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(64).serve(service));
    // Neither discovery nor a read of standard input is worth waiting for.
    runtime.shutdown_background();
    Ok(state.is_shut_down.load(Ordering::Relaxed))
}
