//! Words as the library compares them: letters and digits, in lower case, without accents.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const SOFT_HYPHEN: char = '\u{ad}';
/// PubMed finds "β" under "beta".
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

/// The text that is left. Indexing spends much of its time here, so this walks the bytes itself.
pub(crate) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// Appends the next word, if there is one.
    #[inline]
    pub(crate) fn append_next(&mut self, word: &mut String) -> bool {
        let (start, mut characters) = (word.len(), self.0.chars());
        for character in characters.by_ref() {
            let is_in_word = match character {
                'a'..='z' | '0'..='9' => {
                    word.push(character);
                    continue;
                }
                '\0'..='\x7f' if !character.is_ascii_uppercase() => false,
                _ => fold(character, word),
            };
            if !is_in_word && word.len() > start {
                break;
            }
        }
        self.0 = characters.as_str();
        word.len() > start
    }
}

impl Iterator for Words<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut word = String::new();
        self.append_next(&mut word).then_some(word)
    }
}

/// A text's words as a search compares them.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    Words::new(text)
}

/// A text's words with nothing between them, so that spacing and punctuation make no difference.
pub(crate) fn run_together(text: &str) -> String {
    let (mut words, mut all) = (Words::new(text), String::with_capacity(text.len()));
    while words.append_next(&mut all) {}
    all
}

/// Appends a character's plain form, and returns whether it can be part of a word.
fn fold(character: char, word: &mut String) -> bool {
    if character.is_ascii() {
        word.push(character.to_ascii_lowercase());
    } else if character.is_alphanumeric() {
        for letter in character.nfkd().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()) {
            match letter {
                'α'..='ω' => word.push_str(GREEK[letter as usize - 'α' as usize]),
                'ø' => word.push('o'),
                'ł' => word.push('l'),
                'ß' => word.push_str("ss"),
                _ => word.push(letter),
            }
        }
    } else {
        return is_combining_mark(character) || character == SOFT_HYPHEN;
    }
    true
}
