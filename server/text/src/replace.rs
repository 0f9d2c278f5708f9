//! Replaces a mention without leaving half of its emphasis or link behind.

use crate::filler::HIDDEN;
use crate::{Prose, Span};

impl Prose {
    /// The edit of `source` that puts `text` in the place of the prose at `span`.
    pub fn replacement(&self, source: &str, span: Span, text: &str) -> (Span, String) {
        let masked = self.masked().as_bytes();
        if !masked[span.range()].contains(&HIDDEN) {
            return (span, text.to_owned());
        }
        let start = span.start - masked[..span.start].iter().rev().take_while(|&&byte| byte == HIDDEN).count();
        let end = span.end + masked[span.end..].iter().take_while(|&&byte| byte == HIDDEN).count();

        // Markup that opens and closes here goes with the old words. The rest moves to the side where its other half is.
        let mut unpaired: Vec<Span> = Vec::new();
        let mut at = start;
        for stretch in masked[start..end].chunk_by(|a, b| (*a == HIDDEN) == (*b == HIDDEN)) {
            let piece = Span::new(at, at + stretch.len());
            at = piece.end;
            let closed =
                |open: &mut Span| closes(&source[*open], &source[piece]) && (open.start, piece.end) != (start, end);
            if stretch[0] == HIDDEN && unpaired.pop_if(closed).is_none() {
                unpaired.push(piece);
            }
        }
        let (mut before, mut after) = (String::new(), String::new());
        for piece in unpaired {
            let markup = &source[piece];
            if markup.contains('%') && source[piece.end..].starts_with(['\r', '\n']) && piece.end < end {
                after.extend([markup, if source[piece.end..].starts_with("\r\n") { "\r\n" } else { "\n" }]);
            } else if piece.start == start && start < span.start || masked[piece.start - 1].is_ascii_whitespace() {
                before.push_str(markup);
            } else {
                after.push_str(markup);
            }
        }
        (Span::new(start, end), [&before, text, &after].concat())
    }
}

fn closes(opener: &str, closer: &str) -> bool {
    match closer {
        "}" => opener.ends_with('{') && opener.matches(['{', '}']).count() == 1,
        _ if closer.starts_with("</") => closer.replacen('/', "", 1) == opener,
        _ => opener == closer && opener.starts_with(['*', '_', '~', '^']),
    }
}
