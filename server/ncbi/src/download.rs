//! Brings large files, and takes up a broken transfer where it stopped.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use time::{Month, UtcDateTime};
use ureq::Agent;

use crate::{Error, RemoteFile, Result, http};

/// Ten times NLM's largest file.
const LARGEST_FILE: u64 = 2 << 30;

pub struct Downloader {
    agent: Agent,
    folder: PathBuf,
}

impl Downloader {
    /// Files go into `folder`, and are the caller's to delete.
    pub fn new(folder: PathBuf) -> Self {
        Self { agent: http::agent(Duration::from_secs(20 * 60)), folder }
    }

    pub(crate) fn text(&self, url: &str) -> Result<String> {
        http::with_retries(|| http::text(url, &mut http::successful(url, self.agent.get(url).call())?))
    }

    /// A file whose MD5 is the one that NLM gives. `progress` is told how many bytes have come.
    pub fn pubmed_file(&self, file: &RemoteFile, progress: impl Fn(u64)) -> Result<PathBuf> {
        let path = self.folder.join(&file.name);
        let digest = self.text(&format!("{}.md5", file.url))?.to_lowercase();
        let is_right = || {
            let mut md5 = md5::Context::new();
            let is_read = File::open(&path).and_then(|mut stored| io::copy(&mut stored, &mut md5)).is_ok();
            is_read && digest.contains(&format!("{:x}", md5.finalize()))
        };
        if !is_right() {
            http::with_retries(|| {
                self.carry_on(&file.url, &path, &progress)?;
                if is_right() {
                    return Ok(());
                }
                fs::remove_file(&path).map_err(|error| Error::local(&path, error))?;
                Err(Error::passing(format!("{} does not match its MD5", file.url)))
            })?;
        }
        Ok(path)
    }

    /// The newest MeSH: its year, and the files of its descriptors and its supplementary records.
    pub fn mesh(&self, url: &str, progress: impl Fn(u64)) -> Result<(u16, [PathBuf; 2])> {
        let today = UtcDateTime::now();
        // The next year's comes out in November or December.
        let newest = today.year() as u16 + u16::from(matches!(today.month(), Month::November | Month::December));
        for year in (today.year() as u16 - 1..=newest).rev() {
            let bring = |kind: &str| self.gzip_file(url.trim_end_matches('/'), &format!("{kind}{year}.gz"), &progress);
            match bring("desc").and_then(|descriptors| Ok([descriptors, bring("supp")?])) {
                Err(Error::Missing(_)) => {}
                files => return Ok((year, files?)),
            }
        }
        Err(Error::Lasting(format!("{url} has no MeSH of this year or the last")))
    }

    fn gzip_file(&self, folder_url: &str, name: &str, progress: &impl Fn(u64)) -> Result<PathBuf> {
        let (url, path) = (format!("{folder_url}/{name}"), self.folder.join(name));
        // NLM revises these files, so a part from another day is no start.
        let _ = fs::remove_file(&path);
        http::with_retries(|| self.carry_on(&url, &path, progress))?;
        // For a missing file, NLM sends a web page with HTTP 200.
        let mut magic = [0; 2];
        if File::open(&path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == [0x1f, 0x8b] {
            return Ok(path);
        }
        let _ = fs::remove_file(&path);
        Err(Error::Missing(url))
    }

    fn carry_on(&self, url: &str, path: &Path, progress: &impl Fn(u64)) -> Result<()> {
        let local = |error| Error::local(path, error);
        let have = path.metadata().map_or(0, |part| part.len());
        let request = self.agent.get(url);
        let sent = if have > 0 { request.header("range", format!("bytes={have}-")) } else { request }.call();
        if sent.as_ref().is_ok_and(|response| response.status() == 416) {
            return Ok(());
        }
        let mut response = http::successful(url, sent)?;
        let mut have = if response.status() == 206 { have } else { 0 };
        fs::create_dir_all(&self.folder).map_err(local)?;
        if have == 0 {
            let _ = fs::remove_file(path);
        }
        let mut file = File::options().create(true).append(true).open(path).map_err(local)?;
        let mut body = response.body_mut().with_config().limit(LARGEST_FILE).reader();
        let mut buffer = vec![0; 128 << 10];
        loop {
            let length = body.read(&mut buffer).map_err(|error| Error::passing(format!("{url}: {error}")))?;
            if length == 0 {
                return Ok(());
            }
            file.write_all(&buffer[..length]).map_err(local)?;
            have += length as u64;
            progress(have);
        }
    }
}
