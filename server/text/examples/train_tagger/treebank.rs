//! Reads CoNLL-U, and moves its tags onto Postil's tokens.

use std::path::Path;

use postil_text::{Paragraph, Span, Tag};

/// A word has no tag where the treebank does not say: it is only a part of the treebank's token.
pub(crate) struct Example {
    pub(crate) words: Vec<String>,
    pub(crate) tags: Vec<Option<Tag>>,
}

pub(crate) fn read(path: &Path) -> postil_files::Result<Vec<Example>> {
    let mut examples = Vec::new();
    let (mut text, mut gold) = (String::new(), Vec::new());
    for line in postil_files::lines(path)?.chain([Ok((0, String::new()))]) {
        let line = line?.1;
        match line.split('\t').collect::<Vec<_>>()[..] {
            [id, form, _, _, tag, .., misc] if id.parse::<usize>().is_ok() => {
                let form = unescaped(form);
                // GENIA records no spacing, and EWT none before a clitic.
                if matches!(form.as_str(), "," | "." | ")" | ";" | ":" | "%" | "n't")
                    || form.starts_with(['\'', '’']) && tag != "``"
                {
                    text.truncate(text.trim_end().len());
                }
                // Every `to` is TO, as in the first Penn Treebank, GENIA and GATE.
                let tag = if form.eq_ignore_ascii_case("to") && tag == "IN" { "TO" } else { tag };
                gold.push((Span::new(text.len(), text.len() + form.len()), Tag::named(tag)));
                text.push_str(&form);
                if !misc.contains("SpaceAfter=No") && form != "(" {
                    text.push(' ');
                }
            }
            [""] if !gold.is_empty() => {
                examples.push(retokenised(&std::mem::take(&mut text), &std::mem::take(&mut gold)))
            }
            _ => {}
        }
    }
    Ok(examples)
}

fn unescaped(form: &str) -> String {
    let escapes = [("-LRB-", "("), ("-RRB-", ")"), ("-LSB-", "["), ("-RSB-", "]"), ("-LCB-", "{"), ("-RCB-", "}")];
    let more = [("&gt;", ">"), ("&lt;", "<"), ("&amp;", "&"), ("``", "\""), ("''", "\"")];
    escapes.iter().chain(&more).fold(form.to_owned(), |form, (escape, plain)| form.replace(escape, plain))
}

fn retokenised(text: &str, gold: &[(Span, Option<Tag>)]) -> Example {
    let paragraph = Paragraph::new(text);
    let tag_of = |span: Span| {
        let parts: Vec<_> = gold.iter().filter(|(other, _)| other.overlaps(span)).collect();
        match parts[..] {
            [(other, tag)]
                if *other == span || span.len() > 1 && text[*other].strip_suffix('.') == Some(&text[span]) =>
            {
                *tag
            }
            [(first, head), .., (last, tail)] if (first.start, last.end) == (span.start, span.end) => {
                compound((*head)?, (*tail)?)
            }
            _ => None,
        }
    };
    Example {
        words: paragraph.tokens().iter().map(|token| text[token.span].to_owned()).collect(),
        tags: paragraph.tokens().iter().map(|token| tag_of(token.span)).collect(),
    }
}

/// The tag that GENIA's guidelines give a hyphenated word, from those of its first and last parts.
fn compound(head: Tag, tail: Tag) -> Option<Tag> {
    match (head.name(), tail.name()) {
        (_, ".") | ("NN" | "NNP", "CD" | "SYM") | ("NN" | "VB" | "VBD" | "VBN" | "VBZ", "RP") => Some(head),
        ("RB" | "AFX" | "RP", verb) if verb.starts_with('V') => Some(tail),
        (_, "JJ" | "VBN" | "VBG") | ("JJ" | "CD", "NN") => Tag::named("JJ"),
        _ => Some(tail),
    }
}
