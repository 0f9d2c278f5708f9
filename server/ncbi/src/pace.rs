//! NCBI limits requests by address, so all of a user's Postil processes take turns through one file.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Returns when `spacing` has passed since the last turn, which is the time of the file.
pub(crate) fn take_turn(path: &Path, spacing: Duration) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    std::thread::sleep(spacing.saturating_sub(file.metadata()?.modified()?.elapsed().unwrap_or_default()));
    file.set_modified(SystemTime::now())
}
