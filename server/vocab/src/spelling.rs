//! Folds the ways of writing a word into one. Terms and texts are folded alike, so a stem need not be a word.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];
const ROMAN: [&str; 9] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
const PLURALS: [(&str, &str); 9] = [
    ("ies", "y"),
    ("sses", "ss"),
    ("oses", "osis"),
    ("yses", "ysis"),
    ("stases", "stasis"),
    ("iases", "iasis"),
    ("uses", "us"),
    ("omata", "oma"),
    ("ae", "a"),
];
/// Endings of stems, and what is left of each. The first that fits applies.
const ADJECTIVES: [(&str, &str); 17] = [
    ("icity", ""),
    ("oidism", "oid"),
    ("ism", ""),
    ("itis", "it"),
    ("itic", "it"),
    ("matous", "ma"),
    ("matic", "ma"),
    ("ptic", "ps"),
    ("plastic", "plas"),
    ("tic", "s"),
    ("sis", "s"),
    ("sion", "s"),
    ("siv", "s"),
    ("ical", ""),
    ("ic", ""),
    ("ia", ""),
    ("y", ""),
];
const BRITISH: [(&str, &str); 6] =
    [("ae", "e"), ("oe", "e"), ("our", "or"), ("ph", "f"), ("isation", "ization"), ("leuc", "leuk")];

/// Lower case, with no accents, and with Greek letters spelled out.
pub(crate) fn plain(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let mut plain = String::new();
    for character in word.nfkd().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)).flat_map(char::to_lowercase)
    {
        match character {
            'α'..='ω' => plain.push_str(GREEK[character as usize - 'α' as usize]),
            _ => plain.push(character),
        }
    }
    plain
}

/// What a plain word shares with its plural and its British spelling.
pub(crate) fn stem(plain: &str) -> String {
    if let Some(number) = ROMAN.iter().position(|&numeral| numeral == plain) {
        return (number + 1).to_string();
    }
    let mut stem = singular(plain);
    if stem.len() > 4 {
        for (british, american) in BRITISH {
            if stem.contains(british) {
                stem = stem.replace(british, american);
            }
        }
        if stem.ends_with("tre") || stem.ends_with("bre") {
            stem.replace_range(stem.len() - 2.., "er");
        } else if stem.len() > 5 && stem.ends_with('e') {
            // Joins "thyroxin" to "thyroxine", and "reflex" to "reflexes".
            stem.pop();
        }
    }
    stem
}

/// What a stem shares with its adjective: "necrosis" with "necrotic".
pub(crate) fn root(stem: &str) -> String {
    let rewritten = ADJECTIVES.iter().find_map(|&(ending, root)| Some(format!("{}{root}", stem.strip_suffix(ending)?)));
    rewritten.filter(|root| stem.len() > 5 && root.len() > 3).unwrap_or_else(|| stem.to_owned())
}

fn singular(word: &str) -> String {
    if word.len() > 5
        && let Some((root, ending)) = PLURALS.iter().find_map(|&(plural, one)| Some((word.strip_suffix(plural)?, one)))
    {
        return format!("{root}{ending}");
    }
    let keeps_its_s = word.len() < 4 || ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending));
    word.strip_suffix('s').filter(|_| !keeps_its_s).unwrap_or(word).to_owned()
}
