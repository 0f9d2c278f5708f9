use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{ABSTRACT, Scratch};

fn findings(scratch: &Scratch, name: &str, kind: &str) -> Vec<Value> {
    scratch.rows(&["check", name, "--only", kind, "--format", "jsonl"])[0]["findings"].as_array().unwrap().clone()
}

#[test]
fn the_demo_shows_every_kind_of_finding_on_one_screen() {
    let scratch = Scratch::new();
    let screen = scratch.run(&["demo"]);
    assert_snapshot!(screen, @"
    postil-demo/drafts/abstract.md
       5 │ Why **migraine** attacks recur remains unknown.
         │   concept  Migraine Disorders → meshd008881
         │   label    background (0.76); “remains unknown” knowledge_gap (1.00)
         │   rule     LooksLikeAnAbstract; OpeningUpToAim; BackgroundFromCue;
         │            “remains unknown” RemainsUnknown
         │   hint     Migraine Disorders → Headache / Hypertension / Cerebrovascular Circulation →
         │            Nitroglycerin: not linked in your 30,000 records
       5 │ We aimed to test whether propranolol prevents them.
         │   concept  Propranolol → meshd011433
         │   label    objective (0.55)
         │   rule     “We aimed to test” ThisWorkInquires; ObjectiveFromAim
         │   hint     Propranolol → Phentolamine / Nitroglycerin / Nitroprusside → Mitral Valve
         │            Insufficiency: not linked in your 30,000 records
       6 │ Forty patients were randomly assigned to propranolol 80 mg daily or placebo.
         │   concept  Propranolol → meshd011433; Placebos → meshd010919
         │   label    methods (0.88)
         │   rule     ProcedureIsWhatRemains; MethodsFromCue; SpeaksOfResearch;
         │            “propranolol 80 mg” DrugDose
       6 │ Attacks fell by 41% (P < 0.01).
         │   label    results (0.97)
         │   rule     FindingsFromStatistic; ResultsFromStatistic; “41%” Percentage; “P < 0.01” PValue
       7 │ These findings suggest that it may help.
         │   label    conclusion (0.93); “suggest” hedge (1.00); “may” hedge (1.00)
         │   rule     ClosingFromVerdict; ConclusionFromCue; “suggest” HedgingWord; “may” HedgingMay
    ");
    assert!(screen.lines().count() <= 36 && screen.lines().all(|line| line.chars().count() <= 100));

    scratch.write("postil-demo/notes/clinic.txt", "mine");
    assert_eq!(scratch.run(&["demo"]), screen);
    assert_eq!(scratch.read("postil-demo/notes/clinic.txt"), "mine");
    assert!(scratch.fail(&["demo", "."]).contains("holds other files"));
    assert!(!scratch.path(".home/library").exists(), "the user's own library is left alone");
}

#[test]
fn offsets_are_code_points_of_the_source() {
    let scratch = Scratch::with_library();
    let text = format!("😀 β\r\n\r\n**heart** failure\r\n\r\n{ABSTRACT}");
    scratch.write("a.md", &text);
    let characters: Vec<char> = text.chars().collect();
    for kind in ["concept", "label", "rule", "hint"] {
        let found = findings(&scratch, "a.md", kind);
        assert!(!found.is_empty(), "{kind}");
        for finding in found {
            let span = finding["start"].as_u64().unwrap() as usize..finding["end"].as_u64().unwrap() as usize;
            assert_eq!(
                (&finding["kind"], &finding["text"]),
                (&json!(kind), &json!(String::from_iter(&characters[span])))
            );
        }
    }
    assert_snapshot!(findings(&scratch, "a.md", "concept")[0], @r#"{"category":"disease","concept":"MESH:D006333","end":24,"kind":"concept","name":"Heart Failure","replacement":"meshd006333","start":9,"text":"heart** failure"}"#);
    assert_snapshot!(findings(&scratch, "a.md", "hint")[0], @r#"{"end":40,"kind":"hint","message":"Migraine Disorders → Vasoconstriction / Platelet Aggregation → Magnesium: not linked in your 30 records","records":30,"source":"MESH:D008881","start":32,"target":"MESH:D008274","text":"migraine","via":["MESH:D014661","MESH:D010974"]}"#);
}

#[test]
fn a_hint_goes_once_any_paper_links_its_ends() {
    for linking in [
        "MH  - Migraine Disorders",
        "MH  - Migraine with Aura",
        "MH  - Migraine Disorders\nPT  - Retracted Publication",
    ] {
        let scratch = Scratch::with_library();
        scratch.write("a.txt", "Migraine recurs.");
        assert_eq!(findings(&scratch, "a.txt", "hint")[0]["target"], "MESH:D008274");
        scratch.write("later.nbib", format!("PMID- 999\nDP  - 1988\nTI  - Linked.\nMH  - Magnesium\n{linking}\n"));
        scratch.run(&["library", "add", "later.nbib"]);
        assert_eq!(findings(&scratch, "a.txt", "hint"), [] as [Value; 0], "{linking}");
    }
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let scratch = Scratch::new();
    let text = "# Notes\n\nAspirin may ease heart\nfailure.\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("clean.md", text);
    scratch.write("Saved É.MD", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    scratch.write("wide.md", utf16);
    let margin = |name: &str| scratch.run(&["check", name]).replace(name, "");
    assert!(margin("clean.md").contains("meshd006333"));
    assert_eq!([margin("Saved É.MD"), margin("wide.md")], [margin("clean.md"), margin("clean.md")]);
}

#[test]
fn bad_input_is_named_and_the_rest_is_done() {
    let scratch = Scratch::new();
    scratch.write("notes/a.jsonl", "{\"id\": 7, \"text\": \"aspirin\"}\n\n{\"id\": 8}\n{\"text\": \"x\"}");
    scratch.write("notes/b.txt", b"fine\nSj\xf6gren");
    scratch.write("notes/c.txt", "morphine");
    scratch.write("notes/picture.png", b"\x89PNG");
    let done = scratch.command(&["check", "notes", "notes/picture.png", "--format", "jsonl"]).output().unwrap();
    let rows = serde_json::Deserializer::from_slice(&done.stdout).into_iter::<Value>();
    let ids: Vec<_> = rows.map(|row| row.unwrap()["id"].to_string().replace("\\\\", "/")).collect();
    assert_eq!((done.status.code(), ids.join(" ")), (Some(1), r#"7 "notes/a.jsonl:4" "notes/c.txt""#.into()));
    assert_snapshot!(String::from_utf8(done.stderr).unwrap().replace('\\', "/"), @"
    error: notes/a.jsonl:3: missing field `text`, at column 9
    error: notes/b.txt:2: this is not UTF-8 text; save the file as UTF-8
    error: notes/picture.png: Postil reads .txt, .md, .qmd, .Rmd, .tex and .jsonl files
    error: 3 of the inputs could not be read
    ");
}

#[test]
fn rows_keep_their_order_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write(
        "rows.jsonl",
        (0..600).map(|id| format!("{}\n", json!({ "id": id, "text": ABSTRACT.repeat(id % 3) }))).collect::<String>(),
    );
    let rows = |threads| scratch.rows(&["check", "rows.jsonl", "--format", "jsonl", "--threads", threads]);
    assert!(rows("4").iter().map(|row| row["id"].as_u64().unwrap()).eq(0..600));
    assert_eq!(rows("4"), rows("1"));
}

#[test]
fn a_row_from_a_pipe_is_answered_before_the_next_comes() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["check", "-", "--format", "jsonl"]);
    let mut filter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(filter.stdout.take().unwrap()).lines();
    for drug in ["Aspirin", "Morphine"] {
        writeln!(filter.stdin.as_mut().unwrap(), "{}", json!({ "id": 1, "text": drug })).unwrap();
        assert!(answers.next().unwrap().unwrap().contains(&format!(r#""name":"{drug}""#)));
    }
    assert!(filter.wait().unwrap().success());
}

#[test]
fn rows_of_one_doc_are_read_together() {
    let scratch = Scratch::new();
    let rows = [("a", "We saw heart failure (HF)."), ("a", "Then HF eased."), ("b", "Then HF eased.")];
    scratch.write(
        "rows.jsonl",
        rows.map(|(doc, text)| format!("{}\n", json!({ "id": 1, "doc": doc, "text": text }))).concat(),
    );
    let found = scratch.rows(&["check", "rows.jsonl", "--only", "concept", "--format", "jsonl"]);
    assert_eq!(
        (&found[1]["findings"][0]["start"], &found[1]["findings"][0]["name"]),
        (&json!(5), &json!("Heart Failure"))
    );
    assert_eq!(found[2]["findings"], json!([]));
}

#[test]
fn settings_cannot_lead_outside_their_project() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "aspirin");
    for (settings, message) in [
        ("data = \"../elsewhere\"", "outside the project"),
        ("packs = [\"../other.jape\"]", "outside the project"),
        ("packs = [\"abstract\"]", "there is no pack abstract"),
        ("\nfour = [\"writing\"]", "postil.toml:2: unknown field `four`"),
    ] {
        scratch.write("postil.toml", settings);
        let said = scratch.fail(&["check", "a.txt"]);
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn rows_that_are_not_json_lines_get_a_message_that_says_why() {
    let scratch = Scratch::new();
    for (rows, cause) in
        [("[\n{\"text\": \"a\"}\n]", "JSON array"), ("{\"text\": \"a\"}\r{\"text\": \"b\"}\r", "CR alone")]
    {
        scratch.write("rows.jsonl", rows);
        assert!(scratch.fail(&["check", "rows.jsonl"]).contains(cause), "{cause}");
    }
}

#[test]
fn a_header_reaches_its_list_and_a_letter_stays_dark_beside_it() {
    let scratch = Scratch::new();
    let note = "I will lead the meeting, and then I will feed my dog.\n\nFamily History:\n- Asthma\n- Osteoporosis\n\
        Past Medical History:\n1. Hypothyroidism\n\nNow has pancreatitis, cholecystitis, thrombocytopenia and hyponatremia.";
    scratch.write("a.txt", note);
    let row = &scratch.rows(&["check", "a.txt", "--only", "concept", "--context", "--format", "jsonl"])[0];
    let shown =
        |found: &Value| ["text", "Experiencer", "Temporality"].map(|name| found[name].as_str().unwrap()).join(" ");
    assert_snapshot!(row["findings"].as_array().unwrap().iter().map(shown).collect::<Vec<_>>().join("\n"), @"
    Asthma Other Recent
    Osteoporosis Other Recent
    Hypothyroidism Patient Historical
    pancreatitis Patient Recent
    cholecystitis Patient Recent
    thrombocytopenia Patient Recent
    hyponatremia Patient Recent
    ");
}
