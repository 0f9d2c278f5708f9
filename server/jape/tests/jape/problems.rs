use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::load;

const FAULTY: &str = r#"Phase: Doses
Input: Token, Lookup
Options: contol = all control = apelt
Macro: BROKEN ({Token.kind = word})
Rule: UsesBroken BROKEN --> {}
Rule: Unknown MISSING ({Token@size > 1}) --> {}
Rule: Escape {Token.string =~ "\d"} --> {}
Rule: Regex {Token.string =~ "[a"} --> {}
Rule: Bare "mg" --> {}
Rule: Repeat {Token}+ --> {}
Rule: Range ({Token})[3,1] --> {}
Rule: Arrow ({Token}):m--> :m.M = {}
Rule: Label ({Token}):m --> :n.M = {}
Rule: Unlisted {Person} --> {}
Rule: Inside {Token inside Sentence} --> {}
Rule: Quote {Token.string == "mg}
--> {}
Rule: Comma ({Token}):m --> :m.A = {} :m.B = {}
Rule: Java {Token} --> { if (a) { b("}"); }
Rule: Huge (({Token})[200])[200] --> {}
Rule: Template {Token.string == [url]} --> {}
Rule: Good {Token} --> {}
Rule : Spaced {Token} --> {}
"#;

#[test]
fn every_fault_is_reported_at_once_and_the_good_rules_survive() {
    let (grammar, problems) = load(&[("main.jape", FAULTY)]);
    insta::assert_snapshot!(problems.join("\n"));
    assert_eq!(grammar.rules().map(|rule| rule.name.as_str()).collect::<Vec<_>>(), ["Unlisted", "Good"]);
}

#[test]
fn missing_and_circular_files_are_reported_where_they_are_listed() {
    let (_, problems) = load(&[("main.jape", "Phases:\n gone\n loop"), ("loop.jape", "Phases: main")]);
    assert_eq!(
        problems,
        ["main.jape:2: cannot read gone.jape: no such file", "loop.jape:1: main leads back to this file"]
    );
}

#[test]
fn deep_and_doubling_grammars_are_refused() {
    let chain = |body: &str| {
        (1..300).map(|n| format!("Macro: M{n} {}\n", body.replace('M', &format!("M{}", n - 1)))).collect::<String>()
    };
    for (text, reason) in [
        (format!("Rule: R {}", "(".repeat(100_000)), "nested over 100 deep"),
        (format!("Rule: R {{{}A}}", "A within ".repeat(100_000)), "nested over 100 deep"),
        (format!("Macro: M0 {{A}} {}", chain("(M)")), "nested over 100 deep"),
        (format!("Macro: M0 {{A}} {} Rule: R M60 --> {{}}", chain("(M M)")), "over 20000 elements"),
        ("Rule: R ({A})[0,9000000000] --> {}".into(), "over 20000 elements"),
    ] {
        let (_, problems) = load(&[("main.jape", &format!("Phase: P {text}"))]);
        assert!(problems.iter().any(|problem| problem.contains(reason)), "{problems:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1000) })]

    /// As while typing.
    #[test]
    fn any_edit_gives_spans_inside_the_file(at in 0..FAULTY.len(), cut in 0..40_usize, typed in r#"[\PC\n]{0,3}|[{}()":@\\/*.e1-]{1,3}"#) {
        let text = format!("{}{typed}{}", &FAULTY[..at], FAULTY.get(at + cut * cut..).unwrap_or(""));
        for error in postil_jape::syntax::parse(&text).1 {
            prop_assert!(text.get(error.span.range()).is_some());
        }
        load(&[("main.jape", &text)]);
    }
}
