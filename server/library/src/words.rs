//! Words as the library compares them: letters and digits, in lower case, without accents.

use postil_text::{Gap, RunKind, Runs, scan};
use std::iter::Peekable;
use unicode_normalization::UnicodeNormalization;

/// PubMed finds "β" under "beta".
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

pub(crate) struct Words<'a> {
    text: &'a str,
    runs: Peekable<Runs<'a>>,
}

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, runs: scan(text).peekable() }
    }

    /// Appends the next word, if there is one.
    #[inline]
    pub(crate) fn append_next(&mut self, word: &mut String) -> bool {
        let in_word = |kind| matches!(kind, RunKind::Letters | RunKind::Digits);
        let mut next = self.runs.find(|run| in_word(run.kind));
        let found = next.is_some();
        while let Some(run) = next {
            fold(&self.text[run.span.range()], word);
            next = self.runs.next_if(|run| run.gap == Gap::None && in_word(run.kind));
        }
        found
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

#[inline]
fn fold(run: &str, word: &mut String) {
    if run.is_ascii() {
        let start = word.len();
        word.push_str(run);
        return word[start..].make_ascii_lowercase();
    }
    for letter in run.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase) {
        match letter {
            'α'..='ω' => word.push_str(GREEK[letter as usize - 'α' as usize]),
            'ø' => word.push('o'),
            'ł' => word.push('l'),
            'ß' => word.push_str("ss"),
            _ => word.push(letter),
        }
    }
}
