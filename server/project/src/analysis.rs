//! One document's analysis. Whatever depends on a paragraph alone is taken over from the analysis before.

use std::path::Path;
use std::sync::Arc;

use postil_library::Record;
use postil_packs::{Outcome, Pack, Scope, Stopped};
use postil_text::{Markup, Paragraph, Prose, Span};
use postil_vocab::{Candidates, Context, Mention};
use rustc_hash::FxHashMap;

use crate::{Analyser, Citation, Detail, Finding, Kind};

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    pub markup: Markup,
    /// A file's bibliography is found from here.
    pub path: Option<&'a Path>,
}

pub struct Analysis {
    pub analyser: Arc<Analyser>,
    pub prose: Prose,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    pub citations: Vec<Citation>,
    blocks: Vec<Block>,
    /// For each pack, what it found in each paragraph or in the whole document.
    applied: Vec<Vec<Applied>>,
}

struct Block {
    span: Span,
    paragraph: Arc<Paragraph>,
    candidates: Arc<Candidates>,
}

struct Applied {
    offset: usize,
    /// The mentions that the rules were shown, from `offset`, and what a header above says of them.
    shown: (Vec<Mention>, Context),
    outcome: Arc<Outcome>,
}

impl Analysis {
    /// Does only the work that `kinds` need. `previous` saves work, and never changes the result.
    pub fn new(analyser: &Arc<Analyser>, input: Input, kinds: &[Kind], previous: Option<&Self>) -> Self {
        let prose = Prose::skipping(input.text, input.markup, &analyser.project.settings().latex_skip);
        let previous = previous.filter(|previous| Arc::ptr_eq(&previous.analyser, analyser));
        let old_blocks = previous.map_or(&[][..], |previous| &previous.blocks);
        let by_text: FxHashMap<_, _> =
            old_blocks.iter().enumerate().map(|(at, old)| (old.paragraph.text(), at)).collect();
        let unchanged: Vec<_> =
            prose.paragraphs().iter().map(|&span| by_text.get(&prose.masked()[span]).copied()).collect();

        let block = |(&span, old): (&Span, &Option<usize>)| match old.map(|at| &old_blocks[at]) {
            Some(old) => Block { span, paragraph: old.paragraph.clone(), candidates: old.candidates.clone() },
            None => {
                let text = &prose.masked()[span];
                Block {
                    span,
                    paragraph: Paragraph::new(text).into(),
                    candidates: analyser.vocabulary.candidates(text).into(),
                }
            }
        };
        let blocks: Vec<Block> = prose.paragraphs().iter().zip(&unchanged).map(block).collect();
        let candidates: Vec<_> =
            blocks.iter().map(|block| (block.span.start, block.paragraph.text(), &*block.candidates)).collect();
        let mentions = analyser.vocabulary.mentions(&candidates);

        let citations = if kinds.contains(&Kind::Retraction) { analyser.citations(input, &prose) } else { Vec::new() };

        let mut analysis = Self { analyser: analyser.clone(), prose, mentions, citations, blocks, applied: Vec::new() };
        if kinds.contains(&Kind::Label) || kinds.contains(&Kind::Rule) {
            let apply = |(at, pack): (usize, &Pack)| match pack.scope() {
                Scope::Document => vec![analysis.apply_to_document(pack)],
                Scope::Paragraph => {
                    let old = |block: &Option<usize>| previous?.applied.get(at)?.get((*block)?);
                    analysis
                        .blocks
                        .iter()
                        .zip(unchanged.iter().map(old))
                        .map(|(block, old)| analysis.apply(pack, block, old))
                        .collect()
                }
            };
            analysis.applied = analyser.packs().enumerate().map(apply).collect();
        }
        analysis
    }

    fn apply(&self, pack: &Pack, block: &Block, old: Option<&Applied>) -> Applied {
        let offset = block.span.start;
        let section = if pack.uses_concepts() { self.section_context(offset) } else { Context::default() };
        let shown = (self.shown_to(pack, block.span), section);
        let outcome = match old {
            Some(old) if old.shown == shown => old.outcome.clone(),
            _ => pack.apply(&block.paragraph, &self.concepts_for(pack, block.span)).into(),
        };
        Applied { offset, shown, outcome }
    }

    fn apply_to_document(&self, pack: &Pack) -> Applied {
        let masked = self.prose.masked();
        let whole = Span::new(0, masked.len());
        let shown = Default::default();
        Applied {
            offset: 0,
            outcome: pack.apply_to_document(masked, &self.paragraphs(), &self.concepts_for(pack, whole)).into(),
            shown,
        }
    }

