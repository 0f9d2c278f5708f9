use std::io::Write;
use std::sync::{Arc, Mutex};

use super::mock::{Mock, Reply, Request, articles, count, ok};
use crate::support::Scratch;

const GOUT: &str = "D006073";
const ASPIRIN: &str = "D001241";

type Files = Vec<(&'static str, Vec<u8>)>;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn first_year() -> Files {
    vec![
        ("/baseline/pubmed26n0001.xml.gz", gzip(&articles([(1, "First", GOUT), (2, "Second", GOUT)], ""))),
        ("/baseline/pubmed26n0002.xml.gz", gzip(&articles([(3, "Third", GOUT), (4, "Fourth", ASPIRIN)], ""))),
        (
            "/updatefiles/pubmed26n0003.xml.gz",
            gzip(&articles([(1, "Revised", GOUT)], "<DeleteCitation><PMID>2</PMID></DeleteCitation>")),
        ),
    ]
}

fn serve(files: &Files, request: &Request) -> Reply {
    let path = request.path.as_str();
    match files.iter().find(|(name, _)| *name == path.trim_end_matches(".md5")) {
        Some((name, bytes)) if path.ends_with(".md5") => ok(format!("MD5({name})= {:x}\n", md5::compute(bytes))),
        Some((_, bytes)) => request.from.map_or(ok(bytes.clone()), |from| Reply::Whole(206, bytes[from..].into())),
        None => {
            let row = |name| {
                format!(
                    "<a href=\"{name}\">{name}</a> 2026-01-29 14:48  1.5M\n<a href=\"{name}.md5\">x</a> 2026-01-29 14:48  60\n"
                )
            };
            ok(files.iter().filter_map(|(name, _)| name.strip_prefix(path)).map(row).collect::<String>())
        }
    }
}

fn downloads(mock: &Mock) -> Vec<String> {
    mock.requests()
        .iter()
        .filter_map(|request| Some(request.path.strip_suffix(".xml.gz")?.rsplit_once("pubmed")?.1.to_owned()))
        .collect()
}

fn sync(mock: &Mock, scratch: &Scratch, options: &[&str]) -> String {
    let (succeeded, said) = mock.run(scratch, &[&["library", "sync"], options].concat());
    assert!(succeeded, "{said}");
    said
}

#[test]
fn a_sync_follows_updates_and_new_baselines_and_remembers_its_filter() {
    let (files, scratch) = (Arc::new(Mutex::new(first_year())), Scratch::new());
    let served = files.clone();
    let mock = Mock::new(move |request, _| serve(&served.lock().unwrap(), request));
    scratch.write("own.nbib", "PMID- 77\nTI  - Mine\n");
    scratch.run(&["library", "add", "own.nbib"]);
    let present =
        || ["Revised", "Second", "Third", "Fourth", "Fifth", "Summary", "Mine"].map(|word| count(&scratch, word));

    let said = sync(&mock, &scratch, &["--dry-run"]);
    assert!(said.contains("2 baseline files and 1 update, about 4.72 MB") && said.contains("of disk"), "{said}");
    assert!(downloads(&mock).is_empty());

    sync(&mock, &scratch, &["--under", "c", "--no-abstracts"]);
    assert_eq!(present(), [1, 0, 1, 0, 0, 0, 1]);

    files
        .lock()
        .unwrap()
        .push(("/updatefiles/pubmed26n0004.xml.gz", gzip(&articles([(5, "Fifth", GOUT), (6, "Fourth", ASPIRIN)], ""))));
    sync(&mock, &scratch, &[]);
    sync(&mock, &scratch, &[]);
    assert_eq!(present(), [1, 0, 1, 0, 1, 0, 1]);
    assert_eq!(downloads(&mock), ["26n0001", "26n0002", "26n0003", "26n0004"]);

    *files.lock().unwrap() =
        vec![("/baseline/pubmed27n0001.xml.gz", gzip(&articles([(1, "Revised", GOUT), (4, "Fourth", ASPIRIN)], "")))];
    sync(&mock, &scratch, &["--everything"]);
    assert_eq!(present(), [1, 0, 0, 1, 0, 2, 1]);
    assert_eq!(scratch.path(".home/downloads").read_dir().unwrap().count(), 0);
}

#[test]
fn a_broken_transfer_resumes_and_a_corrupt_one_is_fetched_again() {
    let files = first_year();
    let mock = Mock::new(move |request, earlier| match (request.path.as_str(), earlier) {
        ("/baseline/pubmed26n0001.xml.gz", 0) => Reply::Broken(files[0].1.clone()),
        ("/baseline/pubmed26n0002.xml.gz", 0) => ok(gzip(&articles([(9, "Corrupt", GOUT)], ""))),
        _ => serve(&files, request),
    });
    let scratch = Scratch::new();
    sync(&mock, &scratch, &[]);
    assert_eq!(["Summary", "Corrupt"].map(|word| count(&scratch, word)), [3, 0]);
    assert_eq!(mock.requests().iter().filter(|request| request.from.is_some()).count(), 1);
}

#[test]
fn a_sync_that_stops_carries_on_from_there() {
    let files = first_year();
    let mock = Mock::new(move |request, earlier| match (request.path.as_str(), earlier) {
        ("/baseline/pubmed26n0002.xml.gz", 0) => Reply::Whole(403, Vec::new()),
        _ => serve(&files, request),
    });
    let scratch = Scratch::new();
    let (succeeded, said) = mock.run(&scratch, &["library", "sync"]);
    assert!(!succeeded && said.contains("run it again to resume"), "{said}");
    assert_eq!(count(&scratch, "Summary"), 2);
    sync(&mock, &scratch, &[]);
    assert_eq!(downloads(&mock), ["26n0001", "26n0002", "26n0002", "26n0003"]);
}

#[test]
fn a_baseline_with_a_gap_is_refused() {
    let files = first_year().split_off(1);
    let (succeeded, said) =
        Mock::new(move |request, _| serve(&files, request)).run(&Scratch::new(), &["library", "sync"]);
    assert!(!succeeded && said.contains("lacks file 1 of 2026"), "{said}");
}

#[test]
fn a_mesh_update_passes_over_a_year_that_is_not_out() {
    let descriptors = "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D006073</DescriptorUI><DescriptorName><String>Gout</String>\
        </DescriptorName><TreeNumberList><TreeNumber>C05.550</TreeNumber></TreeNumberList><ConceptList><Concept PreferredConceptYN=\"Y\">\
        <ScopeNote>An invented note.</ScopeNote><TermList><Term><String>Kingsfoot Malady</String></Term></TermList></Concept></ConceptList>\
        </DescriptorRecord></DescriptorRecordSet>";
    let supplement = "<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C000001</SupplementalRecordUI>\
        <SupplementalRecordName><String>inventomycin</String></SupplementalRecordName></SupplementalRecord></SupplementalRecordSet>";
    let newest = Mutex::new(None);
    let mock = Mock::new(move |request, _| match &request.path {
        path if *newest.lock().unwrap().get_or_insert(path.clone()) == *path => ok("<html>Not found</html>"),
        path => ok(gzip(if path.starts_with("/desc") { descriptors } else { supplement })),
    });
    let scratch = Scratch::new();
    let (succeeded, said) = mock.run(&scratch, &["vocab", "update"]);
    assert!(succeeded && said.contains("is now in use, with 2 concepts"), "{said}");
    assert!(scratch.run(&["vocab", "show", "kingsfoot malady"]).contains("An invented note."));
}
