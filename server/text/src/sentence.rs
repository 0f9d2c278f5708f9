//! Cuts a paragraph's tokens into sentences.

use std::ops::Range;

use crate::filler::OPAQUE;
use crate::token::{ShortForm, short_form};
use crate::{Span, Token, TokenKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    pub span: Span,
    pub tokens: Range<usize>,
}

/// Words that start a sentence far more often than they follow an initial.
const OPENERS: &str = "A After All Although An As At Both But For He Here However I If In It Its No On Our Patients \
    She The There These They This Those Thus To We When";

pub(crate) fn split(text: &str, tokens: &[Token]) -> Vec<Sentence> {
    let words = Words { text, tokens };
    let mut sentences = Vec::new();
    let (mut first, mut at) = (0, 0);
    while at < tokens.len() {
        let stop = at;
        at += 1;
        if matches!(text.as_bytes()[tokens[stop].span.end - 1], b'.' | b'!' | b'?') {
            while at < tokens.len() && words.touches_previous(at) && words.is_closer(at) {
                at += 1;
            }
        } else if at < tokens.len() {
            continue;
        }
        if at == tokens.len() || words.ends_sentence(first, stop, at) {
            sentences.push(Sentence {
                span: Span::new(tokens[first].span.start, tokens[at - 1].span.end),
                tokens: first..at,
            });
            first = at;
        }
    }
    sentences
}

struct Words<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl Words<'_> {
    fn get(&self, index: usize) -> &str {
        &self.text[self.tokens[index].span]
    }

    fn gap_before(&self, index: usize) -> &str {
        &self.text[self.tokens[index - 1].span.end..self.tokens[index].span.start]
    }

    fn touches_previous(&self, index: usize) -> bool {
        !self.gap_before(index).contains(char::is_whitespace)
    }

    fn is_closer(&self, index: usize) -> bool {
        self.get(index).starts_with([')', ']', '"', '\'', '”', '’', '!', '?'])
    }

    /// Whether the sentence that began at `first` ends with the mark in `stop`, before the token `next`.
    fn ends_sentence(&self, first: usize, stop: usize, next: usize) -> bool {
        let following = self.get(next);
        if self.touches_previous(next) || following.starts_with([',', ';', ':', ')']) {
            return false;
        }
        let is_capital = following.starts_with(char::is_uppercase);
        let is_opener = || OPENERS.split(' ').any(|opener| opener == following);
        if self.tokens[stop].kind == TokenKind::Word {
            let word = self.get(stop).trim_end_matches('.');
            return match short_form(word) {
                Some(ShortForm::Leading | ShortForm::Numbering) => false,
                None if word.starts_with(char::is_uppercase) => is_opener(),
                _ => is_capital,
            };
        }
        // `mRNA` and `p53` start sentences, and so may masked maths or a macro.
        let is_lower_case =
            following.chars().all(char::is_lowercase) && !self.gap_before(next).contains(char::from(OPAQUE));
        if stop == first || self.get(stop) != "." {
            return stop > first && !is_lower_case;
        }
        let before = self.get(stop - 1);
        if stop == first + 1 && self.tokens[first].kind == TokenKind::Number {
            // The number of a list item.
            false
        } else if before.len() == 1 && self.tokens[stop - 1].kind == TokenKind::Word {
            // `vitamin D.` and `N/V.` may end a sentence; `E. coli`, `by J. Smith` and `p. 2` do not.
            let is_qualified = stop > first + 1 && {
                let name = self.get(stop - 2);
                self.tokens[stop - 2].kind == TokenKind::Number
                    || name.len() > 3 && name.starts_with(char::is_lowercase)
            };
            let is_header = next + 1 < self.tokens.len() && self.get(next + 1) == ":";
            let is_joined =
                stop > first + 1 && self.touches_previous(stop - 1) && matches!(self.get(stop - 2), "/" | "°");
            is_capital
                && (is_opener()
                    || is_header
                    || is_joined
                    || is_qualified && !matches!(self.get(stop - 2), "with" | "from"))
        } else {
            // Before lower case, a short word is likely an unknown short form, unless the writer uses no capitals.
            !is_lower_case || before.len() > 5 || self.get(first).starts_with(char::is_lowercase)
        }
    }
}
