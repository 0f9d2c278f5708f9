pub(crate) mod check;
pub(crate) mod demo;
pub(crate) mod embed;
pub(crate) mod init;
pub(crate) mod library;
pub(crate) mod prepare;
pub(crate) mod rules;
pub(crate) mod vocab;
