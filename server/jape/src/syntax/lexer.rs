//! Cuts a grammar into tokens. Comments are whatever lies between them, apart from space.

use postil_text::Span;

use crate::Value;
use crate::value::parse_decimal;

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// As spelt in [`KEYWORDS`].
    Keyword(&'static str),
    Name,
    /// A file after `Phases:`.
    Path,
    Literal(Value<'static>),
    /// An operator, or any other one character.
    Mark,
    /// It is an error only outside Java.
    Invalid(String),
    End,
}

pub const KEYWORDS: [&str; 13] = [
    "MultiPhase:",
    "Phases:",
    "Imports:",
    "ControllerStarted:",
    "ControllerFinished:",
    "ControllerAborted:",
    "Phase:",
    "Input:",
    "Options:",
    "Rule:",
    "Priority:",
    "Macro:",
    "Template:",
];
const LONG_MARKS: [&str; 9] = ["-->", "==~", "!=~", "==", "!=", "<=", ">=", "=~", "!~"];

/// The last token is always [`Kind::End`].
pub fn lex(text: &str) -> Vec<Token> {
    let (mut tokens, mut at, mut in_paths) = (Vec::new(), 0, false);
    loop {
        at += space_and_comments(&text[at..]);
        let Some((kind, length)) = token(&text[at..], in_paths) else { break };
        in_paths |= kind == Kind::Keyword("Phases:");
        tokens.push(Token { kind, span: Span::new(at, at + length) });
        at += length;
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, span: Span::new(end, end) });
    tokens
}

fn length_while(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(wanted).len()
}

fn space_and_comments(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|character: char| character.is_ascii_whitespace() || character == '\u{feff}');
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] | [b';', b';', ..] => Some(length_while(rest, |c| c != '\n' && c != '\r')),
            [b'/', b'*', inside @ ..] | [b'#', b'|', inside @ ..] => {
                inside.windows(2).position(|pair| pair == b"*/" || pair == b"|#").map(|at| at + 4)
            }
            _ => None,
        };
        match length {
            Some(length) => rest = &rest[length..],
            None => return text.len() - rest.len(),
        }
    }
}

fn token(rest: &str, in_paths: bool) -> Option<(Kind, usize)> {
    let first = rest.chars().next()?;
    let in_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    let in_path = |character: char| in_name(character) || matches!(character, '.' | '/' | '\\');
    Some(if rest.starts_with("/*") || rest.starts_with("#|") {
        (Kind::Invalid("this comment is never closed".into()), rest.len())
    } else if in_paths && in_path(first) {
        (Kind::Path, length_while(rest, in_path))
    } else if first.is_ascii_alphabetic() || first == '_' {
        word(rest, length_while(rest, in_name))
    } else if first == '"' {
        string(rest)
    } else if let Some(number) = number(rest) {
        number
    } else {
        (
            Kind::Mark,
            LONG_MARKS.iter().find(|mark| rest.starts_with(**mark)).map_or(first.len_utf8(), |mark| mark.len()),
        )
    })
}

fn word(rest: &str, length: usize) -> (Kind, usize) {
    let with_colon = rest.get(..=length).unwrap_or_default();
    match (KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(with_colon)), rest[..length].parse()) {
        (Some(keyword), _) => (Kind::Keyword(keyword), length + 1),
        (None, Ok(truth)) => (Kind::Literal(Value::Boolean(truth)), length),
        (None, Err(_)) => (Kind::Name, length),
    }
}

fn number(rest: &str) -> Option<(Kind, usize)> {
    let one_of = |at: usize, wanted: &[char]| at + usize::from(rest[at..].starts_with(wanted));
    let digits = |at: usize| at + length_while(&rest[at..], |character| character.is_ascii_digit());
    let whole = digits(one_of(0, &['+', '-']));
    let mut end = digits(one_of(whole, &['.']));
    if !rest[..end].contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let exponent = one_of(one_of(end, &['e', 'E']), &['+', '-']);
    if rest[end..].starts_with(['e', 'E']) && digits(exponent) > exponent {
        end = digits(exponent);
    }
    end = one_of(end, &['f', 'F', 'd', 'D']);
    let text = &rest[..end];
    let value =
        if end == whole { text.parse().ok().map(Value::Integer) } else { parse_decimal(text).map(Value::Decimal) };
    Some((value.map_or_else(|| Kind::Invalid("this number is too large".into()), Kind::Literal), end))
}

fn string(rest: &str) -> (Kind, usize) {
    let mut escaped = false;
    let closing = rest[1..].find(|character| {
        let closes = character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    });
    // A string may span lines, but one that swallows a rule's arrow has lost its closing quote.
    match closing.map(|length| &rest[1..=length]).filter(|inside| !(inside.contains('\n') && inside.contains("-->"))) {
        Some(inside) => {
            (unescape(inside).map_or_else(Kind::Invalid, |text| Kind::Literal(text.into())), inside.len() + 2)
        }
        None => {
            (Kind::Invalid("this string has no closing quote".into()), length_while(rest, |c| c != '\n' && c != '\r'))
        }
    }
}

fn unescape(inside: &str) -> Result<String, String> {
    let (mut units, mut rest) = (Vec::new(), inside.chars());
    while let Some(character) = rest.next() {
        if character != '\\' {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            continue;
        }
        let letter = rest.next().unwrap_or('\\');
        units.push(match "nrtbf\"'\\".find(letter) {
            Some(place) => u16::from(b"\n\r\t\x08\x0c\"'\\"[place]),
            None if letter == 'u' => u16::from_str_radix(&rest.by_ref().take(4).collect::<String>(), 16)
                .map_err(|_| "\\u needs four hexadecimal digits")?,
            None => {
                return Err(format!("a string cannot hold \\{letter}; in a regular expression, write \\\\{letter}"));
            }
        });
    }
    Ok(String::from_utf16_lossy(&units))
}
