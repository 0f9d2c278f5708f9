//! What a writer sees and can do.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::client::{Client, edited, position, position_of, underlined, uri};
use crate::support::{ABSTRACT, Scratch};

fn shown_file(scratch: &Scratch, address: &Value) -> String {
    scratch.read(address.as_str().unwrap().strip_prefix(&uri(&scratch.path(""))).unwrap())
}

#[test]
fn the_margin_shows_what_the_project_is_for() {
    for (settings, expected) in [
        ("", vec![("concept", 4), ("hint", 3)]),
        ("for = [\"annotating\", \"rules\"]", vec![("label", 3), ("rule", 4)]),
        ("[show]\nconcept = \"off\"\nhint = \"warning\"\nrule = \"error\"", vec![("hint", 2), ("rule", 1)]),
    ] {
        let scratch = Scratch::with_library();
        scratch.write("postil.toml", settings);
        let (mut client, file) =
            (Client::with(&scratch, json!({ "textDocument": { "diagnostic": {} } })), uri(&scratch.path("a.md")));
        assert!(client.capabilities["diagnosticProvider"].is_object());
        client.open_quietly(&file, ABSTRACT);
        let report = client.request("textDocument/diagnostic", json!({ "textDocument": { "uri": file } }));
        let shown = report["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| (item["code"].as_str().unwrap(), item["severity"].as_u64().unwrap()));
        assert_eq!(shown.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_pulling_client_is_told_when_its_hints_arrive() {
    let capabilities =
        json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let scratch = Scratch::with_library();
    let mut client = Client::with(&scratch, capabilities);
    client.open_quietly("untitled:1", ABSTRACT);
    loop {
        client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
        let report = client.request("textDocument/diagnostic", json!({ "textDocument": { "uri": "untitled:1" } }));
        if underlined(ABSTRACT, report["items"].as_array().unwrap(), "hint") == ["migraine"] {
            break;
        }
    }
}

#[test]
fn hints_come_with_a_library_and_without_a_restart() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    assert!(underlined(ABSTRACT, &client.open("untitled:1", ABSTRACT), "hint").is_empty());
    assert!(client.hover("untitled:1", position_of(ABSTRACT, "migraine")).contains("postil library add"));

    scratch.add_library();
    client.diagnostics_with("untitled:1", "hint");
    assert_snapshot!(client.hover("untitled:1", position_of(ABSTRACT, "migraine")).split("Rule [").next().unwrap(), @"
    **Migraine Disorders** · disease · MESH:D008881 → meshd008881

    Negation: Affirmed · Experiencer: Patient · Temporality: Recent

    Nervous System Diseases › Central Nervous System Diseases › Brain Diseases › Headache Disorders › Headache Disorders, Primary

    5 papers in your library. The newest:

    - [On Migraine Disorders and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/5/) (PMID 5, 1955)
    - [On Migraine Disorders and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/4/) (PMID 4, 1954)
    - [On Migraine Disorders and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/3/) (PMID 3, 1953)

    ---

    **Migraine Disorders** and **Magnesium** are not linked in your 30 records. Both meet:

    - **Vasoconstriction**: 3 papers with Migraine Disorders, as in [PMID 3, 1953](https://pubmed.ncbi.nlm.nih.gov/3/); 2 papers with Magnesium, as in [PMID 7, 1957](https://pubmed.ncbi.nlm.nih.gov/7/)
    - **Platelet Aggregation**: 2 papers with Migraine Disorders, as in [PMID 5, 1955](https://pubmed.ncbi.nlm.nih.gov/5/); 2 papers with Magnesium, as in [PMID 9, 1959](https://pubmed.ncbi.nlm.nih.gov/9/)

    ---

    Label **background**, score 0.76, from BackgroundFromCue and OpeningUpToAim

    What was known, or why the subject matters, before this study.

    ---
    ");
}

#[test]
fn lenses_sum_up_an_abstract_and_open_a_hints_evidence() {
    let scratch = Scratch::with_library();
    let mut client = Client::start(&scratch);
    client.open("untitled:1", ABSTRACT);
    let lenses = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": "untitled:1" } }));
    let titles: Vec<_> =
        lenses.as_array().unwrap().iter().map(|lens| lens["command"]["title"].as_str().unwrap()).collect();
    assert_snapshot!(titles.join("\n"), @"
    Migraine Disorders ⇢ Magnesium?
    background · knowledge_gap · objective · methods · results · conclusion · hedge ×2
    ");
    let page = client.execute(&lenses[0]);
    assert_snapshot!(shown_file(&scratch, &page), @"
    # Migraine Disorders and Magnesium

    These two are not linked in your 30 records. That is no claim of novelty: [search PubMed for both](https://pubmed.ncbi.nlm.nih.gov/?term=%22Migraine%20Disorders%22%20AND%20%22Magnesium%22).

    ## Through Vasoconstriction

    Migraine Disorders and Vasoconstriction share 3 papers:

    - [On Migraine Disorders and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/3/) (PMID 3, 1953)
    - [On Migraine Disorders and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/2/) (PMID 2, 1952)
    - [On Migraine Disorders and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/1/) (PMID 1, 1951)

    Vasoconstriction and Magnesium share 2 papers:

    - [On Magnesium and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/7/) (PMID 7, 1957)
    - [On Magnesium and Vasoconstriction.](https://pubmed.ncbi.nlm.nih.gov/6/) (PMID 6, 1956)

    ## Through Platelet Aggregation

    Migraine Disorders and Platelet Aggregation share 2 papers:

    - [On Migraine Disorders and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/5/) (PMID 5, 1955)
    - [On Migraine Disorders and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/4/) (PMID 4, 1954)

    Platelet Aggregation and Magnesium share 2 papers:

    - [On Magnesium and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/9/) (PMID 9, 1959)
    - [On Magnesium and Platelet Aggregation.](https://pubmed.ncbi.nlm.nih.gov/8/) (PMID 8, 1958)

    Retracted papers are not counted. Citations courtesy of the U.S. National Library of Medicine.
    ");
    let action = client.action("untitled:1", position_of(ABSTRACT, "migraine"), "Open the evidence");
    assert_eq!(client.execute(&action), page);
}

#[test]
fn a_concept_is_replaced_here_or_everywhere() {
    let text = "In **heart** failure, *cardiac failure* is heart failure.";
    let mut client = Client::start(&Scratch::new());
    client.open("file:///a.md", text);
    for (title, expected) in [
        ("Replace with Heart Failure", "In Heart Failure, *cardiac failure* is heart failure."),
        ("Replace with meshd006333", "In meshd006333, *cardiac failure* is heart failure."),
        ("Replace all 3 with MESH:D006333", "In MESH:D006333, *MESH:D006333* is MESH:D006333."),
    ] {
        assert_eq!(edited(text, &client.action("file:///a.md", position(0, 6), title)), expected);
    }
}

#[test]
fn a_firing_leads_to_its_rule_even_a_built_in_one() {
    let scratch = Scratch::new();
    let mut client = Client::with(&scratch, json!({ "window": { "showDocument": { "support": true } } }));
    client.open("untitled:1", "It may work.");
    let action = client.action("untitled:1", position(0, 4), "Go to rule HedgingMay");
    client.execute(&action);
    let shown = client.wait_for(|message| message["method"] == "window/showDocument")["params"].take();
    let line = shown["selection"]["start"]["line"].as_u64().unwrap() as usize;
    assert_eq!(shown_file(&scratch, &shown["uri"]).lines().nth(line), Some("Rule: HedgingMay"));
}

#[test]
fn a_title_stays_text_in_a_hover() {
    let scratch = Scratch::new();
    scratch.write(
        "a.nbib",
        "PMID- 1\nDP  - 2001\nTI  - x](command:quit) <img src=x> *y* https://example.org\nMH  - Aspirin\n",
    );
    scratch.run(&["library", "add", "a.nbib"]);
    let mut client = Client::start(&scratch);
    client.open("untitled:1", "aspirin");
    let hover = client.hover("untitled:1", position(0, 0));
    assert!(hover.contains(r"[x\](command:quit) \<img src=x\> \*y\* https\://example.org]("), "{hover}");
}

#[test]
fn a_correction_goes_into_the_projects_terms_and_takes_effect_at_once() {
    let scratch = Scratch::new();
    scratch.run(&["init"]);
    let (mut client, file) = (Client::start(&scratch), uri(&scratch.path("a.txt")));
    let text = "Aspirin ended a bad head day, or migraine.";
    client.open(&file, text);
    let rejection = client.action(&file, position(0, 1), "Not this concept");
    client.execute(&rejection);
    client.diagnostics(&file, |found| underlined(text, found, "concept") == ["migraine"]);

    let offered = client.actions_between(&file, position_of(text, "bad"), position_of(text, ", or"));
    let title = "Add “bad head day” as a synonym of Migraine Disorders";
    client.execute(offered.iter().find(|action| action["title"] == title).unwrap());
    client.diagnostics(&file, |found| underlined(text, found, "concept") == ["bad head day"]);
    assert_snapshot!(scratch.read("vocabulary/terms.txt"), @"
    postil terms 1
    Aspirin != MESH:D001241 Aspirin
    bad head day = MESH:D008881 Migraine Disorders
    ");
}

#[test]
fn hovers_and_rules_know_what_is_denied() {
    let scratch = Scratch::new();
    scratch.write("postil.toml", "for = [\"rules\"]\npacks = [\"own.jape\"]");
    let pattern = r#"{Concept.Negation == Negated, Concept.ancestors =~ "MESH:D010146"}"#;
    scratch.write("own.jape", format!("Phase: P Input: Concept Rule: NoPain ({pattern}):m --> :m.Absent = {{}}"));
    let text = "Her mother had asthma. She has neuralgia. She denies chest pain.";
    let (mut client, file) = (Client::start(&scratch), uri(&scratch.write("a.txt", text)));
    assert_eq!(underlined(text, &client.open(&file, text), "rule"), ["chest pain"]);
    assert!(client.hover(&file, position_of(text, "asthma")).contains("Experiencer: Other"));
    assert!(scratch.run(&["rules", "run", "own.jape", "a.txt"]).contains("Absent {} chest pain"));
    assert!(scratch.run(&["check", "a.txt", "--context", "--format", "jsonl"]).contains(r#""Negation":"Negated""#));
}

#[test]
fn a_paragraph_shows_as_prepare_writes_it() {
    let mut client = Client::start(&Scratch::new());
    client.open("file:///a.md", "Not this.\n\nWe assessed the doses in **heart** failure.");
    let action = client.action("file:///a.md", position(2, 0), "Show this paragraph");
    assert_eq!(client.execute(&action), "assess dose meshd006333");
}

#[test]
fn a_hover_names_the_nearest_concepts() {
    let scratch = Scratch::new();
    scratch.write(
        ".home/vectors.bin",
        "4 2\nmeshd001241 1.0 0.0\nword 1.0 0.0\nmeshd009020 0.0 1.0\nmeshd007052 1.0 0.1\n",
    );
    let mut client = Client::start(&scratch);
    client.open("untitled:1", "aspirin");
    let hover = client.hover("untitled:1", position(0, 0));
    assert!(hover.contains("Nearest: Ibuprofen · Morphine\n"), "{hover}");
}

#[test]
fn a_replacement_loses_no_other_concept_and_no_definition() {
    let mut client = Client::start(&Scratch::new());
    for (text, word, expected) in [
        (
            "Hepatitis B or C was seen. Then hepatitis C.",
            "hepatitis C",
            "MESH:D006509 or MESH:D006526 was seen. Then MESH:D006526.",
        ),
        ("In heart failure (HF), HF recurs.", "heart", "In MESH:D006333 (HF), MESH:D006333 recurs."),
    ] {
        client.open("untitled:1", text);
        assert_eq!(
            edited(text, &client.action("untitled:1", position_of(text, word), "Replace all 2 with MESH")),
            expected
        );
    }
}
