//! Twelve ways in which language servers for prose have failed, and some that the protocol invites.

use serde_json::{Value, json};

use super::client::{Client, position, position_of, underlined, uri};
use crate::support::Scratch;

fn concepts(name: &str, text: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let diagnostics = Client::start(&scratch).open(&uri(&scratch.path(name)), text);
    underlined(text, &diagnostics, "concept").into_iter().map(str::to_owned).collect()
}

fn range(start: (usize, usize), end: (usize, usize)) -> Value {
    json!({ "start": position(start.0, start.1), "end": position(end.0, end.1) })
}

#[test]
fn columns_are_right_in_all_three_encodings() {
    for (encoding, column, length) in [("utf-8", 12, 17), ("utf-16", 8, 16), ("utf-32", 7, 16)] {
        let mut client = Client::with(&Scratch::new(), json!({ "general": { "positionEncodings": [encoding] } }));
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        let found = client.open("untitled:1", "😀 β e\u{301} Sjögren syndrome");
        assert_eq!(found[0]["range"], range((0, column), (0, column + length)), "{encoding}");
        client.replace("untitled:1", position(0, column), position(0, column + length), "aspirin");
        assert_eq!(
            client.diagnostics("untitled:1", |_| true)[0]["range"],
            range((0, column), (0, column + 7)),
            "{encoding}"
        );
    }
}

#[test]
fn lines_end_at_lf_crlf_and_cr_only() {
    let mut client = Client::start(&Scratch::new());
    for ending in ["\n", "\r\n", "\r"] {
        let text = "\u{feff}# T\n\na\u{2028}b heart\nfailure".replace('\n', ending);
        assert_eq!(client.open("file:///a.md", &text)[0]["range"], range((2, 4), (3, 7)), "{ending:?}");
    }
}

#[test]
fn a_large_file_keeps_up_with_a_burst_of_typing() {
    let scratch = Scratch::new();
    scratch.run(&["init", "--for", "writing,annotating,rules"]);
    let (mut client, file) = (Client::start(&scratch), uri(&scratch.path("large.md")));
    client.open_quietly(&file, &"Insulin may lower glucose.\n\n".repeat(5000));
    let typed = "We gave the rats some of the drug, it was morphine. ";
    for letter in typed.chars().rev() {
        client.replace(&file, position(9000, 0), position(9000, 0), &letter.to_string());
    }
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": file } }));
    client.action(&file, position(9000, 44), "Replace with Morphine");
    let found = client.diagnostics(&file, |_| true);
    assert_eq!(found.len(), 1000);
    assert!(found.iter().any(|found| found["range"] == range((9000, 42), (9000, 50))));
    assert!(found.iter().all(|found| found["range"]["start"]["line"].as_u64().unwrap() > 8000), "the nearest are kept");
}

#[test]
fn untitled_and_virtual_buffers_are_documents_of_their_own() {
    let mut client = Client::start(&Scratch::new());
    for (address, drug) in
        [("untitled:Untitled-1", "aspirin"), ("file://", "morphine"), ("git:/a.md?%7B%22ref%22%7D", "heparin")]
    {
        assert_eq!(underlined(drug, &client.open(address, drug), "concept"), [drug]);
    }
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": "file://" } }));
    client.diagnostics("file://", <[Value]>::is_empty);
    assert!(client.hover("untitled:Untitled-1", position(0, 0)).contains("Aspirin"));
}

#[test]
fn a_repeated_concept_is_one_quiet_hint_with_a_hover_everywhere() {
    let mut client = Client::start(&Scratch::new());
    let found = client.open("untitled:1", &"Insulin may act.\n".repeat(40));
    assert_eq!(found.iter().map(|found| &found["severity"]).collect::<Vec<_>>(), [4]);
    assert!(client.hover("untitled:1", position(39, 2)).contains("MESH:D007328"));
}

#[test]
fn markdown_is_not_read_as_prose() {
    assert_eq!(
        concepts("a.md", "---\ntags: mice\n---\n**heart** failure, [x](liver.md) `aspirin`"),
        ["heart** failure"]
    );
}

#[test]
fn latex_macros_keys_and_comments_are_skipped() {
    let text = "\\drug{} lowers TNF-$\\alpha$~\\cite<see>[p.~2]{cancer20} % liver\n\\todo{aspirin}";
    assert_eq!(concepts("a.tex", text), ["TNF-$\\alpha$", "aspirin"]);

    let scratch = Scratch::new();
    scratch.write("postil.toml", "latex-skip = [\"todo\"]");
    let (mut client, file) = (Client::start(&scratch), uri(&scratch.path("a.tex")));
    assert_eq!(underlined(text, &client.open(&file, text), "concept"), ["TNF-$\\alpha$"]);
    assert!(
        !client
            .hover(&file, position_of(text, "TNF"))
            .contains(|character: char| character.is_control() && character != '\n')
    );
}

