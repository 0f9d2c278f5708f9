//! Overwrites markup with fillers, byte for byte.

mod latex;
mod markdown;
mod symbols;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub use symbols::maths_command;

use crate::filler::{HIDDEN, OPAQUE, PADDING, is_filler};
use crate::{Markup, Span};

/// De-identification placeholders and web addresses, which are no prose in any markup.
static NEVER_PROSE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\[\*\*[^\]]{0,120}\*\*\]|(?:https?://|www\.)[!#-'*-;=?-Z^-z~]*[A-Za-z0-9/=]"#));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

pub(crate) struct Mask {
    bytes: Vec<u8>,
    /// Where one block of prose ends and the next begins.
    cuts: Vec<usize>,
}

impl Mask {
    pub(crate) fn of(source: &str, markup: Markup, skipped_commands: &[String]) -> Self {
        let source = regular(source);
        let mut mask = Self { bytes: source.as_bytes().to_vec(), cuts: vec![0, source.len()] };
        match markup {
            Markup::Plain => {}
            Markup::Markdown => markdown::mask(&source, &mut mask),
            Markup::Latex => latex::mask(&source, &mut mask, skipped_commands),
        }
        for found in NEVER_PROSE.find_iter(&source) {
            // A link's target is hidden already, and a mention may run across it.
            if mask.bytes[found.start()] != HIDDEN {
                mask.block(found.range());
            }
        }
        mask
    }

    pub(crate) fn finish(mut self) -> (String, Vec<Span>) {
        self.cuts.sort_unstable();
        self.cuts.dedup();
        let blocks = self.cuts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect();
        (String::from_utf8(self.bytes).expect("masking overwrites whole characters"), blocks)
    }

    /// An earlier substitute may lie across either end of the range, and none may be left in half.
    fn fill(&mut self, range: Range<usize>, filler: u8) {
        let starts_character = |&at: &usize| self.bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let start = (0..=range.start).rfind(starts_character).unwrap_or(0);
        let end = (range.end..).find(starts_character).unwrap_or(range.end);
        self.bytes[start..end].fill(filler);
    }

    fn hide(&mut self, range: Range<usize>) {
        self.fill(range, HIDDEN);
    }

    fn block(&mut self, range: Range<usize>) {
        self.fill(range, OPAQUE);
    }

    fn blank(&mut self, range: Range<usize>) {
        self.fill(range, b' ');
    }

    /// Puts the text that some markup stands for in its place.
    fn substitute(&mut self, range: Range<usize>, text: &str) {
        if text.len() > range.len() || text.bytes().any(is_filler) {
            return self.block(range);
        }
        let (start, rest) = self.bytes[range].split_at_mut(text.len());
        start.copy_from_slice(text.as_bytes());
        rest.fill(PADDING);
    }

    /// Maths is opaque, unless it only spells a Greek letter or an index, as in `TNF-$\alpha$` or `CO$_2$`.
    fn maths(&mut self, range: Range<usize>, formula: &str) {
        match symbols::as_text(formula) {
            Some(text) => self.substitute(range, text),
            None => self.block(range),
        }
    }

    fn cut(&mut self, at: usize) {
        self.cuts.push(at);
    }
}

/// Spares the maskers lone carriage returns, and control characters that would pass for fillers.
fn regular(source: &str) -> Cow<'_, str> {
    let bytes = source.as_bytes();
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    let false_fillers = memchr::memchr3_iter(HIDDEN, PADDING, OPAQUE, bytes);
    let mut text = Cow::Borrowed(source);
    for (at, better) in lone_returns.map(|at| (at, "\n")).chain(false_fillers.map(|at| (at, " "))) {
        text.to_mut().replace_range(at..=at, better);
    }
    text
}
