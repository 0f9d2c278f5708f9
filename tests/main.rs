//! End-to-end tests of the built binary.

mod init;
mod rules;
mod support;
