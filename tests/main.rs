//! End-to-end tests of the built binary.

mod check;
mod embed;
mod init;
mod library;
mod library_formats;
mod library_safety;
mod lsp;
mod ncbi;
mod prepare;
mod rules;
mod support;
mod vocab;
