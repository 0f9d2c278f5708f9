//! Postil's tokens and sentences, as the annotations that JAPE rules expect.

use postil_text::{Chunk, ChunkKind, Paragraph, Span, chunks};

use crate::symbol::*;
use crate::{Document, Value};

#[inline]
pub(crate) fn token_feature(paragraph: &Paragraph, index: usize, name: Symbol) -> Option<Value<'_>> {
    match name {
        _ if name == STRING => Some(Value::Text(paragraph.string(index))),
        _ if name == KIND => Some(paragraph.tokens()[index].kind.name().into()),
        _ if name == ORTH => paragraph.orth(index).map(Value::from),
        // A string, as in GATE.
        _ if name == LENGTH => Some(paragraph.string(index).encode_utf16().count().to_string().into()),
        _ if name == CATEGORY => Some(paragraph.tag(index).name().into()),
        _ if name == ROOT => Some(Value::Text(paragraph.lemma(index))),
        _ => None,
    }
}

pub(crate) fn token_features(paragraph: &Paragraph, index: usize) -> impl Iterator<Item = (Symbol, Value<'_>)> {
    let names = [STRING, KIND, ORTH, LENGTH, CATEGORY, ROOT];
    names.into_iter().filter_map(move |name| Some((name, token_feature(paragraph, index, name)?)))
}

impl<'a> Document<'a> {
    /// Adds a paragraph's tokens and sentences, and those other layers that are `wanted`.
    pub fn add_paragraph(&mut self, paragraph: &'a Paragraph, offset: usize, wanted: impl Fn(Symbol) -> bool) {
        self.add_tokens(TOKEN, paragraph, offset);
        let (tokens, sentences) = (paragraph.tokens(), paragraph.sentences());
        let count = sentences.len();
        for (index, sentence) in sentences.iter().enumerate() {
            let position = 100 * index / (count - 1).max(1);
            let place = [(NUMBER, index + 1), (FOLLOWING, count - 1 - index), (POSITION, position)];
            self.add(SENTENCE, sentence.span.shifted(offset), place.map(|(name, number)| (name, number.into())));
        }
        if let (true, Some(first), Some(last)) = (wanted(PARAGRAPH), tokens.first(), tokens.last()) {
            let span = Span::new(first.span.start, last.span.end);
            self.add(PARAGRAPH, span.shifted(offset), [(SENTENCES, count.into())]);
        }
        if [NP, VP, PP].into_iter().any(&wanted) {
            chunks(paragraph).into_iter().for_each(|chunk| self.add_chunk(paragraph, offset, chunk));
        }
        if wanted(SPLIT) {
            self.add_splits(paragraph, offset);
        }
        if wanted(SPACE_TOKEN) {
            for (at, space) in paragraph.text().match_indices(char::is_whitespace) {
                let kind = if space.starts_with(char::is_control) { "control" } else { "space" };
                let features = [(STRING, space.into()), (KIND, kind.into()), (LENGTH, "1".into())];
                self.add(SPACE_TOKEN, Span::new(at, at + space.len()).shifted(offset), features);
            }
        }
    }

    fn add_chunk(&mut self, paragraph: &'a Paragraph, offset: usize, Chunk { kind, tokens, head }: Chunk) {
        let kind = match kind {
            ChunkKind::Noun => NP,
            ChunkKind::Verb => VP,
            ChunkKind::Prepositional => PP,
        };
        let span = Span::new(paragraph.tokens()[tokens.start].span.start, paragraph.tokens()[tokens.end - 1].span.end);
        let features = [(HEAD, Value::Text(paragraph.string(head))), (ROOT, Value::Text(paragraph.lemma(head)))];
        self.add(kind, span.shifted(offset), features);
    }

    /// A sentence's closing mark or, where it has none, the character after it.
    fn add_splits(&mut self, paragraph: &Paragraph, offset: usize) {
        for sentence in paragraph.sentences() {
            let last = paragraph.tokens()[sentence.tokens.end - 1].span.shifted(offset);
            if self.covered(last).starts_with(['.', '!', '?']) {
                self.add(SPLIT, last, [(KIND, "internal".into())]);
            } else if let Some(next) = self.text()[last.end..].chars().next() {
                self.add(SPLIT, Span::new(last.end, last.end + next.len_utf8()), [(KIND, "external".into())]);
            }
        }
    }
}
