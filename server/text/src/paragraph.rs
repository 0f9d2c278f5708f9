use std::borrow::Cow;
use std::sync::OnceLock;

use crate::tagger::Tagger;
use crate::{Sentence, Tag, Token, TokenKind, sentence, token, visible, wordnet};

/// A paragraph of masked text and its layers, each computed when first asked for. Spans count from its start.
#[derive(Debug, Clone)]
pub struct Paragraph {
    text: Box<str>,
    tokens: OnceLock<Vec<Token>>,
    sentences: OnceLock<Vec<Sentence>>,
    tags: OnceLock<Vec<Tag>>,
}

impl Paragraph {
    pub fn new(masked: impl Into<Box<str>>) -> Self {
        Self { text: masked.into(), tokens: OnceLock::new(), sentences: OnceLock::new(), tags: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| token::tokenize(&self.text))
    }

    pub fn sentences(&self) -> &[Sentence] {
        self.sentences.get_or_init(|| sentence::split(&self.text, self.tokens()))
    }

    pub fn string(&self, token: usize) -> Cow<'_, str> {
        visible(&self.text[self.tokens()[token].span])
    }

    /// `lowercase`, `upperInitial`, `allCaps` or `mixedCaps`, as in GATE.
    pub fn orth(&self, token: usize) -> Option<&'static str> {
        let Token { span, kind } = self.tokens()[token];
        (kind == TokenKind::Word).then(|| token::orth(&self.text[span])).flatten()
    }

    pub fn tag(&self, token: usize) -> Tag {
        self.tags.get_or_init(|| {
            let tag_sentence = |sentence: &Sentence| {
                let words: Vec<_> = sentence.tokens.clone().map(|token| self.string(token)).collect();
                Tagger::builtin().tag(&words)
            };
            self.sentences().iter().flat_map(tag_sentence).collect()
        })[token]
    }

    /// In lower case.
    pub fn lemma(&self, token: usize) -> Cow<'_, str> {
        Cow::Owned(wordnet::lemma(&self.string(token), self.tag(token)))
    }
}
