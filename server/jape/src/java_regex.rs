//! Java's regular expressions, in which JAPE's are written.

use std::str::Chars;

use fancy_regex::Regex;

/// Java's classes that Rust spells otherwise, or takes to reach beyond ASCII.
const CLASSES: &[(&str, &str)] = &[
    ("d", "0-9"),
    ("w", "0-9A-Za-z_"),
    ("s", r"\x20\t-\r"),
    ("h", r"\t\p{Zs}"),
    ("v", r"\n-\r\x{85}\x{2028}\x{2029}"),
    ("Lower", "a-z"),
    ("Upper", "A-Z"),
    ("Alpha", "A-Za-z"),
    ("Digit", "0-9"),
    ("Alnum", "0-9A-Za-z"),
    ("XDigit", "0-9A-Fa-f"),
    ("Punct", r"!-/:-@\x5B-`\x7B-\x7E"),
    ("Graph", r"!-\x7E"),
    ("Print", r"\x20-\x7E"),
    ("Blank", r"\x20\t"),
    ("Cntrl", r"\x00-\x1F\x7F"),
    ("Space", r"\x20\t-\r"),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaLetter", r"\p{L}"),
    ("javaDigit", r"\p{Nd}"),
    ("javaLetterOrDigit", r"\p{L}\p{Nd}"),
    ("javaWhitespace", r"\p{White_Space}"),
];

/// `whole` makes it match a whole value, as `==~` asks.
pub(crate) fn compile(java: &str, whole: bool) -> Result<Regex, String> {
    let pattern = translate(java, whole);
    let explain = |error| format!("this regular expression is not valid: {error}");
    if !whole {
        return Regex::new(&pattern).map_err(explain);
    }
    // Parsed alone first, or the added brackets would let `a)(b` pass.
    fancy_regex::Expr::parse_tree(&pattern).and_then(|_| Regex::new(&format!(r"\A(?:{pattern})\z"))).map_err(explain)
}

fn translate(java: &str, whole: bool) -> String {
    let sets_flag = |flag| {
        java.split("(?").skip(1).any(|group| group.chars().take_while(char::is_ascii_alphabetic).any(|c| c == flag))
    };
    let (dot_is_all, multiline) = (sets_flag('s'), sets_flag('m'));
    let (mut rust, mut rest, mut open_classes) = (String::new(), java.chars(), 0);
    while let Some(character) = rest.next() {
        match character {
            '\\' => translate_escape(&mut rest, &mut rust),
            '.' if open_classes == 0 && !dot_is_all => rust.push_str(r"[^\n\r\x{85}\x{2028}\x{2029}]"),
            // Java's `$` also matches before a final line break.
            '$' if rest.as_str().is_empty() && !whole && !multiline => rust.push_str(r"(?:\r\n|\n|\r)?\z"),
            '~' => push_literal('~', &mut rust),
            ']' if rust.ends_with('[') || rust.ends_with("[^") => push_literal(']', &mut rust),
            _ => {
                open_classes = (open_classes + i32::from(character == '[') - i32::from(character == ']')).max(0);
                rust.push(character);
            }
        }
    }
    rust
}

fn translate_escape(rest: &mut Chars, rust: &mut String) {
    let class = |name: &str| CLASSES.iter().find(|(java, _)| *java == name).map(|(_, members)| *members);
    let Some(letter) = rest.next() else { return rust.push('\\') };
    let not = if letter.is_ascii_uppercase() { "^" } else { "" };
    if letter == 'Q' {
        let (quoted, after) = rest.as_str().split_once(r"\E").unwrap_or((rest.as_str(), ""));
        quoted.chars().for_each(|character| push_literal(character, rust));
        *rest = after.chars();
    } else if let ('p' | 'P', Some((name, after))) =
        (letter, rest.as_str().strip_prefix('{').and_then(|braced| braced.split_once('}')))
    {
        let members = class(name).map_or_else(|| format!(r"\p{{{name}}}"), String::from);
        rust.push_str(&format!("[{not}{members}]"));
        *rest = after.chars();
    } else if let Some(members) = class(&letter.to_ascii_lowercase().to_string()) {
        rust.push_str(&format!("[{not}{members}]"));
    } else if letter.is_ascii_alphanumeric() {
        rust.extend(['\\', letter]);
    } else {
        push_literal(letter, rust);
    }
}

fn push_literal(character: char, rust: &mut String) {
    rust.push_str(&format!(r"\x{{{:X}}}", u32::from(character)));
}
