//! An analysis that reuses the one before it equals a fresh one.

use std::sync::Arc;

use postil_project::{Analyser, Analysis, Input, Kind, Project};
use postil_text::{Markup, Span};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "We aimed to study heart failure (HF). ", "Patients with HF were randomly assigned. ", "Pain fell by 40% (P < 0.01). ",
    "These results suggest that aspirin may help. ", "HF", "heart ", "failure", "\n\n", "\n\n", "\n", "**", "`", "```\n", "%", "$", "é",
];

fn margin(analysis: &Analysis) -> Vec<(Span, String)> {
    Kind::ALL
        .into_iter()
        .flat_map(|kind| analysis.findings(kind))
        .map(|finding| (finding.span, finding.message()))
        .collect()
}

#[test]
fn edits_give_the_findings_of_a_fresh_analysis() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("own")).unwrap();
    for (name, text) in [
        ("postil.toml", "data = \"data\"\npacks = [\"abstracts\", \"own\", \"own/main.jape\"]"),
        ("own/pack.toml", "scope = \"paragraph\""),
        (
            "own/main.jape",
            "Phase: P Input: Concept Rule: Two ({Concept} {Concept.category == disease}):m --> :m.Pair = {}",
        ),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (analyser, faults) = Analyser::load(Project::open(Some(folder.path().into())).unwrap(), None);
    assert_eq!(faults, []);
    let analyser = Arc::new(analyser);

    let edits = prop::collection::vec(
        (any::<prop::sample::Index>(), prop::option::weighted(0.8, prop::sample::select(PIECES))),
        1..30,
    );
    let markups = prop::sample::select(&[Markup::Plain, Markup::Markdown, Markup::Latex][..]);
    let config = Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(edits, markups), |(edits, markup)| {
        let (mut pieces, mut previous) = (Vec::new(), None);
        for (at, piece) in edits {
            match piece {
                Some(piece) => pieces.insert(at.index(pieces.len() + 1), piece),
                None if !pieces.is_empty() => _ = pieces.remove(at.index(pieces.len())),
                None => {}
            }
            let input = Input { text: &pieces.concat(), markup, path: None };
            let edited = Analysis::new(&analyser, input, &Kind::ALL, previous.as_ref());
            prop_assert_eq!(margin(&edited), margin(&Analysis::new(&analyser, input, &Kind::ALL, None)));
            previous = Some(edited);
        }
        Ok(())
    });
    outcome.unwrap();
}