fn project_with_rule(scratch: &Scratch, folder: &str, pattern: &str) {
    scratch.write(
        &format!("{folder}/own.jape"),
        format!("Phase: P Input: Token Sentence\nRule: Own ({pattern}):m --> :m.Found = {{}}"),
    );
    scratch.write(&format!("{folder}/postil.toml"), "for = [\"rules\"]\npacks = [\"own.jape\"]");
}

#[test]
fn abbreviations_do_not_split_sentences() {
    let scratch = Scratch::new();
    project_with_rule(&scratch, ".", "{Sentence}");
    let text = "Li et al. gave E. coli i.v. (Fig. 2) to rats, mice, etc. All lived.";
    let found = Client::start(&scratch).open(&uri(&scratch.path("a.txt")), text);
    assert_eq!(
        underlined(text, &found, "rule"),
        ["Li et al. gave E. coli i.v. (Fig. 2) to rats, mice, etc.", "All lived."]
    );
}

#[test]
fn each_document_has_its_own_project_which_reloads_and_keeps_its_last_good_version() {
    let scratch = Scratch::new();
    let text = "red green blue";
    let fires_on = |word: &'static str| move |found: &[Value]| underlined(text, found, "rule") == [word];
    project_with_rule(&scratch, "a", "{Token.string == red}");
    project_with_rule(&scratch, "a/b", "{Token.string == green}");
    let mut client = Client::start(&scratch);
    let [outer, inner, grammar, settings] =
        ["a/x.txt", "a/b/x.txt", "a/b/own.jape", "a/b/postil.toml"].map(|name| uri(&scratch.path(name)));
    assert!(fires_on("red")(&client.open(&outer, text)));
    assert!(fires_on("green")(&client.open(&inner, text)));

    project_with_rule(&scratch, "a/b", "{Token.string == blue}");
    client.diagnostics(&inner, fires_on("blue"));

    for (name, address, broken) in
        [("a/b/own.jape", &grammar, "Phase: P\nRule: Own ({Token"), ("a/b/postil.toml", &settings, "\npaks = 1")]
    {
        scratch.write(name, broken);
        assert_eq!(client.diagnostics_with(address, "project")[0]["range"]["start"]["line"], 1);
        client.wait_for(|message| message["method"] == "window/showMessage");
        client.replace(&inner, position(0, 0), position(0, 0), "");
        assert!(fires_on("blue")(&client.diagnostics(&inner, |_| true)));
    }
    project_with_rule(&scratch, "a/b", "{Token.string == red}");
    client.diagnostics(&inner, fires_on("red"));
    client.diagnostics(&grammar, <[Value]>::is_empty);
}

#[test]
fn windows_addresses_come_back_in_the_clients_spelling() {
    let mut client = Client::start(&Scratch::new());
    for address in ["file:///c%3A/My%20Paper/a.md", "file:///C:/My%20Paper/a.md"] {
        assert_eq!(client.open(address, "aspirin `morphine`").len(), 1);
        assert!(client.action(address, position(0, 0), "Replace")["edit"]["changes"].get(address).is_some());
    }
}

#[test]
fn the_edges_of_a_text_are_ordinary_places() {
    let mut client = Client::start(&Scratch::new());
    assert!(client.open("file:///empty.md", "").is_empty());
    assert_eq!(client.hover("file:///empty.md", position(3, 3)), "");
    client.open("file:///a.txt", "aspirin");
    assert!(client.hover("file:///a.txt", position(0, 7)).contains("Aspirin"));
    assert!(client.hover("file:///a.txt", position(0, 99)).contains("Aspirin"));

    for (address, text) in [
        ("file:///a.tex", "\\textbf{😀 aspirin} $x$ may \\cite{a}."),
        ("file:///a.md", "[**😀 aspirin**](x) may [@a]."),
    ] {
        client.open(address, "");
        for (typed, letter) in text.chars().enumerate() {
            client.replace(address, position(9, 0), position(9, 9), &letter.to_string());
            client.hover(address, position(0, typed));
            client.actions(address, position(0, typed + 1));
            client.request("textDocument/codeLens", json!({ "textDocument": { "uri": address } }));
        }
        assert_eq!(client.diagnostics(address, |_| true), client.open(address, text));
    }
}

#[test]
fn the_server_exits_with_its_input_still_open() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::start(&Scratch::new());
        client.open("untitled:1", "aspirin");
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        let _input = client.server.stdin.take();
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn bad_messages_do_not_end_the_server() {
    let mut client = Client::start(&Scratch::new());
    client.replace("untitled:never-opened", position(0, 0), position(0, 0), "x");
    assert_eq!(client.hover("untitled:never-opened", position(0, 0)), "");
    assert!(client.try_request("textDocument/hover", json!({ "position": 1 })).get("error").is_some());
    assert!(
        client.try_request("workspace/executeCommand", json!({ "command": "postil.openRule" })).get("error").is_some()
    );
    assert_eq!(client.open("untitled:1", "aspirin").len(), 1);
}
