use postil_jape::{Document, Symbol};
use postil_text::Span;

use crate::support::{grammar, load, run};

fn matches(pattern: &str, text: &str) -> Vec<String> {
    run(&format!("Phase: P Input: Token Options: control = appelt Rule: R ({pattern}):m --> :m.M = {{}}"), text)
}

#[test]
fn the_five_control_styles() {
    let under = |control| {
        let options = format!("Phase: P Input: Token Options: control = {control}");
        run(&format!("{options} Rule: R (({{Token.kind == word}})+):m --> :m.M = {{}}"), "a b 1 c")
    };
    assert_eq!(under("appelt"), ["a b", "c"]);
    assert_eq!(under("brill"), ["a", "a b", "c"]);
    assert_eq!(under("all"), ["a", "a b", "b", "c"]);
    assert_eq!(under("first"), ["a", "b", "c"]);
    assert_eq!(under("once"), ["a"]);
}

#[test]
fn match_group_fires_the_winners_tied_matches() {
    let rule = "Rule: R ({Token}):m {Token} | {Token} ({Token}):m --> :m.M = {}";
    assert_eq!(run(&format!("Phase: P Input: Token Options: control = appelt {rule}"), "a b"), ["a"]);
    let mut tied = run(&format!("Phase: P Input: Token Options: control = appelt matchGroup = true {rule}"), "a b");
    tied.sort();
    assert_eq!(tied, ["a", "b"]);
}

#[test]
fn the_literals_type_drives_comparison() {
    assert_eq!(matches("{Token.string > 1}", "1 2 2.5 x"), ["2"]);
    assert_eq!(matches("{Token.string > 1.0}", "1 2 2.5 inf"), ["2", "2.5"]);
    assert_eq!(matches(r#"{Token.string > "1"}"#, "1 02 x"), ["x"]);
    assert_eq!(matches("{Token.length == 2, Token@length == 2}", "a bb 😀"), ["bb", "😀"]);
    assert!(matches(r#"{Token@length == "2"} | {Token.absent == ""}"#, "bb").is_empty());
    assert_eq!(matches(r#"{Token.absent != 1, Token.absent ==~ ""}"#, "a"), ["a"]);
}

#[test]
fn regular_expressions_are_javas() {
    assert_eq!(matches(r#"{Token.string ==~ "\\w+"}"#, "abc été"), ["abc"]);
    assert_eq!(matches(r#"{Token.string ==~ "\\p{javaUpperCase}\\p{Lower}+"}"#, "Été État"), ["État"]);
    assert_eq!(matches(r#"{Token.string ==~ "(?!no)[a-z&&[^x]]+"}"#, "not yes ox"), ["yes"]);
    assert_eq!(matches(r#"{Token.string =~ "\\Q.\\E|\\<"}"#, "2.5 25 <"), ["2.5", "<"]);
}

#[test]
fn rules_see_through_markup() {
    assert_eq!(matches(r#"{Token.string == no} {Token@string == evidence}"#, "**no** evi*dence*"), ["no evidence"]);
}

#[test]
fn rules_see_tags_lemmas_and_chunks() {
    let rule = "Phase: P Input: NP VP Rule: R ({NP}):who {VP.root == gain} --> :who.M = {head = :who.NP.head}";
    assert_eq!(run(rule, "The old rats had gained weight."), ["The old rats {head:rats}"]);
    assert_eq!(matches("{Token.category == NNS, Token.root == mouse}", "The mice slept."), ["mice"]);
}

#[test]
fn splits_and_spaces_block_a_match_when_listed() {
    let pairs = |input, second| {
        run(&format!("Phase: P Input: Token {input} Rule: R ({{Token}} {second}):m --> :m.M = {{}}"), "Go. Stop")
    };
    assert_eq!(pairs("Split", "{Token, !Split}"), [". Stop"]);
    assert_eq!(pairs("SpaceToken", "{Token}"), ["Go."]);
}

#[test]
fn macros_and_templates_carry_over_to_later_files() {
    let (grammar, problems) = load(&[
        ("main.jape", "MultiPhase: M Phases: Parts\\FIRST ;; a comment\r\n parts/../second"),
        (
            "parts/first.jape",
            r#"Phase: A Template: url = "x/${id}" Macro: MARK :m.M = {at = [url id = 1]} Macro: ONE ({A}):m"#,
        ),
        ("second.jape", "#| comment */ phase: B RULE: R ONE --> MARK"),
    ]);
    assert!(problems.is_empty(), "{problems:?}");
    let mut document = Document::new("a");
    document.add(Symbol::new("A"), Span::new(0, 1), []);
    grammar.run(&mut document, |firing| assert_eq!(firing.rule.file.path.to_str(), Some("second.jape"))).unwrap();
    assert_eq!(crate::support::shown(&document, 1), ["a {at:x/1}"]);
}

#[test]
fn actions_copy_features_and_skip_what_is_unbound() {
    let rule = "Phase: P Input: Token Options: control = appelt
        Rule: R (({Token.kind == number})?:n ({Token.kind == word})+:w):m
        --> :m.M = {n = :n.Token.string, w = :w.Token@string, all = :m@cleanString}, :n.N = {}";
    assert_eq!(run(rule, "a\n b, 2 c"), ["a\n b {w:a,all:a b}", "2 c {n:2,w:c,all:2 c}", "2"]);
}

#[test]
fn the_extensions_remove_and_set() {
    let rules = "Phase: A Input: Token Options: control = appelt
        Rule: Negate ({Token.string == no}):cue ({Token}):t --> @set :t.Token = {negated = true}, @remove :cue
        Phase: B Input: Sentence Rule: Drop ({Sentence.number == 2}):s --> @remove Token within :s
        Phase: C Input: Token Rule: Left ({Token.kind == word}):t --> :t.M = {negated = :t.Token.negated}";
    assert_eq!(run(rules, "Has no fever. Sleeps well."), ["Has", "fever {negated:true}"]);
}

#[test]
fn hard_patterns_end() {
    let words = "a ".repeat(20_000);
    for pattern in [
        format!("{{Token}} {} {{Token.string == z}}", "({Token})? ".repeat(12)),
        "((({Token})*)+ | ({Token})?)* {Token.string == z}".into(),
        "({Token.string == z})*".into(),
    ] {
        for control in ["appelt", "brill", "first"] {
            let rule =
                format!("Phase: P Input: Token Options: control = {control} Rule: R ({pattern}):m --> :m.M = {{}}");
            assert!(run(&rule, &words).is_empty());
        }
    }
    let optional = format!("Phase: P Input: Token Rule: R ({{Token}} {}):m --> :m.M = {{}}", "({Token})? ".repeat(12));
    assert_eq!(run(&optional, &"a ".repeat(13)).len(), 13);
}

#[test]
fn too_many_different_bindings_stop_at_a_limit_that_names_the_rule() {
    let (grammar, text) = (grammar("Phase: P\nRule: Either (({A})+):m --> :m.M = {}"), "a".repeat(40));
    let mut document = Document::new(&text);
    for at in 0..80 {
        document.add(Symbol::new("A"), Span::new(at / 2, at / 2 + 1), []);
    }
    let stopped = grammar.run(&mut document, |_| {}).unwrap_err().to_string();
    assert!(stopped.starts_with("main.jape:2: the rule Either was stopped"), "{stopped}");
}
