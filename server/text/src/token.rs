//! Tokens, as a view of the scanner's runs. `follow-up`, `IL-12`, `2.5` and `i.v.` are one token each.

use crate::{Gap, Run, RunKind, Span, scan, visible};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Punctuation,
    Symbol,
}

impl TokenKind {
    /// As in GATE's `kind` feature.
    pub fn name(self) -> &'static str {
        match self {
            Self::Word => "word",
            Self::Number => "number",
            Self::Punctuation => "punctuation",
            Self::Symbol => "symbol",
        }
    }
}

/// GATE's `orth` feature, for a word with letter case.
pub(crate) fn orth(word: &str) -> Option<&'static str> {
    let upper = word.chars().filter(|letter| letter.is_uppercase()).count();
    match (upper, word.contains(char::is_lowercase)) {
        (0, false) => None,
        (0, true) => Some("lowercase"),
        (1, _) if word.starts_with(char::is_uppercase) => Some("upperInitial"),
        (_, false) => Some("allCaps"),
        (_, true) => Some("mixedCaps"),
    }
}

/// Whether the full stop of a short form can end its sentence too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShortForm {
    /// Something always follows, as after `Dr.`.
    Leading,
    /// Only a short form before a number, as `No.` is.
    Numbering,
    /// May come last, as `etc.` does.
    Trailing,
}

/// `word` is without its last full stop.
pub(crate) fn short_form(word: &str) -> Option<ShortForm> {
    match word {
        "Dr" | "Drs" | "Mr" | "Mrs" | "Ms" | "Prof" | "St" | "Fig" | "Figs" | "Eq" | "Suppl" | "vs" | "cf" | "viz"
        | "approx" | "incl" | "e.g" | "i.e" | "E.g" => Some(ShortForm::Leading),
        "No" | "no" | "fig" | "figs" | "eq" | "Ref" | "ref" | "refs" | "Tab" | "Vol" | "vol" | "pp" | "ca" | "Jan"
        | "Feb" | "Mar" | "Apr" | "Aug" | "Sep" | "Sept" | "Oct" | "Nov" | "Dec" => Some(ShortForm::Numbering),
        "al" | "etc" | "Inc" | "Ltd" | "Co" | "Corp" | "Jr" | "sp" | "spp" | "subsp" | "var" | "resp" | "wt"
        | "Dept" | "Univ" | "Ph.D" => Some(ShortForm::Trailing),
        _ => None,
    }
}

pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let mut runs = Vec::with_capacity(text.len() / 4);
    runs.extend(scan(text));
    let mut tokens = Vec::with_capacity(runs.len());
    let mut rest = Ahead { text, runs: &runs };
    while let Some(first) = rest.runs.first() {
        let (length, kind) = match first.kind {
            RunKind::Opaque => (1, None),
            RunKind::Mark => rest.marks(),
            RunKind::Letters | RunKind::Digits => rest.word_or_number(),
        };
        let span = Span::new(first.span.start, rest.runs[length - 1].span.end);
        if let Some(kind) = kind {
            push(&mut tokens, text, Token { span, kind });
        }
        rest.runs = &rest.runs[length..];
    }
    tokens
}

/// Adds a token, with a clitic split off as the Penn Treebank does: `did|n't`, `Raynaud|'s`.
fn push(tokens: &mut Vec<Token>, text: &str, token: Token) {
    let word = &text[token.span];
    let may_have_clitic = token.kind == TokenKind::Word && word.bytes().any(|byte| byte == b'\'' || !byte.is_ascii());
    let clitic =
        may_have_clitic.then(|| word.rsplit_once(APOSTROPHES)).flatten().and_then(|(stem, ending)| {
            match ending.to_ascii_lowercase().as_str() {
                "t" if stem.len() > 1 && stem.ends_with(['n', 'N']) => Some(stem.len() - 1),
                "s" | "re" | "ve" | "ll" | "d" | "m" => Some(stem.len()),
                _ => None,
            }
        });
    match clitic.map(|at| token.span.start + at) {
        Some(at) => {
            tokens.extend([token.span.start..at, at..token.span.end].map(|part| Token { span: part.into(), ..token }))
        }
        None => tokens.push(token),
    }
}

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The runs not yet in a token. Its methods give the next token's length in runs.
struct Ahead<'a> {
    text: &'a str,
    runs: &'a [Run],
}

