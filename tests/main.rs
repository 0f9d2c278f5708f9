//! End-to-end tests of the built binary.

mod check;
mod init;
mod lsp;
mod rules;
mod support;
mod vocab;
