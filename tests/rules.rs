use serde_json::json;

use crate::support::Scratch;

const DOSES: &str = r#"Phase: Doses Input: Token Options: control = appelt
Rule: Dose (({Token.kind == number}):amount {Token.string == mg}):dose --> :dose.Dose = {amount = :amount@string}"#;

fn with_doses() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("doses.jape", DOSES);
    scratch
}

#[test]
fn rules_run_on_prose_with_offsets_in_code_points() {
    let scratch = with_doses();
    scratch.write("note.md", "😀\r\n\r\nTake **2.5** mg, not `5 mg`.");
    let dose = json!({"type": "Dose", "start": 12, "end": 20, "features": {"amount": "2.5"}});
    let rows = scratch.rows(&["rules", "run", "doses.jape", "note.md", "--format", "jsonl"]);
    assert_eq!(rows, [json!({"id": "note.md", "annotations": [dose]})]);
    assert_eq!(
        scratch.run(&["rules", "run", "doses.jape", "note.md"]),
        "note.md:3: Dose {\"amount\":\"2.5\"} 2.5** mg\n"
    );
}

#[test]
fn a_row_with_annotations_is_matched_as_it_stands() {
    let scratch = Scratch::new();
    scratch.write("copy.jape", "Phase: P Rule: Copy ({A}):a --> :a.B = {:a, units = :a@length}, @remove :a");
    let features = json!({"n": 1, "x": 1.5, "yes": true, "list": [1, "b"]});
    let row =
        json!({"id": 7, "text": "é😀 b", "annotations": [{"type": "A", "start": 1, "end": 2, "features": features}]});
    scratch.write("rows.jsonl", row.to_string());
    let made = json!({"type": "B", "start": 1, "end": 2, "features": {"n": 1, "x": 1.5, "yes": true, "list": [1, "b"], "units": 2}});
    let rows = scratch.rows(&["rules", "run", "copy.jape", "rows.jsonl", "--all", "--format", "jsonl"]);
    assert_eq!(rows, [json!({"id": 7, "annotations": [made]})]);

    scratch.write("bad.jsonl", r#"{"text": "ab", "annotations": [{"type": "A", "start": 1, "end": 3}]}"#);
    let message = scratch.fail(&["rules", "run", "copy.jape", "bad.jsonl"]);
    assert!(message.contains("bad.jsonl:1: annotation 1: 1 to 3 is no span"), "{message}");
}

#[test]
fn gate_xml_goes_in_and_out() {
    let scratch = with_doses();
    let feature = |name, class, value| {
        format!(
            r#"<Feature><Name className="java.lang.String">{name}</Name><Value className="java.lang.{class}">{value}</Value></Feature>"#
        )
    };
    let (number, unit, page) =
        (feature("kind", "String", "number"), feature("string", "String", "mg"), feature("page", "Integer", "3"));
    let xml = format!(
        r#"<GateDocument version="3"><GateDocumentFeatures>{page}</GateDocumentFeatures>
<TextWithNodes>😀&#13;<![CDATA[<]]> <Node id="a"/>5<Node id="b"/> <Node id="c"/>mg<Node id="d"/></TextWithNodes>
<AnnotationSet><Annotation Id="1" Type="Token" StartNode="a" EndNode="b">{number}</Annotation>
<Annotation Id="2" Type="Token" StartNode="c" EndNode="d">{unit}</Annotation></AnnotationSet>
<AnnotationSet Name="Key"><Annotation Id="3" Type="Dose" StartNode="a" EndNode="d"/></AnnotationSet></GateDocument>"#
    );
    scratch.write("in/note.xml", &xml);
    scratch.run(&["rules", "run", "doses.jape", "in", "--format", "gate", "-o", "out"]);
    insta::assert_snapshot!(scratch.read("out/in_note.xml.xml"));
    assert!(scratch.run(&["rules", "run", "doses.jape", "out"]).ends_with("Dose {\"amount\":\"5\"} 5 mg\n"));

    scratch.write("cut.xml", xml.replace("</GateDocument>", ""));
    assert!(scratch.fail(&["rules", "run", "doses.jape", "cut.xml"]).contains("cut.xml:5: the file ends"));
}

#[test]
fn a_grammar_with_java_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write(
        "java.jape",
        "Phase: P\nRule: Blocker {A} --> {}\nRule: Tidy ({A}):a --> :a { inputAS.removeAll(aAnnots); }",
    );
    scratch.write("note.txt", "a");
    let message = scratch.fail(&["rules", "run", "java.jape", "note.txt"]);
    assert!(message.contains("java.jape:3: Tidy has Java") && !message.contains("Blocker"), "{message}");
    assert!(scratch.run(&["rules", "check", "java.jape"]).starts_with("warning: Tidy has Java"));
}

#[test]
fn check_shows_each_fault_in_its_place() {
    let scratch = Scratch::new();
    scratch.write(
        "bad.jape",
        "Phase: P\nOptions: contol = all\nRule: A {Token.kind = word} --> {}\nRule: B ({Token}):x --> :y.T = {}",
    );
    let done = scratch.command(&["rules", "check", "bad.jape"]).output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    insta::assert_snapshot!(String::from_utf8(done.stdout).unwrap());
}

#[test]
fn a_built_in_pack_runs_by_name() {
    let scratch = Scratch::new();
    scratch.write("note.txt", "Title\n\nIts cause remains unknown.");
    let found = scratch.run(&["rules", "run", "abstracts", "note.txt"]);
    assert_eq!(found, "note.txt:3: Label {\"label\":\"knowledge_gap\"} remains unknown\n");
}
