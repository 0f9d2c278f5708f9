//! The files that `library add` reads, and those that `library search` writes.

use serde_json::Value;

use crate::library::{PAPERS, add, records, with_papers};
use crate::support::{Scratch, real_data};

const EXPORTS: [(&str, &str); 5] = [
    ("PubMed format", include_str!("library/paper.nbib")),
    ("Abstract (text)", include_str!("library/paper.txt")),
    ("CSV", include_str!("library/paper.csv")),
    ("RIS from Ovid", include_str!("library/ovid.ris")),
    ("RIS from Zotero", include_str!("library/zotero.ris")),
];

/// Every record of a library that holds just this file, without its source.
fn read(content: impl AsRef<[u8]>) -> Vec<Value> {
    let scratch = Scratch::new();
    add(&scratch, "export.dat", content);
    let mut records = records(&scratch, "all[sb]");
    records.iter_mut().for_each(|record| record["source"] = Value::Null);
    records
}

fn shown(record: &Value) -> String {
    let item = |item: &Value| match item["name"].as_str() {
        Some(name) => format!("{}{name} {}", if item["major"] == true { "*" } else { "" }, item["id"]),
        None => item.to_string(),
    };
    let value =
        |value: &Value| value.as_array().map_or(item(value), |all| all.iter().map(item).collect::<Vec<_>>().join("; "));
    // Recognition has tests of its own.
    let fields = record.as_object().unwrap().iter().filter(|(name, _)| *name != "recognised");
    let fields = fields.map(|(name, field)| (name, value(field).replace('"', "")));
    let fields = fields.filter(|(_, text)| !["", "null", "false"].contains(&text.as_str()));
    let mut lines: Vec<_> = fields.map(|(name, text)| format!("  {name}: {text}\n")).collect();
    lines.sort();
    lines.concat()
}

