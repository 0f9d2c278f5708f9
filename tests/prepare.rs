//! `postil prepare`, on invented papers.

use std::collections::HashMap;
use std::io::Write;
use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::{Scratch, real_data};

fn both_presets(scratch: &Scratch, file: &str) -> String {
    let paper = scratch.run(&["prepare", file, "--preset", "paper"]);
    format!("default:\n{}\npaper:\n{paper}", scratch.run(&["prepare", file]))
}

fn pubtator() -> String {
    let (title, body) = ("Lung cancer in mice and women", "ZB9 cells with rs4680 or V600E lack CDK4/6 and zorbin.");
    let text = format!("{title} {body}");
    let mentions = [
        ("CDK4/6", "Gene", "1019;1021"),
        ("Lung cancer", "Disease", "MESH:D008175"),
        ("Lung cancer", "Disease", "MESH:D008175"),
        ("cancer", "Disease", "MESH:D009369"),
        ("mice", "Species", "10090"),
        ("women", "Species", "9606"),
        ("ZB9", "CellLine", "CVCL_ZZ99;NCBITaxID:9606"),
        ("rs4680", "SNP", "rs4680"),
        ("V600E", "ProteinMutation", "p.V600E;RS#:113488022"),
        ("zorbin", "Chemical", "-"),
    ];
    let line = |(quote, kind, id): (&str, &str, &str)| {
        let start = text.find(quote).unwrap();
        format!("2\t{start}\t{}\t{quote}\t{kind}\t{id}\n", start + quote.len())
    };
    format!("2|t|{title}\n2|a|{body}\n{}", mentions.map(line).concat())
}

fn library() -> Scratch {
    let records = [
        "TI  - Major.\nAB  - Words.\nMH  - *Lung Neoplasms",
        "TI  - Minor.\nAB  - Words.\nMH  - Neoplasms",
        "TI  - No abstract.\nMH  - *Neoplasms",
        "TI  - Keyword.\nAB  - Words.\nOT  - breast tumors",
        "TI  - Part of a keyword.\nAB  - Words.\nOT  - tumor zorbins\nMH  - Migraine with Aura",
        "TI  - Retracted.\nAB  - Words.\nPT  - Retracted Publication\nMH  - Neoplasms",
    ];
    let record = |(record, pmid): (&&str, u32)| format!("PMID- {pmid}\nDP  - {}\n{record}\n\n", 2000 + pmid);
    let scratch = Scratch::new();
    scratch.write("papers.nbib", records.iter().zip(1..).map(record).collect::<String>());
    scratch.run(&["library", "add", "papers.nbib"]);
    scratch
}

#[test]
fn cleans_words_without_mareas_slips() {
    let texts = [
        "All of them assess ALL, however.",
        "ZQ-12, 5ZQ and 5-ZQ fell by 0.05 in 3 of 1,200 cases after 10mg and a 12-week wait.",
        "The children were shown zorbins, SNPs and species; leaves are falling.",
        "of the",
    ];
    let scratch = Scratch::new();
    scratch
        .write("a.pubtator", texts.iter().zip(1..).map(|(text, id)| format!("{id}|t|{text}\n\n")).collect::<String>());
    assert_snapshot!(both_presets(&scratch, "a.pubtator"));
}

#[test]
fn replaces_a_files_own_annotations() {
    let scratch = Scratch::new();
    scratch.write("a.txt", pubtator());
    assert_snapshot!(both_presets(&scratch, "a.txt"));
}

#[test]
fn follows_pubtator_centrals_drifting_offsets() {
    let scratch = Scratch::new();
    let drifted =
        "1|t|Title \n1|a|Old mice sleep\n1\t900\t904\trats\tSpecies\t10116\n1\t12\t16\tmice\tSpecies\t10090\n";
    scratch.write("a.pubtator", drifted);
    assert_eq!(scratch.run(&["prepare", "a.pubtator"]), "1\tunknown\ttitle old ncbitaxon10090 sleep\n");
}

#[test]
fn replaces_recognised_concepts_in_markdown() {
    let scratch = Scratch::new();
    let note = "# Notes\n\nIn humans and mice, **non-small-cell lung** carcinoma (NSCLC) resists cisplatin after \
        magnetic resonance imaging.\n\nNSCLC with rs4680 is `code`.";
    scratch.write("a.md", note);
    assert_snapshot!(both_presets(&scratch, "a.md"));
}

