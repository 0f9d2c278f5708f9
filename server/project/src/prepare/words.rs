//! Cuts the text between concepts into words, drops the stop words and most numbers, and takes the rest to their lemmas.

use std::array::from_fn;
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use postil_text::{Gap, Run, RunKind, Runs, Span, scan, visible};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::{Preset, lemma};

/// The numbers that marea keeps: small counts, and the pieces of confidence and significance levels.
const NUMBERS: [&str; 17] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "95", "99", "100", "01", "05", "001"];
const MAX_REMEMBERED: usize = 1 << 19;
const INLINE: usize = 23;

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../../../../assets/prepare/stop-words.txt").lines();
    lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
});

thread_local! {
    /// What a word adds to a line, and its length, by a 64-bit hash of its spelling and the preset. With no pointer to
    /// follow, a rare word costs one miss of the processor's cache, not three.
    static REMEMBERED: RefCell<FxHashMap<u64, ([u8; INLINE], u8)>> = RefCell::default();
}

/// Adds each token, and a space after it.
pub(super) fn clean(text: &str, part: Range<usize>, preset: Preset, line: &mut Vec<u8>) {
    REMEMBERED.with_borrow_mut(|remembered| {
        if remembered.len() > MAX_REMEMBERED {
            remembered.clear();
        }
        for_each_word(text, part, preset, |word, hash| {
            let (key, start) = (hash ^ preset as u64, line.len());
            if let Some((bytes, length)) = remembered.get(&key) {
                line.extend_from_slice(bytes);
                return line.truncate(start + usize::from(*length));
            }
            line.extend(token(&visible(word), preset).map(|token| token + " ").unwrap_or_default().as_bytes());
            let added = &line[start..];
            if added.len() <= INLINE {
                remembered.insert(key, (from_fn(|at| added.get(at).copied().unwrap_or(0)), added.len() as u8));
            }
        });
    });
}

/// Gives each word with a hash. Most are a few plain letters before a space, which need no scanner.
fn for_each_word(
    text: &str,
    Range { start: mut at, end }: Range<usize>,
    preset: Preset,
    mut take: impl FnMut(&str, u64),
) {
    while at < end {
        if let Some(&ahead) = text.as_bytes()[at..].first_chunk()
            && let length = leading_letters(ahead)
            && let [b' ', ..] | [b'.' | b',' | b')', b' ', ..] = ahead[length..]
            && at + length <= end
        {
            let letters = u128::from_le_bytes(ahead) & ((1 << (8 * length)) - 1);
            take(&text[at..at + length], FxBuildHasher.hash_one(letters.to_le_bytes()));
            at += length + 1;
        } else {
            let piece = &text[at..at + text[at..end].bytes().take_while(|&byte| byte != b' ').count()];
            scan_words(piece, preset, |word| take(word, FxBuildHasher.hash_one(word)));
            at += piece.len() + 1;
        }
    }
}

/// Tests all sixteen bytes at once, each in its top bit: a loop would mispredict its end in every word.
#[inline]
fn leading_letters(bytes: [u8; 16]) -> usize {
    let each = |byte: u8| u128::from_le_bytes([byte; 16]);
    let bytes = u128::from_le_bytes(bytes);
    let lower = bytes & each(0x7f) | each(0x20);
    let letters = (lower + each(0x80 - b'a')) & !(lower + each(0x7f - b'z')) & !bytes;
    (!letters & each(0x80)).trailing_zeros() as usize / 8
}

fn is_alphanumeric(run: &Run) -> bool {
    matches!(run.kind, RunKind::Letters | RunKind::Digits)
}

fn scan_words(text: &str, preset: Preset, mut take: impl FnMut(&str)) {
    let (mut runs, mut word) = (scan(text), None::<Span>);
    while let Some(run) = runs.next() {
        let joins = |word: Span| preset == Preset::Postil && binds(text, word, run, runs.clone());
        match word {
            Some(so_far) if run.gap == Gap::None && (is_alphanumeric(&run) || joins(so_far)) => {
                word = Some(Span::new(so_far.start, run.span.end));
            }
            _ => {
                word.into_iter().for_each(|word| take(&text[word]));
                word = is_alphanumeric(&run).then_some(run.span);
            }
        }
    }
    word.into_iter().for_each(|word| take(&text[word]));
}

/// Whether a mark lies inside a name such as `IL-12` or `5-HT`, or inside a number such as `0.05`.
fn binds(text: &str, word: Span, mark: Run, mut after: Runs) -> bool {
    let is_number = text[word].starts_with(char::is_numeric);
    let mut is_followed_by =
        |wanted: fn(&str) -> bool| after.next().is_some_and(|next| next.gap == Gap::None && wanted(&text[next.span]));
    match &text[mark.span] {
        "-" | "‐" | "‑" if is_number => {
            is_followed_by(|next| next.len() > 1 && next.chars().all(char::is_uppercase))
        }
        "-" | "‐" | "‑" => is_followed_by(|next| next.starts_with(char::is_numeric)),
        "." | "," | "·" if is_number => is_followed_by(|next| next.starts_with(char::is_numeric)),
        _ => false,
    }
}

fn token(word: &str, preset: Preset) -> Option<String> {
    let mut letters = word.nfc();
    let first = letters.next()?;
    if first.is_numeric() && !NUMBERS.contains(&word) {
        // `5FU` and `16S` are names, and `10mg` is not.
        let is_name =
            word.trim_start_matches(|c: char| c.is_numeric() || "-‐‑".contains(c)).starts_with(char::is_uppercase);
        if preset == Preset::Paper || !is_name {
            return None;
        }
    }
    // Only the first letter is lowered, so that `All` is a stop word and `ALL` is not.
    let mut word = String::with_capacity(word.len());
    word.extend(first.to_lowercase().chain(letters.filter(|letter| letter.is_alphanumeric())));
    if STOP_WORDS.contains(word.as_str()) || word.len() == 1 && first.is_alphabetic() {
        return None;
    }
    let base = match preset {
        Preset::Postil => lemma::careful(&word),
        Preset::Paper => lemma::shortest(&word),
    };
    Some(base.unwrap_or(word).to_lowercase())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_quick_path_finds_the_scanners_words(text in "([azAZ]{0,17}[ .,)@`{é1\\[\n\u{1f}-]{1,2}){0,30}", cut in 0..200usize) {
            let end = text.floor_char_boundary(cut);
            for preset in [Preset::Postil, Preset::Paper] {
                let (mut quick, mut scanned) = (Vec::new(), Vec::new());
                for_each_word(&text, 0..end, preset, |word, _| quick.push(word.to_owned()));
                scan_words(&text[..end], preset, |word| scanned.push(word.to_owned()));
                quick.retain(|word| !word.is_empty());
                prop_assert_eq!(quick, scanned);
            }
        }
    }
}
