//! Findings for people: each sentence as it is written, with its margin below it.

use std::io::{self, Write};

use anstyle::AnsiColor;
use postil_project::{Finding, Kind};
use postil_report::escape;
use postil_text::{LineIndex, Span};
use postil_vocab::Context;
use unicode_width::UnicodeWidthStr;

use super::Checked;

const WIDTH: usize = 100;
/// A label or a firing that is longer than this is not quoted.
const LONGEST_QUOTE: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Style {
    coloured: bool,
}

impl Style {
    pub(super) fn for_stdout() -> Self {
        Self { coloured: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never }
    }

    fn paint(self, style: anstyle::Style, text: &str) -> String {
        if self.coloured { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

fn colour(kind: Kind) -> anstyle::Style {
    match kind {
        Kind::Concept => AnsiColor::Cyan,
        Kind::Label => AnsiColor::Green,
        Kind::Rule => AnsiColor::Yellow,
        Kind::Hint => AnsiColor::Magenta,
        Kind::Retraction => AnsiColor::Red,
    }
    .on_default()
}

pub(super) fn write(checked: &Checked, style: Style, out: &mut Vec<u8>) -> io::Result<()> {
    let text = &checked.document.text;
    let bold = anstyle::Style::new().bold();
    let note = if checked.findings.is_empty() { ": no findings" } else { "" };
    writeln!(out, "{}{note}", style.paint(bold, &escape::terminal(&checked.document.name())))?;
    let lines = LineIndex::new(text);
    let mut rest = checked.findings;
    while let Some(first) = rest.first() {
        let sentence = checked.analysis.sentence_at(first.span.start).unwrap_or(first.span);
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|finding| finding.span.start < sentence.end).max(1));
        let sentence = checked.local(sentence);
        let number = format!("{:>4} │ ", lines.line_of(sentence.start).0 + 1);
        let source = escape::terminal(&text[with_whole_words(text, sentence)]);
        wrap(out, &number, "     │ ", source.split_whitespace(), |line| style.paint(bold, line))?;
        for kind in Kind::ALL {
            let mut notes: Vec<String> = Vec::new();
            for note in own
                .iter()
                .filter(|finding| finding.kind() == kind)
                .map(|finding| margin_note(checked, finding, sentence))
            {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
            let head = format!("     │   {}", style.paint(colour(kind), &format!("{:<8} ", kind.name())));
            let notes = notes.join(";\n");
            let is_short = |note: &str| note.width() < WIDTH - 20;
            let pieces =
                notes.lines().flat_map(|note| if is_short(note) { vec![note] } else { note.split(' ').collect() });
            wrap(out, &head, "     │            ", pieces, str::to_owned)?;
        }
    }
    writeln!(out)
}

/// Takes in the markup that clings to a sentence's first and last words.
fn with_whole_words(text: &str, span: Span) -> Span {
    let clings = |character: char| character.is_ascii_punctuation();
    Span::new(
        text[..span.start].trim_end_matches(clings).len(),
        text.len() - text[span.end..].trim_start_matches(clings).len(),
    )
}

fn margin_note(checked: &Checked, finding: &Finding, sentence: Span) -> String {
    let span = checked.local(finding.span);
    let (mut message, words) = (finding.message(), checked.analysis.words(finding.span));
    if finding.kind() == Kind::Concept {
        let features = checked.analysis.context(finding.span).features().into_iter().zip(Context::default().features());
        let unusual = features.filter(|(found, usual)| found != usual);
        message.extend(unusual.map(|((name, value), _)| format!(" [{name}: {value}]")));
    }
    let repeats_words = message.to_lowercase().starts_with(&words.to_lowercase());
    let is_quoted =
        finding.kind() != Kind::Hint && !span.contains(sentence) && words.len() <= LONGEST_QUOTE && !repeats_words;
    escape::terminal(&if is_quoted { format!("“{words}” {message}") } else { message })
}

/// Fills lines with pieces that are not to be broken.
fn wrap<'a>(
    out: &mut Vec<u8>,
    first: &str,
    indent: &str,
    pieces: impl Iterator<Item = &'a str>,
    paint: impl Fn(&str) -> String,
) -> io::Result<()> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if indent.width() + line.width() + piece.width() < WIDTH => line.extend([" ", piece]),
            _ => lines.push(piece.to_owned()),
        }
    }
    let heads = std::iter::once(first).chain(std::iter::repeat(indent));
    heads.zip(lines).try_for_each(|(head, line)| writeln!(out, "{head}{}", paint(&line)))
}