impl Ahead<'_> {
    /// The kind of a run that touches the one before it.
    fn touching(&self, index: usize) -> Option<RunKind> {
        self.runs.get(index).filter(|run| run.gap == Gap::None).map(|run| run.kind)
    }

    fn first_character(&self, index: usize) -> char {
        self.text[self.runs[index].span].chars().next().unwrap_or_default()
    }

    fn has_mark(&self, index: usize, mark: char) -> bool {
        self.touching(index) == Some(RunKind::Mark) && self.first_character(index) == mark
    }

    fn marks(&self) -> (usize, Option<TokenKind>) {
        let mark = self.first_character(0);
        let starts_value = || self.text[..self.runs[0].span.start].ends_with([' ', '\n', '(', '<', '=', '>']);
        if mark == '.' && self.touching(1) == Some(RunKind::Digits) && starts_value() {
            return (2, Some(TokenKind::Number));
        }
        let repeats =
            if ".-!?*=_".contains(mark) { (1..).take_while(|&index| self.has_mark(index, mark)).count() } else { 0 };
        let is_punctuation = match mark {
            '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => false,
            _ => mark.is_ascii() || matches!(mark, '\u{2010}'..='\u{2027}' | '«' | '»' | '¡' | '¿' | '·' | '、' | '。'),
        };
        (1 + repeats, Some(if is_punctuation { TokenKind::Punctuation } else { TokenKind::Symbol }))
    }

    fn word_or_number(&self) -> (usize, Option<TokenKind>) {
        use RunKind::{Digits, Letters, Mark};
        if let Some(length) = self.dotted_letters() {
            return (length, Some(TokenKind::Word));
        }
        let mut is_number = self.runs[0].kind == Digits;
        let mut length = 1;
        loop {
            length += match (self.runs[length - 1].kind, self.touching(length), self.touching(length + 1)) {
                (_, Some(Letters), _) if is_number && self.is_unit(length) => break,
                (_, Some(Letters | Digits), _) => 1,
                (last, Some(Mark), Some(next @ (Letters | Digits))) => match self.first_character(length) {
                    '.' | ',' | ':' if last == Digits && next == Digits => 2,
                    '-' | '\u{2010}' | '\u{2011}' if !(is_number && next == Digits) => 2,
                    '\'' | '’' if last == Letters && next == Letters => 2,
                    _ => break,
                },
                _ => break,
            };
            is_number &= self.runs[length - 1].kind == Digits;
        }
        if length == 1 && self.has_mark(1, '.') {
            let before_number = self.runs.get(2).is_some_and(|run| run.kind == Digits);
            let form = short_form(&visible(&self.text[self.runs[0].span]));
            length += usize::from(form.is_some_and(|form| form != ShortForm::Numbering || before_number));
        }
        (length, Some(if is_number { TokenKind::Number } else { TokenKind::Word }))
    }

    /// `i.v.`, `b.i.d` or `Ph.D.`
    fn dotted_letters(&self) -> Option<usize> {
        let is_letter = |index: usize| {
            self.runs[index].kind == RunKind::Letters
                && matches!(self.text[self.runs[index].span].as_bytes(), [_] | b"Ph")
        };
        let mut length = 1;
        while self.has_mark(length, '.')
            && is_letter(length - 1)
            && self.touching(length + 1).is_some()
            && is_letter(length + 1)
        {
            length += 2;
        }
        (length > 1).then(|| length + usize::from(self.has_mark(length, '.')))
    }

    /// The `mg` of `5mg` is a token of its own; the ends of `2nd`, `1990s` and `5HT` are not.
    fn is_unit(&self, index: usize) -> bool {
        let letters = &self.text[self.runs[index].span];
        letters.starts_with(char::is_lowercase)
            && (letters.len() > 1 || matches!(letters, "g" | "h" | "m" | "l"))
            && !matches!(letters, "st" | "nd" | "rd" | "th")
            && self.touching(index + 1) != Some(RunKind::Digits)
    }
}
