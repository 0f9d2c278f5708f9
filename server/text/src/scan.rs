//! The one scanner. Tokens and concept keys are views of its runs.

use crate::Span;
use crate::filler::{HIDDEN, OPAQUE, PADDING};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunKind {
    /// With their combining accents.
    Letters,
    Digits,
    /// One character of punctuation, or one symbol.
    Mark,
    /// Masked code, maths or the like.
    Opaque,
}

/// What lies between a run and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    LineBreak,
}

/// A run's span may hold fillers: [`visible`](crate::visible) gives its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub span: Span,
    pub kind: RunKind,
    pub gap: Gap,
}

/// Cuts masked or plain text into runs of letters, runs of digits, and single marks.
pub fn scan(text: &str) -> Runs<'_> {
    Runs { text, at: 0 }
}

#[derive(Clone)]
pub struct Runs<'a> {
    text: &'a str,
    at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Run(RunKind),
    Gap(Gap),
    /// Belongs to the character before it.
    Trailing,
}

const ASCII_CLASSES: [Class; 128] = {
    let mut classes = [Class::Gap(Gap::Space); 128];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Class::Run(RunKind::Letters),
            b'0'..=b'9' => Class::Run(RunKind::Digits),
            b'\n' | b'\r' => Class::Gap(Gap::LineBreak),
            HIDDEN => Class::Gap(Gap::None),
            PADDING => Class::Trailing,
            OPAQUE => Class::Run(RunKind::Opaque),
            _ if byte.is_ascii_punctuation() => Class::Run(RunKind::Mark),
            _ => Class::Gap(Gap::Space),
        };
        byte += 1;
    }
    classes
};

fn class_beyond_ascii(character: char) -> Class {
    match character {
        '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' => Class::Trailing,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Class::Gap(Gap::None),
        _ if character.is_alphabetic() => Class::Run(RunKind::Letters),
        _ if character.is_numeric() => Class::Run(RunKind::Digits),
        _ if character.is_whitespace() || character.is_control() => Class::Gap(Gap::Space),
        _ => Class::Run(RunKind::Mark),
    }
}

impl Runs<'_> {
    /// The class of the character at an offset, and the offset after it.
    #[inline(always)]
    fn class_at(&self, at: usize) -> Option<(Class, usize)> {
        let byte = *self.text.as_bytes().get(at)?;
        if byte.is_ascii() {
            return Some((ASCII_CLASSES[byte as usize], at + 1));
        }
        self.text[at..].chars().next().map(|character| (class_beyond_ascii(character), at + character.len_utf8()))
    }

    #[inline(always)]
    fn end_of_run(&self, kind: RunKind, mut end: usize) -> usize {
        if kind == RunKind::Letters {
            end += self.text.as_bytes()[end..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        }
        let mut at = end;
        while let Some((class, after)) = self.class_at(at) {
            match class {
                Class::Gap(Gap::None) => {}
                Class::Trailing => end = after,
                Class::Run(other) if other == kind && kind != RunKind::Mark => end = after,
                _ => break,
            }
            at = after;
        }
        end
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let mut gap = Gap::None;
        loop {
            let start = self.at;
            let (class, after) = self.class_at(start)?;
            self.at = after;
            match class {
                Class::Gap(wider) => gap = gap.max(wider),
                Class::Trailing => {}
                Class::Run(kind) => {
                    self.at = self.end_of_run(kind, after);
                    return Some(Run { span: Span::new(start, self.at), kind, gap });
                }
            }
        }
    }
}
