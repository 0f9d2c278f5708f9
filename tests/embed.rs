//! `postil embed`, on an invented corpus.

use insta::assert_snapshot;

use crate::support::{Scratch, real_data};

/// Migraine, headache and sumatriptan; and mice, rats and a variant.
const TOPICS: [[&str; 6]; 2] = [
    ["meshd008881", "meshd006261", "meshd018170", "attack", "aura", "throb"],
    ["ncbitaxon10090", "ncbitaxon10116", "snprs4680", "cage", "litter", "whisker"],
];

fn with_corpus() -> Scratch {
    let mut state = 1u32;
    let mut line = |at: usize| {
        let mut word = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            TOPICS[at % 2][(state >> 16) as usize % 6]
        };
        format!("{at}\t1987\t{} rare{at}\n", [(); 30].map(|()| word()).join(" "))
    };
    let scratch = Scratch::new();
    scratch.write("corpus.tsv", (0..600).map(&mut line).collect::<String>());
    scratch
}

fn names(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let answer = scratch.rows(&[&["embed", "similar", "--format", "json"], arguments].concat()).remove(0);
    let terms = answer["similar"].as_array().unwrap().iter();
    let mut names: Vec<String> = terms.map(|term| term["name"].as_str().unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn finds_neighbours_by_name() {
    let scratch = with_corpus();
    assert!(scratch.fail(&["embed", "similar", "aura"]).contains("no vectors yet"));
    scratch.run(&["embed", "train", "corpus.tsv"]);
    assert_eq!(names(&scratch, &["migraine", "--top", "5"]), ["Headache", "Sumatriptan", "attack", "aura", "throb"]);
    assert_eq!(names(&scratch, &["Cages", "--top", "5"]), ["Mice", "Rats", "litter", "rs4680", "whisker"]);
    assert_eq!(names(&scratch, &["Migraine", "Disorders", "--concepts", "--top", "2"]), ["Headache", "Sumatriptan"]);
    for left_out in ["rare1", "1987"] {
        assert!(scratch.fail(&["embed", "similar", left_out]).contains("has no vector"));
    }
}

#[test]
fn a_seed_repeats_and_both_layouts_agree() {
    let scratch = with_corpus();
    let train = |file: &str, seed: &str| {
        scratch.run(&[
            "embed",
            "train",
            "corpus.tsv",
            "-o",
            file,
            "--threads",
            "1",
            "--seed",
            seed,
            "--dimensions",
            "21",
        ]);
        std::fs::read(scratch.path(file)).unwrap()
    };
    assert_eq!(train("a.bin", "7"), train("b.bin", "7"));
    assert_ne!(train("a.bin", "7"), train("b.bin", "8"));
    assert!(train("a.txt", "7").starts_with(b"12 21\n"));
    scratch.write("saved.txt", format!("\u{feff}{}\r\n", scratch.read("a.txt").replace('\n', " \r\n")));
    let similar = |file| scratch.run(&["embed", "similar", "aura", "--vectors", file]);
    assert_eq!(similar("a.bin"), similar("a.txt"));
    assert_eq!(similar("a.bin"), similar("saved.txt"));
}

/// A batch adds up its steps, which overshoots most where few words fill wide windows.
#[test]
fn extreme_settings_still_learn() {
    let scratch = with_corpus();
    scratch.run(&[
        "embed",
        "train",
        "corpus.tsv",
        "--sample",
        "0",
        "--window",
        "50",
        "--negatives",
        "100",
        "--threads",
        "1",
    ]);
    assert_eq!(
        names(&scratch, &["throb", "--top", "5"]),
        ["Headache", "Migraine Disorders", "Sumatriptan", "attack", "aura"]
    );
}

#[test]
fn refuses_bad_files() {
    let scratch = with_corpus();
    let binary = |header: &str| [header.as_bytes(), b"a \0\0\x80?\0\0\0\0b \0\0\0\0\0\0\x80?"].concat();
    scratch.write("good", binary("2 2\n"));
    assert_eq!(scratch.run(&["embed", "similar", "a", "--vectors", "good"]), "0.000  b\n");
    let files: [(&str, &[u8]); 9] = [
        ("huge", &binary("99999999999 2\n")),
        ("wide", &binary("2 99999999999\n")),
        ("more", &binary("3 2\n")),
        ("fewer", &binary("1 2\n")),
        ("other-width", &binary("2 3\n")),
        ("no-header", b"a 0.1 0.2\n"),
        ("short-row", b"2 2\na 0.1 0.2\nb 0.1\n"),
        ("not-finite", b"2 2\na 0.1 0.2\nb 0.1 NaN\n"),
        ("empty", b""),
    ];
    let mut messages = String::new();
    for (name, content) in files {
        scratch.write(name, content);
        messages += &scratch.fail(&["embed", "similar", "a", "--vectors", name]);
    }
    scratch.write("rows.jsonl", "{\"text\": \"a b\"}");
    for corpus in ["empty", "rows.jsonl", "good"] {
        messages += &scratch.fail(&["embed", "train", corpus, "-o", "good"]);
    }
    assert_snapshot!(messages);
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_reads_word2vecs_own_files() {
    let similar = |ending| {
        let file = real_data(&format!("formats/word2vec/similarity.{ending}"));
        names(&Scratch::new(), &["Berlin", "--vectors", &file])
    };
    assert_eq!(similar("bin").len(), 10);
    assert_eq!(similar("bin"), similar("txt"));
}
