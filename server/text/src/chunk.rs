//! Noun, verb and prepositional phrases, found from the tags. Noun and verb phrases are flat and do not overlap.

use std::ops::Range;

use crate::Paragraph;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChunkKind {
    Noun,
    /// A verb with its auxiliaries, the adverbs among them and its particle, but without its object.
    Verb,
    /// A preposition and the noun phrase after it.
    Prepositional,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk {
    pub kind: ChunkKind,
    pub tokens: Range<usize>,
    /// The token of the last noun, the main verb or the preposition.
    pub head: usize,
}

/// They are tagged as prepositions, but open a clause.
const SUBORDINATORS: [&str; 9] =
    ["that", "whether", "if", "because", "although", "though", "while", "whereas", "unless"];

/// In the order of their first tokens.
pub fn chunks(paragraph: &Paragraph) -> Vec<Chunk> {
    let tags: Vec<_> = (0..paragraph.tokens().len()).map(|token| paragraph.tag(token).name()).collect();
    let mut chunks = Vec::new();
    for sentence in paragraph.sentences() {
        let mut at = sentence.tokens.start;
        while at < sentence.tokens.end {
            let rest = &tags[at..sentence.tokens.end];
            let chunk = |kind, length, head| Chunk { kind, tokens: at..at + length, head: at + head };
            let opens_clause = || SUBORDINATORS.iter().any(|word| word.eq_ignore_ascii_case(&paragraph.string(at)));
            let found = if matches!(rest[0], "IN" | "TO")
                && let Some(length) = noun_phrase(&rest[1..])
            {
                chunks.extend((!opens_clause()).then(|| chunk(ChunkKind::Prepositional, 1 + length, 0)));
                None
            } else if let Some(head) = main_verb(rest) {
                Some(chunk(ChunkKind::Verb, head + 1 + usize::from(rest.get(head + 1) == Some(&"RP")), head))
            } else {
                noun_phrase(rest).map(|length| chunk(ChunkKind::Noun, length, length - 1))
            };
            at = found.as_ref().map_or(at + 1, |chunk| chunk.tokens.end);
            chunks.extend(found);
        }
    }
    chunks
}

/// No phrase is longer, which keeps a run of adjectives without a noun from taking quadratic time.
const MAX_TOKENS: usize = 30;

/// The length of the noun phrase that these tags begin with.
fn noun_phrase(tags: &[&str]) -> Option<usize> {
    let mut length = None;
    for (at, &tag) in tags.iter().enumerate().take(MAX_TOKENS) {
        let follows_noun = length == Some(at);
        match tag {
            "PRP" | "EX" if at == 0 => return Some(1),
            "NN" | "NNS" | "NNP" | "NNPS" | "FW" | "CD" => length = Some(at + 1),
            "DT" | "PDT" | "PRP$" | "WP$" | "$" if length.is_none() => {}
            "JJ" | "JJR" | "JJS" | "AFX" if !follows_noun || tags[at - 1] == "CD" => {}
            "POS" | "HYPH" if at > 0 => {}
            // "the treated rats", but not "rats treated".
            "VBN" | "VBG" | "RB" | "RBR" | "RBS" if at > 0 && !follows_noun => {}
            _ => break,
        }
    }
    length
}

/// The place of the last verb in the verb phrase that these tags begin with.
fn main_verb(tags: &[&str]) -> Option<usize> {
    let is_verb = |tag: &&str| tag.starts_with("VB");
    let is_finite = |tag: &str| matches!(tag, "VBD" | "VBP" | "VBZ" | "MD");
    let goes_on = |tag: &&&str| !is_finite(tag) && (is_verb(tag) || matches!(**tag, "RB" | "TO"));
    let first = tags.first().filter(|first| is_verb(first) || matches!(**first, "MD" | "TO"));
    let length = first.map(|_| 1 + tags[1..].iter().take(MAX_TOKENS).take_while(goes_on).count())?;
    tags[..length].iter().rposition(is_verb)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_and_their_heads() {
        let paragraph =
            Paragraph::new("The treated rats did not gain weight after two long weeks. We think that they died.");
        let show = |chunk: &Chunk| {
            let words: Vec<_> = chunk.tokens.clone().map(|token| paragraph.string(token)).collect();
            format!("{:?} {} <{}>", chunk.kind, words.join(" "), paragraph.string(chunk.head))
        };
        let expected = [
            "Noun The treated rats <rats>",
            "Verb did not gain <gain>",
            "Noun weight <weight>",
            "Prepositional after two long weeks <after>",
            "Noun two long weeks <weeks>",
            "Noun We <We>",
            "Verb think <think>",
            "Noun they <they>",
            "Verb died <died>",
        ];
        assert_eq!(chunks(&paragraph).iter().map(show).collect::<Vec<_>>(), expected);
    }
}