#[test]
fn chooses_relevant_papers() {
    let scratch = library();
    let pmids = |options: &[&str]| -> String {
        scratch.run(&[&["prepare"], options].concat()).lines().map(|line| &line[..1]).collect()
    };
    assert_eq!(pmids(&[]), "1245");
    assert_eq!(pmids(&["--mesh", "D009369"]), "124");
    assert_eq!(pmids(&["--mesh", "Neoplasms", "--major"]), "14");
    assert_eq!(pmids(&["--mesh", "D008175,D008881"]), "15");
    assert_eq!(pmids(&["--mesh", "D009369", "--preset", "paper"]), "1246");
    assert_eq!(pmids(&["--mesh", "D009369", "--query", "2002:2006[dp]"]), "24");

    scratch.write("a.pubtator", pubtator());
    assert!(scratch.run(&["prepare", "a.pubtator"]).starts_with("2\t2002\tmeshd008175 "));
    assert_eq!(pmids(&["a.pubtator", "--mesh", "Neoplasms"]), "2");
    assert_eq!(pmids(&["a.pubtator", "--mesh", "Migraine"]), "");
    assert!(scratch.fail(&["prepare", "--mesh", "zorbin"]).contains("not a MeSH descriptor"));
    assert!(scratch.fail(&["prepare", "papers.nbib"]).contains("postil library add"));
    assert!(Scratch::new().fail(&["prepare"]).contains("the library is empty"));
}

#[test]
fn filters_standard_input() {
    let scratch = Scratch::new();
    let piped = |input: &str| {
        let mut child =
            scratch.command(&["prepare", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    let rows = "{\"id\": \"a\\tb\", \"text\": \"Migraine recurs\"}\nbroken\n{\"id\": 7, \"text\": \"Zorbins\"}";
    assert_eq!(piped(rows), "a b\tunknown\tmeshd008881 recur\n7\tunknown\tzorbin\n");
    scratch.write("a.pubtator", pubtator());
    assert_eq!(
        piped(&format!("\u{feff}{}", pubtator().replace('\n', "\r\n"))),
        scratch.run(&["prepare", "a.pubtator"])
    );
    let bioc = r#"{"documents": [{"id": "3", "passages": [{"offset": 0, "text": "Mice sleep", "annotations":
        [{"infons": {"type": "Species", "identifier": "10090"}, "text": "Mice", "locations": [{"offset": 0, "length": 4}]}]}]}]}"#;
    assert_eq!(piped(bioc), "3\tunknown\tncbitaxon10090 sleep\n");
}

/// The length of the longest sequence of tokens that both have in order.
fn shared(ours: &[&str], theirs: &[&str]) -> usize {
    let mut row = vec![0; theirs.len() + 1];
    for token in ours {
        let above = row.clone();
        for (at, other) in theirs.iter().enumerate() {
            row[at + 1] = if token == other { above[at] + 1 } else { above[at + 1].max(row[at]) };
        }
    }
    row[theirs.len()]
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_agrees_with_marea() {
    for (input, expected) in [("marea60", "marea60"), ("ptc2020-sample", "ptc2020")] {
        let input = real_data(&format!("pubtator/{input}.pubtator.gz"));
        let output = Scratch::new().run(&["prepare", &input, "--preset", "paper"]);
        let cells = output.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let ours: HashMap<_, _> = cells.map(|cells| (cells[0], cells[2])).collect();
        let (mut agreeing, mut all) = (0, 0);
        for line in std::fs::read_to_string(real_data(&format!("marea/expected-{expected}.tsv"))).unwrap().lines() {
            let (pmid, theirs) = line.split_once('\t').unwrap();
            let [ours, theirs] = [ours[pmid], theirs].map(|line| line.split(' ').collect::<Vec<_>>());
            agreeing += shared(&ours, &theirs);
            all += ours.len().max(theirs.len());
        }
        println!("{expected}: {agreeing} of {all} tokens agree");
        assert!(agreeing * 100 >= all * 97);
    }
}
