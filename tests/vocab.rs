//! Concepts and `postil vocab`, on invented texts and vocabularies.

use insta::assert_snapshot;

use crate::support::{Scratch, real_data};

/// A line for each finding in a text.
fn concepts(scratch: &Scratch, text: &str) -> String {
    scratch.write("note.md", text);
    let rows = scratch.rows(&["check", "note.md", "--only", "concept", "--format", "jsonl"]);
    let line = |finding: &serde_json::Value| {
        let [text, id, category] = ["text", "concept", "category"].map(|field| finding[field].as_str().unwrap());
        format!("{text} = {id} {category}")
    };
    rows[0]["findings"].as_array().unwrap().iter().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn adds_every_format_of_vocabulary() {
    let scratch = Scratch::new();
    let files = [
        (
            "things.obo",
            "format-version: 1.2\n\n[Term]\nid: DOID:1\nname: zorbic fever ! rare\nsynonym: \"zorbosis\" EXACT []\nsynonym: \"quuxitis\" RELATED []\n\n[Term]\nid: DOID:2\nname: glimmerpox\nis_obsolete: true\n",
        ),
        ("gene_info", "#tax_id\tGeneID\n10090\t999001\tZrb1\t-\tZorb7\t-\t1\t-\tzorbin 1\tprotein-coding\t-\t-\n"),
        (
            "names.dmp",
            "99999999\t|\tplumwort\t|\t\t|\tcommon name\t|\n99999999\t|\tZorbia plumata\t|\t\t|\tscientific name\t|\n",
        ),
        ("cells.txt", "ID   ZB-19\nAC   CVCL_ZZ99\nSY   Zorb-19; ZB19x\n//\n"),
        (
            "lab.csv",
            "\u{feff}Our terms\r\n\r\nTerm;ID;Category\r\nflumazorb;7;Chemical\r\n;;\r\nFZB-2;7;\r\nthe big zorb;MESH:D008881;\r\n",
        ),
        ("desc.xml", DESCRIPTORS),
    ];
    for (name, content) in files {
        scratch.write(name, content);
        scratch.run(&["vocab", "add", name]);
    }
    let text = "Zorbosis, quuxitis, glimmerpox and the big zorb: Zorb7 in Z. plumata and ZB-19 cells given FZB-2 or snarfamide.";
    assert_snapshot!(concepts(&scratch, text));
    scratch.run(&["vocab", "remove", "lab"]);
    assert_eq!(concepts(&scratch, "flumazorb"), "");
}

const DESCRIPTORS: &str = r#"<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "https://example.org/descriptors.dtd">
<DescriptorRecordSet LanguageCode = "eng"><DescriptorRecord DescriptorClass = "1">
  <DescriptorUI>D999999</DescriptorUI><DescriptorName><String>Snarfamide</String></DescriptorName>
  <SeeRelatedList><DescriptorUI>D000001</DescriptorUI></SeeRelatedList>
  <TreeNumberList><TreeNumber>D02.999</TreeNumber></TreeNumberList>
  <ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>An invented drug &amp; no more.
  </ScopeNote><TermList><Term><String>Snarfex</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord><DescriptorRecord>
  <DescriptorUI>D999998</DescriptorUI><DescriptorName><String>Neoplasms</String></DescriptorName>
  <TreeNumberList><TreeNumber>C04</TreeNumber></TreeNumberList>
</DescriptorRecord></DescriptorRecordSet>"#;

#[test]
fn corrections_survive_a_new_mesh() {
    let scratch = Scratch::new();
    scratch.write("postil.toml", "");
    scratch.write("vocabulary/terms.txt", "lump = MESH:D009369 Neoplasms\n");
    scratch.write("desc.xml", DESCRIPTORS);
    scratch.run(&["vocab", "add", "desc.xml", "--as-mesh", "2031"]);
    assert_eq!(concepts(&scratch, "A lump, or cancer."), "lump = MESH:D999998 disease\ncancer = MESH:D999998 disease");
    assert!(scratch.run(&["vocab", "show"]).starts_with("MeSH 2031"));
    assert!(scratch.run(&["vocab", "show", "snarfex"]).contains("An invented drug & no more."));
}

#[test]
fn bad_files_are_named_with_their_line() {
    let scratch = Scratch::new();
    let cases = [
        ("add", "a.csv", "id,term\n1,one\n2\n"),
        ("add", "b.obo", "[Term]\nid: X:1\nsynonym: unquoted\n"),
        ("add", "c.xml", "<html><body>Not found</body></html>"),
        ("add", "d.csv", ""),
        ("eval", "e.txt", "1|t|Asthma.\n1\t40\t46\tAsthma\tDisease\tD001249\n"),
        ("eval", "f.txt", "just words\n"),
    ];
    let messages = cases.map(|(command, name, content)| {
        scratch.write(name, content);
        scratch.fail(&["vocab", command, name])
    });
    assert_snapshot!(messages.concat());
}

#[test]
fn one_gold_scores_alike_in_every_format() {
    let scratch = Scratch::new();
    scratch.write("gold.txt", "7|t|😀 Asthma\r\n7|a|and zorbosis.\r\n7\t2\t8\tAsthma\tDisease\tD001249\r\n7\t13\t21\tzorbosis\tDisease\tD008881\r\n");
    scratch.write("brat/7.txt", "😀 Asthma and zorbosis.");
    scratch.write("brat/7.ann", "T1\tDisease 3 9\tAsthma\nN1\tReference T1 MeSH:D001249\tx\nT2\tDisease 14 22\tzorbosis\nN2\tReference T2 MESH:D008881\tx\n");
    let annotation = |id: &str, offset: usize, text: &str| {
        format!(
            r#"<annotation><infon key="type">Disease</infon><location offset="{offset}" length="{}"/><text>{text}</text><infon key="MESH">{id}</infon></annotation>"#,
            text.len()
        )
    };
    let (first, second) = (annotation("D001249", 5, "Asthma"), annotation("D008881", 16, "zorbosis"));
    scratch.write("gold.xml", format!("<collection><document><id>7</id><passage><offset>0</offset><text>😀 Asthma</text>{first}</passage><passage><offset>12</offset><text>and zorbosis.</text>{second}</passage></document></collection>"));
    let [pubtator, brat, bioc] = ["gold.txt", "brat", "gold.xml"].map(|gold| scratch.run(&["vocab", "eval", gold]));
    assert_eq!([&brat, &bioc], [&pubtator; 2]);
    assert_snapshot!(pubtator);
}

#[test]
fn learns_synonyms_and_false_friends() {
    let scratch = Scratch::new();
    let document = |n| format!("{n}|t|Zorbosis at the asthma clinic.\n{n}\t0\t8\tZorbosis\tDisease\tD008881\n\n");
    scratch.write("gold.txt", (1..=30).map(document).collect::<String>());
    let text = "We saw zorbosis at the asthma clinic.";
    assert_eq!(concepts(&scratch, text), "asthma = MESH:D001249 disease");
    scratch.run(&["vocab", "learn", "gold.txt"]);
    assert_eq!(concepts(&scratch, text), "zorbosis = MESH:D008881 disease");
    assert_eq!(concepts(&scratch, "Aspirin"), "Aspirin = MESH:D001241 chemical");
}

#[test]
#[ignore = "needs POSTIL_DATA"]
fn real_data_in_every_format_is_read() {
    let scratch = Scratch::new();
    let vocabularies = ["EntrezGene_gene_info", "cellosaurus_2.txt", "gene_ontology.obo", "names.dmp", "sample.obo"];
    for file in vocabularies.map(|name| format!("vocabularies/{name}")) {
        scratch.run(&["vocab", "add", &real_data(&file)]);
    }
    scratch.run(&["vocab", "add", &real_data("ncbi/desc-samples.xml"), &real_data("ncbi/supp-samples.xml")]);
    assert!(scratch.run(&["vocab", "show", "A-23187"]).starts_with("Calcimycin"));
    let gold = [
        "bioc/cdr-sample1.xml",
        "bioc/BC5CDR-example.json",
        "bioc/pubtator3.37026113_240614.json",
        "brat/ncbi-disease",
    ];
    for file in gold {
        let scores = scratch.rows(&["vocab", "eval", &real_data(&format!("formats/{file}")), "--format", "json"]);
        assert!(scores[0]["scores"][0]["spans"]["f1"].as_f64().unwrap() > 30.0, "{file}");
    }
}
