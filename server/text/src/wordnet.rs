//! Lemmas, from WordNet's headwords and its lists of irregular forms.

use std::io::read_to_string;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use rustc_hash::FxHashMap;

use crate::Tag;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordClass {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl WordClass {
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    /// WordNet's letter for the class.
    pub fn letter(self) -> char {
        ['n', 'v', 'a', 'r'][self as usize]
    }

    /// Regular endings, each with what replaces it, the likeliest first.
    #[rustfmt::skip]
    fn endings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Noun => &[("ies", "y"), ("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
                ("shes", "sh"), ("men", "man")],
            Self::Verb => &[("ies", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
            Self::Adjective => &[("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
            Self::Adverb => &[],
        }
    }
}

/// A line is `word classes`, or `form class lemma...` for an irregular form.
static LINES: LazyLock<String> = LazyLock::new(|| {
    let compressed: &[u8] = include_bytes!("../../../assets/wordnet/words.txt.gz");
    read_to_string(GzDecoder::new(compressed)).expect("the built-in word list is whole")
});

#[derive(Default)]
struct Tables {
    classes: FxHashMap<&'static str, &'static str>,
    irregular: FxHashMap<&'static str, Vec<(&'static str, &'static str)>>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables::default();
    tables.classes.reserve(90_000);
    for (word, rest) in LINES.lines().filter_map(|line| line.split_once(' ')) {
        match rest.split_once(' ') {
            Some(class_and_lemmas) => tables.irregular.entry(word).or_default().push(class_and_lemmas),
            None => _ = tables.classes.insert(word, rest),
        }
    }
    tables
});

/// Whether a lower-case word is a headword of that class.
pub fn is_headword(word: &str, class: WordClass) -> bool {
    TABLES.classes.get(word).is_some_and(|classes| classes.contains(class.letter()))
}

/// The headwords that a lower-case word could be an inflection of, the likeliest first.
pub fn base_forms(word: &str, class: WordClass) -> Vec<String> {
    let mut listed = TABLES.irregular.get(word).into_iter().flatten();
    if let Some((_, lemmas)) = listed.find(|(letter, _)| letter.starts_with(class.letter())) {
        return lemmas.split(' ').map(str::to_owned).collect();
    }
    let stems = class.endings().iter().filter_map(|(ending, base)| Some([word.strip_suffix(ending)?, base].concat()));
    stems.filter(|stem| is_headword(stem, class)).collect()
}

/// Only a word whose tag says that it is inflected is cut back, so `assess` stays whole.
pub fn lemma(word: &str, tag: Tag) -> String {
    let word = word.to_lowercase().replace('’', "'");
    let class = match (word.as_str(), tag.name()) {
        ("n't", _) => return "not".into(),
        ("'m" | "'re", _) | ("'s", "VBZ") => return "be".into(),
        ("'ve", _) => return "have".into(),
        ("'ll" | "wo", "MD") => return "will".into(),
        ("ca", "MD") => return "can".into(),
        (_, "NNS" | "NNPS") => WordClass::Noun,
        ("am" | "are", "VBP") | (_, "VBD" | "VBG" | "VBN" | "VBZ") => WordClass::Verb,
        (_, "JJR" | "JJS") => WordClass::Adjective,
        (_, "RBR" | "RBS") => WordClass::Adverb,
        _ => return word,
    };
    // `T-cells` and `up-regulated` inflect their last part.
    let (head, last) = word.split_at(word.rfind('-').map_or(0, |hyphen| hyphen + 1));
    match base_forms(last, class).first() {
        Some(base) => [head, base].concat(),
        None if is_headword(last, class) => word,
        None => regular_base(&word, class),
    }
}

/// A guess for the many words of biology that WordNet lacks: `cytokines`, `transfected`, `ubiquitinated`.
fn regular_base(word: &str, class: WordClass) -> String {
    #[rustfmt::skip]
    let endings: &[(&str, &str)] = match class {
        WordClass::Noun => &[("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("ss", "ss"), ("s", "")],
        WordClass::Verb => &[("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ated", "ate"), ("ating", "ate"), ("ized", "ize"),
            ("izing", "ize"), ("ised", "ise"), ("ising", "ise"), ("ed", ""), ("ing", ""), ("s", "")],
        _ => &[],
    };
    let mut bases = endings.iter().filter_map(|(ending, base)| Some([word.strip_suffix(ending)?, base].concat()));
    bases.find(|base| base.len() > 1).unwrap_or_else(|| word.to_owned())
}
