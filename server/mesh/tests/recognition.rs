//! What the built-in vocabulary finds in invented texts.

use insta::assert_snapshot;
use postil_mesh::{builtin, in_force};
use postil_vocab::{Store, Vocabulary, outermost};

fn found(vocabulary: &Vocabulary, text: &str) -> String {
    let mentions = vocabulary.find(text).into_iter().map(|mention| {
        let concept = vocabulary.concept(mention.concept);
        format!("    {} = {} ({})\n", postil_text::visible(&text[mention.span]), concept.name(), concept.category())
    });
    mentions.collect()
}

fn report(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("{text}\n{}", found(&builtin(), text))).collect()
}

#[test]
fn variants_of_terms() {
    assert_snapshot!(report(&[
        "Dietary fish oil lowers blood viscosity and platelet aggregation in Raynaud's phenomenon.",
        "Patients with breast and lung cancer, carcinoma of the lung, or hepatitis B and C were enrolled.",
        "Hypertensive, anaemic rats had oedema and haemorrhages after β-carotene or morphine sulphate.",
        "Misspelt: cyclophosphomide caused thrombocytopaenia and retinal toxicity.",
        "Mutations of BRCA1, TP53 and the KIT gene, and rs4680, were sought in mice and E. coli.",
        "Dopamine receptors bind haloperidol.",
        "The role of these methods in the treatment of patients over time.",
    ]));
}

#[test]
fn acronyms_and_abbreviations() {
    assert_snapshot!(report(&[
        "Hearing aids do not cause AIDS.",
        "Heart failure (HF) is common. HF-related deaths rose.",
        "Acute lymphoblastic leukemia (ALL) was cured in all children with ALL.",
        "We used the automated image detection system (AIDS). AIDS was fast.",
    ]));
}

#[test]
fn shorthand_and_short_names() {
    assert_snapshot!(report(&[
        "PMH: CAD, HTN, T2DM. CC: cough. BP 90/50, MAP 65.",
        "Hospitalised patients with Covid-19 had S. aureus, H. pylori or P. falciparum.",
        "Women with breast and ovarian cancer were enrolled.",
        "Fish oil reduces blood viscosity.",
    ]));
}

#[test]
fn everyday_words_stay_dark() {
    let notes = [
        "I will lead the family meeting, all is well, time for a cold drink, love, mother",
        "Give my gold ring to Rose, and feed the dog. My heart is with you. It was a shock, but I am at peace.",
        "Wait a second: am I the one who left the thing I need in Austin? OH NO.",
        "ALL IS SET FOR THE CAT SHOW. Bring water, salt, sugar and an iron.",
    ];
    for note in notes {
        assert_eq!(found(&builtin(), note), "", "{note}");
    }
}

#[test]
fn mentions_cross_markup_and_lines_but_not_code() {
    let heart_failure = |text| found(&builtin(), text).contains("Heart Failure");
    assert!(heart_failure("\x1f\x1fheart\x1f\x1f\r\nfail\x1fure"));
    assert!(!heart_failure("heart \x1a\x1a failure") && !heart_failure("heart. Failure"));
}

#[test]
fn a_project_corrects_terms() {
    let folder = tempfile::tempdir().unwrap();
    let (data, root) = (folder.path().join("data"), Some(folder.path()));
    let (store, vocabulary) = (Store::new(&data, root), builtin());
    let concept = |name| vocabulary.lookup(name).unwrap();
    let text = "Bad head day = aspirin; heart failure (HF).";
    store.add_synonym("bad head\nday", concept("migraine")).unwrap();
    store.reject("aspirin", concept("aspirin")).unwrap();
    store.reject("HF", concept("heart failure")).unwrap();
    let corrected = in_force(&data, root).unwrap();
    assert_ne!(corrected.fingerprint(), vocabulary.fingerprint());
    assert_eq!(
        found(&corrected, text),
        "    Bad head day = Migraine Disorders (disease)\n    heart failure = Heart Failure (disease)\n"
    );
    store.add_synonym("aspirin", concept("aspirin")).unwrap();
    assert!(found(&in_force(&data, root).unwrap(), text).contains("Aspirin"));
}

#[test]
fn any_text_gives_ordered_mentions_on_character_boundaries() {
    let pieces = [
        "heart", "failure", "HF", "(", ")", " (", " ", " ", " and ", " of the ", "-", "'s", ", ", "β", "😀",
        "e\u{301}", "\x1f", "\x1a", "\n", "rs", "12", "renal", "cancer", "dopamine", "receptor", "sodium", "s", "B",
        "İ",
    ];
    let (vocabulary, mut state, mut total) = (builtin(), 1u64, 0);
    for _ in 0..5000 {
        let mut piece = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let text: String = (0..30).map(&mut piece).collect();
        let mentions = vocabulary.find(&text);
        assert!(mentions.iter().all(|m| text.get(m.span.range()).is_some_and(|own| !own.is_empty())), "{text:?}");
        assert!(mentions.is_sorted_by_key(|mention| mention.span.start), "{text:?}");
        total += outermost(&mentions).count();
    }
    assert!(total > 500);
}
