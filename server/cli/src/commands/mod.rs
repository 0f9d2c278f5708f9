pub(crate) mod check;
pub(crate) mod init;
