//! Whether a mention is denied, whose it is, and when: the ConText algorithm of Harkema et al. (2009).

use std::ops::Range;
use std::sync::LazyLock;

use postil_text::Span;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::corrections::items;
use crate::words::{self, Joint, Word, words};

const ANSWERS: [&str; 6] = ["no", "none", "neg", "negative", "denied", "free"];
const MAX_TRIGGER_WORDS: usize = 4;
/// How many words a trigger reaches forward, which is enough for a list, and back.
const REACH: (usize, usize) = (30, 4);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Negation {
    #[default]
    Affirmed,
    Possible,
    Negated,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Experiencer {
    #[default]
    Patient,
    Other,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Temporality {
    #[default]
    Recent,
    Historical,
    Hypothetical,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Context {
    pub negation: Negation,
    pub experiencer: Experiencer,
    pub temporality: Temporality,
}

impl Context {
    /// A section's header decides whose and when, where the sentence does not.
    pub fn under(self, section: Self) -> Self {
        let usual = Self::default();
        Self {
            negation: self.negation,
            experiencer: if self.experiencer == usual.experiencer { section.experiencer } else { self.experiencer },
            temporality: if self.temporality == usual.temporality { section.temporality } else { self.temporality },
        }
    }

    /// The names and values that rules test: `("Negation", "Negated")`.
    pub fn features(self) -> [(&'static str, String); 3] {
        [
            ("Negation", format!("{:?}", self.negation)),
            ("Experiencer", format!("{:?}", self.experiencer)),
            ("Temporality", format!("{:?}", self.temporality)),
        ]
    }
}

/// A trigger's words, and the heading of its line in the list.
type Trigger = (Range<usize>, &'static str);

fn key(words: &[Word]) -> u64 {
    words.iter().fold(words::key(words), |key, word| words::extend(key, word.form.spelling.into()))
}

/// Leftmost and longest.
fn triggers(sentence: &[Word]) -> Vec<Trigger> {
    static KINDS: LazyLock<FxHashMap<u64, &str>> = LazyLock::new(|| {
        let lines = include_str!("../../../assets/concepts/context.txt").lines().filter(|line| !line.starts_with('#'));
        let lists = lines.filter_map(|line| line.split_once(": "));
        lists.flat_map(|(kind, list)| items(list).map(move |phrase| (key(&words(phrase)), kind))).collect()
    });
    let (mut found, mut at) = (Vec::new(), 0);
    while at < sentence.len() {
        let mut ends = (at + 1..=sentence.len().min(at + MAX_TRIGGER_WORDS)).rev();
        // "NO" among small letters is a gas.
        let is_acronym = sentence[at].form.capitals == 2 && sentence.iter().any(|w| w.form.capitals < w.form.letters);
        let trigger =
            ends.find_map(|end| Some((at..end, *KINDS.get(&key(&sentence[at..end]))?))).filter(|_| !is_acronym);
        at = trigger.as_ref().map_or(at + 1, |(words, _)| words.end);
        found.extend(trigger);
    }
    found
}

/// The context of a mention, from its sentence's masked text and its span in that.
pub fn context(sentence: &str, mention: Span) -> Context {
    let mut words = words(sentence);
    // A semicolon ends a clause, and with it every trigger's reach.
    let semicolons = || sentence.match_indices(';').map(|(at, _)| at);
    let clause = semicolons().rfind(|&at| at < mention.start).unwrap_or(0)
        ..semicolons().find(|&at| at >= mention.end).unwrap_or(usize::MAX);
    words.retain(|word| clause.contains(&(word.start as usize)));
    let first = words.partition_point(|word| word.end as usize <= mention.start);
    let after = words.partition_point(|word| (word.start as usize) < mention.end).max(first);

    let before = triggers(&words[first.saturating_sub(REACH.0)..first]);
    let behind = triggers(&words[after..words.len().min(after + REACH.1 + MAX_TRIGGER_WORDS)]);
    let mut context = Context::default();
    // An answer stands right beside its mention and ends its phrase: "HIV negative", "Fever: no", "pain-free".
    let text = |word: &Word| &sentence[word.start as usize..word.end as usize];
    let is_answer = words
        .get(after)
        .is_some_and(|word| ANSWERS.iter().any(|answer| text(word).eq_ignore_ascii_case(answer)))
        && (words[after].joint == Joint::Hyphen || words.get(after + 1).is_none_or(|next| next.joint > Joint::Space));
    if is_answer || first > 0 && text(&words[first - 1]).eq_ignore_ascii_case("non") {
        context.negation = Negation::Negated;
    }
    apply(&mut context, behind.iter().filter(|(words, _)| words.start < REACH.1), " <");
    apply(&mut context, before.iter().rev(), " >");
    context
}

/// Goes outwards from the mention. The nearest trigger of each kind decides.
fn apply<'a>(context: &mut Context, triggers: impl Iterator<Item = &'a Trigger>, direction: &str) {
    let (mut negation_open, mut others_open) = (true, true);
    for (_, kind) in triggers {
        let is_affirmed = context.negation == Negation::Affirmed;
        let is_recent = context.temporality == Temporality::Recent;
        match kind.strip_suffix(direction).unwrap_or(kind) {
            "stop" => return,
            "stop negation" => negation_open = false,
            "stop others" => others_open = false,
            "negated" if negation_open && is_affirmed => context.negation = Negation::Negated,
            "possible" if negation_open && is_affirmed => context.negation = Negation::Possible,
            "other" if others_open => context.experiencer = Experiencer::Other,
            "historical" if others_open && is_recent => context.temporality = Temporality::Historical,
            "hypothetical" if is_recent => context.temporality = Temporality::Hypothetical,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_invented_notes() {
        let sentences = [
            "She denies fever, cough or [chest pain].",
            "No fever, but has [chest pain].",
            "No fever; [cough] persists.",
            "[Pneumonia] was ruled out.",
            "[Pneumonia] cannot be ruled out.",
            "No change in her [asthma].",
            "Her mother had [asthma].",
            "Her mother reports that she has [asthma].",
            "No family history of [stroke].",
            "History of [stroke], presents with headache.",
            "History of stroke, presents with [headache].",
            "A three day history of [cough].",
            "Return if she has a [fever].",
            "[Hepatitis B] negative.",
            "[Fever]: no.",
            "[Fever], no cough.",
            "A [pain]-free, non-diabetic man.",
            "A non-[diabetic] man.",
            "Brought in by daughter for [syncope].",
            "NO causes [vasodilation].",
        ];
        let read = sentences.map(|marked| {
            let span = Span::new(marked.find('[').unwrap(), marked.find(']').unwrap() - 1);
            let values = context(&marked.replace(['[', ']'], ""), span).features().map(|(_, value)| value);
            format!("{marked:48}{}", values.join(" "))
        });
        insta::assert_snapshot!(read.join("\n"));
    }
}
