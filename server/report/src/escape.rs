//! Makes any text inert in another language.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use postil_text::Markup;

/// Text to be put into a user's document.
pub fn prose(text: &str, markup: Markup) -> String {
    match markup {
        Markup::Plain => text.to_owned(),
        Markup::Markdown => markdown(text),
        Markup::Latex => latex(text),
    }
}

/// A path or a value in a web address.
pub fn url(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// One line of Markdown that shows just this text: no link, image, emphasis or HTML.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        // Renderers link a bare address by themselves.
        let is_address = text[at..].starts_with("://") || character == '.' && text[..at].ends_with("www");
        if is_address || "\\`*_[]<>|~&$@#".contains(character) || at == 0 && "+-=".contains(character) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}

/// Text for the body of a LaTeX document, or a BibTeX field.
pub fn latex(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' => escaped.extend(['\\', character]),
            // BibTeX counts braces even after a backslash.
            '{' => escaped.push_str("\\textbraceleft{}"),
            '}' => escaped.push_str("\\textbraceright{}"),
            '\\' => escaped.push_str("\\textbackslash{}"),
            '~' => escaped.push_str("\\textasciitilde{}"),
            '^' => escaped.push_str("\\textasciicircum{}"),
            '<' => escaped.push_str("\\textless{}"),
            '>' => escaped.push_str("\\textgreater{}"),
            ..='\u{17f}' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' => escaped.push(character),
            // Only XeLaTeX prints other scripts, and no spelling in ASCII would do for them.
            '\u{400}'..'\u{1d00}' | '\u{2e80}'..'\u{fb00}' if character.is_alphabetic() => escaped.push(character),
            // pdfLaTeX stops at any of the rest.
            _ => match postil_text::maths_command(character) {
                Some(name) => escaped.extend(["\\ensuremath{\\", name, "}"]),
                None => escaped.push_str(&latex(deunicode::deunicode_char(character).unwrap_or_default())),
            },
        }
    }
    escaped
}

/// Text that cannot move a terminal's cursor or change its colours.
pub fn terminal(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A CSV cell that a spreadsheet will not run as a formula.
pub fn spreadsheet(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}
