//! Whatever happens to an import, the library holds whole files.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::library::{add, records, with_papers};
use crate::support::Scratch;

const FILE_RECORDS: u64 = 2000;

fn file(number: u64) -> String {
    let pmids = number * FILE_RECORDS..(number + 1) * FILE_RECORDS;
    pmids.map(|pmid| format!("PMID- {pmid}\nTI  - Generated paper {pmid}\nMH  - Humans\n\n")).collect()
}

fn count(scratch: &Scratch, query: &str) -> u64 {
    scratch.rows(&["library", "search", query, "--format", "json"])[0]["count"].as_u64().unwrap()
}

fn data_files(scratch: &Scratch) -> Vec<std::path::PathBuf> {
    scratch.path(".home/library/data").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_killed_import_leaves_whole_files_and_can_be_repeated() {
    const KILLS: u32 = 24;
    let scratch = with_papers();
    let start = Instant::now();
    add(&scratch, "files/1.nbib", file(1));
    let usual = start.elapsed();
    for kill in 0..KILLS {
        let name = format!("files/{}.nbib", kill + 2);
        scratch.write(&name, file(u64::from(kill) + 2));
        let mut import = scratch.command(&["library", "add", &name]).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(usual * 3 * kill / (2 * KILLS));
        import.kill().unwrap();
        import.wait().unwrap();
        let generated = count(&scratch, "generated[ti]");
        assert_eq!((generated % FILE_RECORDS, count(&scratch, "all[sb]")), (0, generated + 3));
    }
    scratch.run(&["library", "add", "files"]);
    assert_eq!(count(&scratch, "Humans[mh]"), FILE_RECORDS * u64::from(KILLS + 1));
    assert!(data_files(&scratch).iter().all(|file| file.extension().is_some()), "a draft is left");
}

#[test]
fn a_file_that_fails_late_changes_nothing_and_the_others_are_added() {
    let scratch = with_papers();
    let before = records(&scratch, "101");
    scratch.write("a.nbib", file(1));
    scratch.write("b.nbib", format!("PMID- 101\nTI  - Lost\n\nPMID- 2000\nTI  - Lost\n\n{}PMID- x\n", file(2)));
    scratch.write("c.nbib", file(3));
    assert!(scratch.fail(&["library", "add", "a.nbib", "b.nbib", "c.nbib"]).contains("1 file could not be added"));
    assert_eq!((count(&scratch, "generated[ti]"), count(&scratch, "lost[ti]")), (2 * FILE_RECORDS, 0));
    assert_eq!(records(&scratch, "101"), before);
}

#[test]
fn a_gzip_file_that_is_cut_anywhere_is_refused() {
    let scratch = with_papers();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(file(1).as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    for length in [5, 100, packed.len() / 2, packed.len() - 1] {
        scratch.write("cut.gz", &packed[..length]);
        let said = scratch.fail(&["library", "add", "cut.gz"]);
        assert!(said.contains("cut short") && said.contains("holds 3 records"), "{length}: {said}");
    }
    assert!(add(&scratch, "whole.gz", packed).contains("2,000 new"));
}

/// A limit on the size of files makes writes fail partway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_library_as_it_was() {
    let scratch = with_papers();
    scratch.write("big.nbib", file(1));
    let before = data_files(&scratch).len();
    let done = Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 20; exec \"$0\" library add big.nbib", env!("CARGO_BIN_EXE_postil")])
        .current_dir(scratch.path(""))
        .env("POSTIL_HOME", scratch.path(".home"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.code() == Some(1) && said.contains("still holds 3 records"), "{said}");
    assert_eq!(data_files(&scratch).len(), before);
    assert!(add(&scratch, "big.nbib", file(1)).contains("2,003 records"));
}

#[test]
fn a_writer_turns_a_second_away_and_lets_readers_in() {
    let scratch = with_papers();
    let mut first =
        scratch.command(&["library", "add", "-"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // This is more than a pipe holds, so once it is written the writer has begun.
    first.stdin.as_mut().unwrap().write_all((file(1) + &file(2)).as_bytes()).unwrap();
    assert!(scratch.fail(&["library", "add", "papers.xml"]).contains("another Postil is changing this library"));
    assert_eq!(count(&scratch, "all[sb]"), 3);
    assert!(first.wait().unwrap().success());
    assert_eq!(count(&scratch, "all[sb]"), 3 + 2 * FILE_RECORDS);
}

#[test]
fn a_damaged_library_file_is_named() {
    let scratch = with_papers();
    for path in data_files(&scratch).into_iter().chain([scratch.path(".home/library/manifest")]) {
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        let said = scratch.fail(&["library", "search", "migraine"]);
        assert!(said.contains("damaged") && said.contains(path.file_name().unwrap().to_str().unwrap()), "{said}");
        std::fs::write(&path, bytes).unwrap();
    }
}