    pub(crate) fn shown_to(&self, pack: &Pack, part: Span) -> Vec<Mention> {
        if pack.uses_concepts() { self.mentions_from(part) } else { Vec::new() }
    }

    /// The mentions in a part of the text, with offsets from its start.
    pub(crate) fn mentions_from(&self, part: Span) -> Vec<Mention> {
        let from_part = |span: Span| Span::new(span.start - part.start, span.end - part.start);
        self.mentions_in(part).iter().map(|mention| Mention { span: from_part(mention.span), ..*mention }).collect()
    }

    /// Each with its offset.
    pub fn paragraphs(&self) -> Vec<(usize, &Paragraph)> {
        self.blocks.iter().map(|block| (block.span.start, &*block.paragraph)).collect()
    }

    /// The mentions that start in a span.
    pub fn mentions_in(&self, span: Span) -> &[Mention] {
        let before = |offset: usize| self.mentions.partition_point(|mention| mention.span.start < offset);
        &self.mentions[before(span.start)..before(span.end)]
    }

    fn block_at(&self, offset: usize) -> Option<&Block> {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.span.end < offset));
        block.filter(|block| block.span.start <= offset)
    }

    /// The paragraph that holds an offset, or that ends there.
    pub fn paragraph_at(&self, offset: usize) -> Option<Span> {
        Some(self.block_at(offset)?.span)
    }

    /// The sentence that holds an offset, or that ends there.
    pub fn sentence_at(&self, offset: usize) -> Option<Span> {
        let block = self.block_at(offset)?;
        let (sentences, within) = (block.paragraph.sentences(), offset - block.span.start);
        let sentence = sentences.get(sentences.partition_point(|sentence| sentence.span.end < within))?;
        Some(sentence.span.shifted(block.span.start))
    }

    /// The prose in a span, on one line and without markup.
    pub fn words(&self, span: Span) -> String {
        postil_text::visible(&self.prose.masked()[span]).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The library's papers that best match the words and concepts in a span.
    pub fn related_papers(&self, span: Span, limit: usize) -> Vec<Record> {
        let Analyser { library, vocabulary, .. } = &*self.analyser;
        let stored = |mention: &Mention| library.concept(&vocabulary.concept(mention.concept).id());
        let concepts: Vec<_> = self.mentions_in(span).iter().filter_map(stored).collect();
        let papers = library.related(&self.words(span), &concepts, limit).unwrap_or_default();
        papers.into_iter().filter_map(|paper| paper.record().ok()).collect()
    }

    /// Every finding of one kind. Hints are waited for.
    pub fn findings(&self, kind: Kind) -> Vec<Finding<'_>> {
        let outcomes = self
            .analyser
            .packs()
            .zip(&self.applied)
            .flat_map(|(pack, parts)| parts.iter().map(move |part| (pack, part)));
        let mut findings = Vec::new();
        match kind {
            Kind::Concept => findings.extend(self.mentions.iter().map(|mention| Finding {
                span: mention.span,
                detail: Detail::Concept(self.analyser.vocabulary.concept(mention.concept)),
            })),
            Kind::Label => {
                outcomes.for_each(|(pack, Applied { offset, outcome, .. })| {
                    let labels = outcome.labels.iter();
                    findings.extend(labels.map(|label| Finding {
                        span: label.span.shifted(*offset),
                        detail: Detail::Label { pack, label },
                    }));
                })
            }
            Kind::Rule => outcomes.for_each(|(_, &Applied { offset, ref outcome, .. })| {
                let firings = outcome.firings.iter();
                findings.extend(firings.map(|firing| Finding {
                    span: firing.span.shifted(offset),
                    detail: Detail::Rule { firing, offset },
                }));
            }),
            Kind::Hint => return self.hints(),
            Kind::Retraction => findings.extend(self.citations.iter().filter_map(|citation| {
                let record = citation.record.as_deref().filter(|record| record.retracted)?;
                Some(Finding { span: citation.span, detail: Detail::Retraction(record) })
            })),
        }
        findings
    }

    /// The rules that reached a limit, each with the offset where it did. Their packs' findings are incomplete.
    pub fn stopped(&self) -> impl Iterator<Item = (usize, &Stopped)> {
        self.applied
            .iter()
            .flatten()
            .filter_map(|part| part.outcome.stopped.as_ref().map(|stopped| (part.offset + stopped.offset, stopped)))
    }
}
