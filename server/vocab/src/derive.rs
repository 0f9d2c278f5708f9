//! Terms that follow by rule from a vocabulary's own.

use crate::Category;
use crate::lexicon::{Frequency, Role};
use crate::terms::rank;
use crate::words::{self, Joint, Word};

/// What MeSH adds to a name to tell it from others.
const PADDING: [&str; 5] = [" compound", " drug combination", " protocol", " regimen", " (drug)"];
const NEAR_LETTERS: std::ops::RangeInclusive<usize> = 8..=24;

pub(crate) fn derived_terms(term: &str, words: &[Word], category: Option<Category>) -> Vec<(String, u8)> {
    let mut derived = Vec::new();
    let text = |word: &Word| &term[word.start as usize..word.end as usize];
    if let ([name, salt], Some(Category::Chemical) | None) = (words, category)
        && salt.form.role == Role::Salt
        && name.form.letters > 7
        && !text(name).ends_with("yl")
    {
        derived.push((text(name).to_owned(), rank::SHORTENED));
    }
    derived
        .extend(PADDING.iter().find_map(|end| term.strip_suffix(end)).map(|name| (name.to_owned(), rank::SHORTENED)));
    if let ([genus, species], Some(Category::Organism)) = (words, category)
        && (genus.form.capitals, species.form.capitals) == (1, 0)
        && [genus, species].iter().all(|word| word.form.frequency == Frequency::Rare && word.form.letters > 3)
        && !text(species).contains("virus")
    {
        derived.extend(term.chars().next().map(|initial| (format!("{initial}. {}", text(species)), rank::DERIVED)));
    }
    // "co-trimoxazole" is also written as one word.
    let joins = |pair: &[Word]| pair[1].joint == Joint::Hyphen && pair.iter().all(|word| word.form.letters > 1);
    if words.len() <= 4
        && let Some(pair) = words.windows(2).find(|pair| joins(pair))
    {
        derived.push(([&term[..pair[0].end as usize], &term[pair[1].start as usize..]].concat(), rank::DERIVED));
    }
    derived
}

/// Two long words share one of these keys if they differ by one slip, beyond their first three letters.
pub(crate) fn near_keys(word: &str) -> impl Iterator<Item = u64> {
    let word =
        if word.is_ascii() && NEAR_LETTERS.contains(&word.len()) { word.to_ascii_lowercase() } else { String::new() };
    // An ending is no slip: "morphine" is not "morphing".
    (3..word.len().saturating_sub(2)).chain(Some(word.len()).filter(|&all| all > 0)).map(move |left_out| {
        let after = word.get(left_out + 1..).unwrap_or_default();
        words::extend(0x6e65_6172, words::hash([&word[..left_out], after].concat().as_bytes()))
    })
}
