//! Tells a hard-wrapped line, which goes on, from a header or a list item, which stands alone.

use crate::Span;
use crate::filler::{HIDDEN, OPAQUE};

/// Nobody wraps prose narrower than this, so a shorter line ends where its writer meant it to.
const NARROWEST_WRAP: usize = 50;
const LONGEST_HEADER: usize = 40;
const JOINING_WORDS: [&str; 14] =
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "or", "the", "to", "with"];

pub(crate) fn add_paragraphs(masked: &str, block: Span, paragraphs: &mut Vec<Span>) {
    let text = &masked[block];
    let mut open: Option<(Span, &str)> = None;
    let mut line_start = 0;
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        let whole = &text[line_start..line_end];
        let line = whole.trim_matches(is_blank);
        let start = block.start + line_end - whole.trim_start_matches(is_blank).len();
        line_start = line_end + 1;
        // A line that is only a comment separates nothing.
        if line.is_empty() && whole.contains(char::from(HIDDEN)) {
            continue;
        }
        let end = start + line.len();
        open = match open {
            Some((span, before)) if !line.is_empty() && goes_on(before, line) => {
                Some((Span::new(span.start, end), line))
            }
            ended => {
                paragraphs.extend(ended.and_then(|(span, _)| with_prose(masked, span)));
                (!line.is_empty()).then_some((Span::new(start, end), line))
            }
        };
    }
    paragraphs.extend(open.and_then(|(span, _)| with_prose(masked, span)));
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == char::from(HIDDEN) || character == '\u{feff}'
}

fn with_prose(masked: &str, span: Span) -> Option<Span> {
    masked[span].contains(|character| !is_blank(character) && character != char::from(OPAQUE)).then_some(span)
}

fn goes_on(line: &str, next: &str) -> bool {
    let last_word = line.rsplit(' ').next().unwrap_or(line);
    if line.ends_with(',') || JOINING_WORDS.contains(&last_word) {
        return !is_bulleted(next);
    }
    if is_bulleted(next) || is_numbered(next) || header(next).is_some() || header(line) == Some(line.len()) {
        return false;
    }
    let is_short = line.len() < NARROWEST_WRAP && !line.ends_with(['.', '!', '?', ';', '-']);
    let has_number = |line: &str| line.contains(|character: char| character.is_ascii_digit());
    // Two short lines with numbers are doses or readings, whatever their case.
    let both_entries = has_number(line) && has_number(next) && next.len() < NARROWEST_WRAP;
    !(is_short && (next.starts_with(char::is_uppercase) || both_entries))
}

fn is_bulleted(line: &str) -> bool {
    line.strip_prefix(['-', '*', '•', '#']).is_some_and(|rest| rest.starts_with([' ', '\t']))
}

fn is_numbered(line: &str) -> bool {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    (1..=2).contains(&(line.len() - rest.len())) && (rest.starts_with(". ") || rest.starts_with(") "))
}

pub fn starts_with_header(line: &str) -> bool {
    header(line).is_some()
}

/// The length of the `Past Medical History:` that a line starts with.
fn header(line: &str) -> Option<usize> {
    let colon = line.bytes().take(LONGEST_HEADER).position(|byte| byte == b':')?;
    let name = &line[..colon];
    let is_name = name.starts_with(char::is_uppercase)
        && name.chars().all(|character| character.is_alphabetic() || is_blank(character) || "/&-".contains(character));
    is_name.then_some(colon + 1)
}
