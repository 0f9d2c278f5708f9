//! What takes a mention's place.

use postil_text::Span;
use postil_vocab::{Concept, Mention};

use crate::Analysis;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Heading,
    Id,
    /// marea's.
    Token,
}

impl Form {
    pub fn of(self, concept: Concept) -> String {
        match self {
            Self::Heading => concept.name().into(),
            Self::Id => concept.id().into(),
            Self::Token => concept.replacement(),
        }
    }
}

impl Analysis {
    /// Every concept that a mention names, so that "hepatitis B and C" loses neither.
    pub fn written_as(&self, mention: Span, form: Form) -> String {
        let own = self.mentions_in(mention).iter().filter(|other| other.span == mention);
        let texts: Vec<_> = own.map(|own| form.of(self.analyser.vocabulary.concept(own.concept))).collect();
        texts.join(if self.words(mention).contains(" or ") { " or " } else { " and " })
    }

    /// A concept's mentions, but for the "HF" that "heart failure (HF)" defines.
    pub fn replaceable_mentions(&self, concept: Concept) -> Vec<Span> {
        let own = self.mentions.iter().filter(|mention| mention.concept == concept.number());
        let mut spans: Vec<Span> = own.map(|&Mention { span, .. }| span).collect();
        spans.dedup_by(|next, last| next.start < last.end || self.words(Span::new(last.end, next.start)) == "(");
        spans
    }
}
