//! The lemma of a word seen alone, as marea sees it. Its ending stands in for a tagger. `None` leaves a word as it is.

use postil_text::Tag;
use postil_text::wordnet::WordClass::{self, Adjective, Noun, Verb};
use postil_text::wordnet::{base_forms, is_headword, lemma};

/// They look inflected, and WordNet knows a shorter word.
const UNINFLECTED: [&str; 19] = [
    "species",
    "series",
    "caries",
    "news",
    "lens",
    "bias",
    "gas",
    "pancreas",
    "atlas",
    "whereas",
    "always",
    "besides",
    "evening",
    "sometimes",
    "odds",
    "mumps",
    "genetics",
    "kinetics",
    "physics",
];

/// Common participles that NLTK's tagger takes for something else when they stand alone.
const NOT_VERBS_TO_NLTK: [&str; 6] = ["binding", "induced", "related", "isolated", "developed", "described"];

fn is_participle(word: &str) -> bool {
    word.ends_with("ed") || word.ends_with("ing")
}

/// As NLTK's lemmatiser: the shortest headword that the endings lead to, however many come off. So `assess` is `ass`.
pub(super) fn shortest(word: &str) -> Option<String> {
    let in_class = |&class: &WordClass| {
        let own = is_headword(word, class).then(|| word.to_owned());
        let forms = own.into_iter().chain(base_forms(word, class).into_iter().filter(|form| is_headword(form, class)));
        let twice = || base_forms(word.strip_suffix('s').filter(|rest| rest.len() > 3)?, class).into_iter().next();
        forms.min_by_key(String::len).or_else(twice)
    };
    let classes: &[_] = match word {
        _ if NOT_VERBS_TO_NLTK.contains(&word) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) => &[],
        _ if is_participle(word) => &[Verb],
        _ if word.ends_with('s') => &[Noun],
        _ => &[Noun, Verb, Adjective],
    };
    let may_change = word.ends_with("ss") || classes.iter().any(|&class| !base_forms(word, class).is_empty());
    classes.iter().filter(|_| may_change).find_map(in_class)
}

/// Takes off one inflection, also from the words of biology that WordNet lacks.
pub(super) fn careful(word: &str) -> Option<String> {
    if word.contains(|letter: char| !letter.is_lowercase()) {
        // `SNPs`, but not `Kras`.
        return word.strip_suffix('s').filter(|rest| rest.ends_with(char::is_uppercase)).map(str::to_owned);
    }
    if UNINFLECTED.contains(&word) {
        return None;
    }
    let listed = |classes: &[WordClass]| classes.iter().find_map(|&class| base_forms(word, class).into_iter().next());
    let is_in = |classes: &[WordClass]| classes.iter().any(|&class| is_headword(word, class));
    let guess = |tag: &str| Tag::named(tag).filter(|_| !is_in(&WordClass::ALL)).map(|tag| lemma(word, tag));
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    if is_participle(word) {
        // `genotyped` is from a noun.
        let with_e = |stem: String| Some(format!("{stem}e")).filter(|noun| is_headword(noun, Noun)).unwrap_or(stem);
        listed(&[Verb]).or_else(|| guess("VBN").map(with_e))
    } else if !word.ends_with('s') {
        listed(&[Noun, Verb]).filter(|_| !is_in(&[Noun, Verb]))
    } else if word.len() > 3 && !ends_in(&["ss", "us", "is"]) {
        listed(&[Noun, Verb]).or_else(|| guess("NNS").filter(|_| !ends_in(&["ans", "ics"])))
    } else {
        None
    }
}
