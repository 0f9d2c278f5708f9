//! Adding, updating and searching.

use serde_json::Value;

use crate::support::Scratch;

pub(crate) const PAPERS: &str = include_str!("library/papers.xml");

/// Adds a file, and returns what the command says.
pub(crate) fn add(scratch: &Scratch, name: &str, content: impl AsRef<[u8]>) -> String {
    scratch.write(name, content);
    let done = scratch.command(&["library", "add", name]).output().unwrap();
    let said = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{said}");
    said
}

pub(crate) fn with_papers() -> Scratch {
    let scratch = Scratch::new();
    add(&scratch, "papers.xml", PAPERS);
    scratch
}

pub(crate) fn records(scratch: &Scratch, query: &str) -> Vec<Value> {
    scratch.rows(&["library", "search", query, "--format", "jsonl"])
}

fn found(scratch: &Scratch, query: &str, field: &str) -> String {
    records(scratch, query).iter().map(|record| record[field].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn article(pmid: u32, version: u16, revised: u16, title: &str) -> String {
    format!(
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version=\"{version}\">{pmid}</PMID>\
         <DateRevised><Year>{revised}</Year></DateRevised><Article><ArticleTitle>{title}</ArticleTitle></Article>\
         </MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
}

fn deletion(pmid: u32, version: u16) -> String {
    format!(
        "<PubmedArticleSet><DeleteCitation><PMID Version=\"{version}\">{pmid}</PMID></DeleteCitation></PubmedArticleSet>"
    )
}

#[test]
fn queries_find_what_pubmed_would() {
    let scratch = with_papers();
    for (query, pmids) in [
        ("propranolol[ti]", ""),
        ("propranolol[tiab]", "101"),
        ("prophylaxis[tiab]", "101"),
        ("traduction OR rights", ""),
        ("\"classic migraine\"", "101"),
        ("\"migraine classic\"", ""),
        ("beta-blockers[ti]", "101"),
        ("visco*", "102"),
        ("\"weeks attacks\" OR \"migraine fish\"", ""),
        ("\"blood visc*\"[ti]", "102"),
        ("Migraine Disorders[mh]", "101 102"),
        ("migraine[mh:noexp]", "102"),
        ("migraine[majr]", "101"),
        ("headache disorders", "101 102"),
        ("magnesium[mh]", "101"),
        ("D008274[concept]", "103 101"),
        ("Olanzapine[nm]", "101"),
        ("1980:2018[dp]", "101 102"),
        ("\"2019/01/01\"[Date - Publication] : \"3000\"[Date - Publication]", "103"),
        ("fish[ti] OR handbook[ti] AND 2020[dp]", "103"),
        ("fish[ti] or (handbook[ti] AND 2021[dp])", "102"),
        ("all[sb] NOT retracted publication[pt]", "103 101"),
        ("example a[au] AND \"J Invent Ex\"[ta]", "101"),
        ("102 OR 103[pmid] OR 999", "103 102"),
    ] {
        assert_eq!(found(&scratch, query, "pmid"), pmids, "{query}");
    }
}

#[test]
fn a_word_in_the_title_ranks_above_one_in_the_abstract() {
    let scratch = Scratch::new();
    add(
        &scratch,
        "a.nbib",
        "PMID- 1\nTI  - On zebus\nAB  - Other words\n\nPMID- 2\nTI  - On others\nAB  - Some zebus\n",
    );
    assert_eq!(found(&scratch, "zebus[tiab]", "pmid"), "1 2");
}

#[test]
fn long_words_match_whole_or_by_their_start() {
    let scratch = Scratch::new();
    let words = ["acetylcholineste", "acetylcholinesterase", "acetylcholinesterases", "acetylcholinestf"];
    add(
        &scratch,
        "a.nbib",
        (1..).zip(words).map(|(pmid, word)| format!("PMID- {pmid}\nTI  - {word}\n\n")).collect::<String>(),
    );
    assert_eq!(words.map(|word| found(&scratch, &format!("{word}[ti]"), "pmid")), ["1", "2", "3", "4"]);
    assert_eq!(found(&scratch, "acetylcholineste*[ti]", "pmid"), "3 2 1");
}

#[test]
fn a_bad_query_is_explained() {
    let scratch = with_papers();
    let (deep, long) = (format!("{}a", "(".repeat(10_000)), "a OR ".repeat(3000));
    let queries =
        ["", "(a", "a)", "\"a", "a[ti", "a AND", "NOT a", "(a OR b)[ti]", "a[xy]", "mi*", "wom*n", "1990:1980[dp]"];
    let queries = queries.into_iter().chain(["Migrane[mh]", "Migraine/therapy[mh]", &deep, &long]);
    let explain = |query: &str| format!("{query:.24}\n  {}", scratch.fail(&["library", "search", query]));
    insta::assert_snapshot!(queries.map(explain).collect::<String>());
}

#[test]
fn updates_replace_and_delete_and_older_files_do_not_undo_them() {
    let scratch = with_papers();
    add(&scratch, "update.xml", article(101, 1, 2021, "Revised"));
    assert!(add(&scratch, "deletion.xml", deletion(102, 1)).contains("1 deleted"));
    assert!(add(&scratch, "papers again.xml", PAPERS).contains("already in the library"));
    add(&scratch, "older.xml", article(101, 1, 2019, "Older"));
    assert_eq!(found(&scratch, "101 OR 102", "title"), "Revised");
    assert_eq!(found(&scratch, "serum[ti] OR fish", "pmid"), "");
    add(&scratch, "back.xml", article(102, 1, 2022, "Back"));
    assert_eq!(found(&scratch, "102", "title"), "Back");
}

#[test]
fn the_highest_version_of_a_pmid_shows() {
    let scratch = Scratch::new();
    for (file, title) in [
        (article(7, 2, 2020, "Second"), "Second"),
        (article(7, 1, 2021, "First"), "Second"),
        (article(7, 4, 2020, "Fourth"), "Fourth"),
        (deletion(7, 2), "Fourth"),
        (deletion(7, 4), "First"),
        (deletion(7, 1), ""),
    ] {
        add(&scratch, "update.xml", file);
        assert_eq!(found(&scratch, "all[sb]", "title"), title);
    }
}

#[test]
fn headings_resolve_through_synonyms_and_the_rest_are_reported_and_kept() {
    let scratch = Scratch::new();
    let said = add(&scratch, "old.nbib", "PMID- 1\nMH  - Migraine/*blood\nMH  - Invented Heading\n");
    assert!(said.contains("lacks 1 heading") && said.contains("Invented Heading (1 record)"), "{said}");
    assert_eq!(found(&scratch, "D008881[majr] AND invented heading[mh]", "pmid"), "1");
}

#[test]
fn branches_and_abstracts_can_be_left_out() {
    let scratch = Scratch::new();
    scratch.write("exports/papers.xml", PAPERS);
    scratch.write("exports/picture.png", "no export");
    scratch.run(&["library", "add", "exports", "--under", "C10", "--no-abstracts"]);
    assert_eq!(found(&scratch, "all[sb]", "pmid"), "101 102");
    assert_eq!(found(&scratch, "attacks", "pmid"), "");
    scratch.run(&["library", "add", "exports"]);
    assert_eq!(found(&scratch, "attacks OR 103", "pmid"), "101 103");
}

#[test]
fn stats_count_by_year_and_source_and_reading_creates_nothing() {
    let scratch = Scratch::new();
    assert_eq!(scratch.rows(&["library", "search", "a", "--format", "json"])[0]["count"], 0);
    assert_eq!(scratch.rows(&["library", "stats", "--format", "json"])[0]["records"], 0);
    assert!(!scratch.path(".home").exists());
    add(&scratch, "papers.xml", PAPERS);
    add(&scratch, "undated.nbib", "PMID- 1\n");
    let text = scratch.run(&["library", "stats"]);
    assert!(text.starts_with("4 records"));
    insta::assert_snapshot!(text.split_once('\n').unwrap().1);
}

#[test]
fn queries_work_as_people_type_them() {
    let scratch = Scratch::new();
    let rows = r#"{"pmid": 11111111, "title": "Light and gout", "year": 2004, "doi": "10.1016/s0(02)00068-3", "authors": ["Smith, John"]}
        {"pmid": 22222222, "title": "Light on the skin", "year": 2005}"#;
    add(&scratch, "rows.jsonl", rows);
    for (query, count) in [
        ("gout or skin", 2),
        ("light not skin", 1),
        ("light And gout", 1),
        ("(10.1016/s0(02)00068-3)", 1),
        ("10.1016/S0(02)00068-3[doi]", 1),
        ("https://doi.org/10.1016/s0(02)00068-3", 1),
        ("PMID: 11111111", 1),
        ("11111111, 22222222", 2),
        ("smith john[au]", 1),
        ("light 2004", 1),
    ] {
        assert_eq!(records(&scratch, query).len(), count, "{query}");
    }
}

#[test]
fn an_export_loses_neither_an_abstract_nor_a_chapter() {
    let scratch = Scratch::new();
    add(&scratch, "full.jsonl", r#"{"pmid": 1, "title": "Full", "abstract": "A long abstract on asthma."}"#);
    add(&scratch, "poor.csv", "Title,PubMed ID,Abstract\nFull,1,[No abstract available]\nFull,1,A long...\n");
    assert_eq!(records(&scratch, "asthma[ab]").len(), 1);

    let chapter = |author, title| format!("TY  - CHAP\nAU  - {author}\nTI  - {title}\nDO  - 10.1000/book\nER  - \n");
    add(&scratch, "book.ris", chapter("Roe, A", "Headache") + &chapter("Doe, B", "RETRACTED: Epilepsy"));
    assert_eq!(["10.1000/book", "retracted publication[pt]"].map(|query| records(&scratch, query).len()), [2, 1]);
}