#[test]
fn every_format_is_read_whatever_the_file_is_called() {
    let mut text = String::new();
    for (format, content) in [("XML", PAPERS)].into_iter().chain(EXPORTS) {
        let records = read(content);
        assert_eq!(read(format!("\u{feff}{}", content.replace('\n', "\r\n"))), records, "{format} from Windows");
        records.iter().for_each(|record| text += &format!("{format}\n{}\n", shown(record)));
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_poorer_export_leaves_a_full_record_as_it_is() {
    let scratch = with_papers();
    let before = records(&scratch, "all[sb]");
    for (format, content) in &EXPORTS[1..] {
        assert!(add(&scratch, "export", content).contains("1 unchanged"), "{format}");
    }
    add(&scratch, "bare.nbib", "PMID- 101\nDP  - 2019\n\nPMID- 102\n");
    let fields = |records: Vec<Value>| records.into_iter().map(|mut record| (record["source"].take(), record).1);
    assert!(fields(records(&scratch, "all[sb]")).eq(fields(before)));
}

#[test]
fn a_record_without_a_pmid_is_known_by_its_doi_or_else_its_title_and_year() {
    let scratch = Scratch::new();
    add(&scratch, "zotero.ris", EXPORTS[4].1);
    let rows = r#"{"title": "SERUM Mg2+ & beta-blockers in classic migraine", "year": 2019, "abstract": "Text."}
        {"title": "Serum Mg2+ & beta-blockers in classic migraine", "year": 2019, "doi": "10.5555/another"}
        {"title": "Editorial", "year": 2019, "authors": ["One A"]}
        {"title": "Editorial", "year": 2019, "authors": ["Two B"]}"#;
    assert!(add(&scratch, "rows.jsonl", rows).contains("3 new, 1 updated"));
    assert!(add(&scratch, "papers.xml", PAPERS).contains("2 new, 1 updated"));
    assert_eq!(records(&scratch, "10.5555/EXAMPLE_101")[0]["pmid"], "101");
}

#[test]
fn exports_read_back_as_they_were() {
    let (scratch, original) = (with_papers(), read(PAPERS));
    for format in ["pubmed", "jsonl"] {
        assert_eq!(read(scratch.run(&["library", "search", "all[sb]", "--format", format])), original, "{format}");
    }
    let from_csv = read(scratch.run(&["library", "search", "all[sb]", "--format", "csv"]));
    for field in ["pmid", "doi", "title", "abstract", "authors", "issue_year", "pages", "headings", "retracted"] {
        assert!(
            from_csv.iter().map(|record| &record[field]).eq(original.iter().map(|record| &record[field])),
            "{field}"
        );
    }
}

#[test]
fn text_stays_text_in_every_export() {
    let scratch = with_papers();
    let title = r#"=SUM(1) \\input{x}} 50% \u001b[31m\nPMID- 7"#;
    add(
        &scratch,
        "odd.jsonl",
        format!(r#"{{"pmid": 1, "title": "{title}", "doi": "10.5555/a}}b", "authors": ["A and B, C"]}}"#),
    );
    let export = |format| scratch.run(&["library", "search", "all[sb]", "--format", format]);
    insta::assert_snapshot!(["text", "bibtex", "csv", "pubmed"].map(export).join("\n"));
}

#[test]
fn a_bad_file_is_named_with_its_line_and_cause() {
    let cut_nbib = format!("{}\nPMID- 2\nOWN - NLM\nTI  - Cut sho", EXPORTS[0].1);
    let files: [(&str, &[u8]); 14] = [
        ("empty", b"\n"),
        ("notes", b"Some notes.\n"),
        ("page", b"<html><body>Not found</body></html>"),
        ("reply", b"<eFetchResult>\n<ERROR>Empty result</ERROR></eFetchResult>"),
        ("cut-xml", &PAPERS.as_bytes()[..PAPERS.find("<PubmedBookArticle>").unwrap()]),
        ("crossed", b"<PubmedArticleSet>\n<PubmedArticle><MedlineCitation></PubmedArticle></PubmedArticleSet>"),
        ("latin1", b"PMID- 1\nTI  - Caf\xe9\n"),
        ("bad-pmid", b"PMID- 1\n\nPMID- x1\n"),
        ("no-pmid", b"PMID- 1\nTI  - One\n\nTI  - Two\n"),
        ("cut-nbib", cut_nbib.as_bytes()),
        ("cut-ris", b"TY  - JOUR\nTI  - One\nER  -\nTY  - JOUR\nTI  - Tw"),
        ("short-row", b"PMID,Title,DOI\n1,One,\n2,Tw"),
        ("cut-json", b"{\"pmid\": 1}\n{\"pmid\": 2, \"ti"),
        ("other-json", b"{\"name\": \"x\"}"),
    ];
    let scratch = Scratch::new();
    files.iter().for_each(|(name, content)| drop(scratch.write(name, content)));
    insta::assert_snapshot!(scratch.fail(&[&["library", "add"], &files.map(|(name, _)| name)[..]].concat()));
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_exports_of_one_search_agree() {
    let pairs = [("blue-light.nbib", "blue-light.ris", 102), ("pubmed-format-saved-as.ris", "pubmed.csv", 10)];
    for (full, poorer, count) in pairs {
        let load = |name| read(std::fs::read(real_data(&format!("pubmed/exports/{name}"))).unwrap());
        let (full, poorer) = (load(full), load(poorer));
        assert_eq!(poorer.len(), count);
        let same = |record: &Value| full.iter().find(|other| other["pmid"] == record["pmid"]);
        let shared: Vec<_> = poorer.iter().filter_map(|record| Some((record, same(record)?))).collect();
        assert!(2 * shared.len() > count);
        for (record, same) in shared {
            for field in ["doi", "issue_year", "volume"] {
                assert_eq!(record[field], same[field], "{field} of {}", record["pmid"]);
            }
        }
    }
}

#[test]
fn bibtex_holds_nothing_that_pdflatex_stops_at() {
    let scratch = Scratch::new();
    add(&scratch, "a.jsonl", r#"{"pmid": 1, "title": "TNF‑α and CO₂\u2009≥ 5 in Sjögren’s"}"#);
    let entry = scratch.run(&["library", "search", "1", "--format", "bibtex"]);
    assert!(entry.contains(r"TNF-\ensuremath{\alpha} and CO2 \ensuremath{\geq} 5 in Sjögren’s"), "{entry}");
}
