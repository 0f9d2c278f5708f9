pub(crate) mod check;
pub(crate) mod demo;
pub(crate) mod embed;
pub(crate) mod init;
pub(crate) mod library;
pub(crate) mod prepare;
pub(crate) mod rules;
pub(crate) mod vocab;

/// In any letter case, and under `.gz`.
fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}
