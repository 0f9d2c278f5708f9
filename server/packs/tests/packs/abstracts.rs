//! The `abstracts` pack, on invented texts.

use postil_packs::Pack;
use postil_text::{Markup, Paragraph, Prose};

pub(crate) const ROLES: [&str; 5] = ["background", "objective", "methods", "results", "conclusion"];

/// A line for each label: its name, its text and the rules behind it.
fn labels(markdown: &str) -> String {
    let (pack, prose) = (Pack::builtin("abstracts").unwrap(), Prose::new(markdown, Markup::Markdown));
    let mut lines = String::new();
    for &span in prose.paragraphs() {
        for label in pack.apply(&Paragraph::new(&prose.masked()[span]), &[]).labels {
            let rules: Vec<_> = label.rules.iter().map(|rule| rule.name.as_str()).collect();
            assert!(pack.scheme().iter().any(|known| known.name == label.label));
            lines +=
                &format!("{}: {} [{}]\n", label.label, &markdown[label.span.shifted(span.start)], rules.join(", "));
        }
    }
    lines
}

#[test]
fn built_in_packs_load_without_warnings() {
    for name in Pack::builtin_names() {
        assert_eq!(Pack::builtin(name).unwrap().warnings(), []);
    }
    assert!(Pack::builtin("no-such-pack").is_none());
}

#[test]
fn an_unstructured_abstract() {
    insta::assert_snapshot!(labels(
        "Migraine is a common disorder, and the role of magnesium in it remains largely unknown. \
         The aim of this study was to test whether magnesium prevents attacks. \
         We randomly assigned 80 patients to magnesium or placebo. Attacks were recorded in a diary for 12 weeks. \
         Attacks fell by 41% with magnesium and by 16% with placebo (p < 0.05). \
         There was **no** significant difference in their duration. \
         These findings suggest that magnesium may prevent migraine. Larger trials are needed."
    ));
}

#[test]
fn section_names_decide() {
    insta::assert_snapshot!(labels(
        "**Purpose:** Cold fingers trouble many. We asked why.\n\n\
         METHODS: Flow was 20% lower at entry. Hands were cooled. RESULTS: Flow fell.\n\nConclusions: Wear gloves."
    ));
}

#[test]
fn other_texts_have_no_roles() {
    for text in [
        "# Results of the study of patients",
        "Eggs. Milk. Two loaves of bread. Apples, 20% off. Soap.",
        "I went to the library to study. My results were significantly worse than the data suggest. I feel tired.",
        "Chief complaint: chest pain. An ECG was performed. Findings: no changes. Results were discussed. Plan: rest.",
        "Subjective: cough.\n\nObjective: Temp 37.9, BP 120/80. Lungs clear.\n\nAssessment: a cold.",
        "72 yo man with dyspnea. Chest film showed a significant effusion. Studies suggest failure. Started furosemide.",
        "FINDINGS: The lungs are clear. The heart is of normal size.\n\nObjective: Alert, with a soft abdomen.",
        "The meeting opened at nine. The budget was approved. Lunch was served. The chair thanked everyone.",
    ] {
        let found = labels(text);
        assert!(!found.lines().any(|line| ROLES.iter().any(|role| line.starts_with(role))), "{found}");
    }
}
