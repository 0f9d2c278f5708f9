//! Every phrase of a paragraph that reads as a term.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::hint::black_box;
use std::ops::Range;

use tinyvec::array_vec;

use crate::lexicon::Frequency;
use crate::overlay::{Concepts, Overlay};
use crate::terms::{Fit, MAX_WORDS, Outlook, Term, rank};
use crate::words::{self, Form, Joint, Word};
use crate::{Category, Layer, Origin, Vocabulary};

/// What a phrase may name, and on whose word.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sense {
    pub concepts: Concepts,
    pub category: Category,
    pub origin: Origin,
    pub rank: u8,
    pub fit: Fit,
    /// The key of the term, which a variant doesn't share with its phrase.
    pub key: u64,
}

/// How a phrase was turned into a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Variant {
    None,
    Joined,
    Reordered,
    Generalised,
    Salt,
    Coordinated,
    Near,
    Gapped,
    /// With one more word, before or after.
    Preceded,
    Followed,
}

#[derive(Debug, Clone)]
pub(crate) struct Proposal {
    pub words: Range<usize>,
    pub sense: Sense,
    pub variant: Variant,
}

pub(crate) struct Paragraph<'a> {
    pub vocabulary: &'a Vocabulary,
    pub overlay: &'a Overlay,
    pub text: &'a str,
    pub words: Vec<Word>,
    pub is_learning: bool,
    pub has_chemical: OnceCell<bool>,
    pub is_on_genes: OnceCell<bool>,
}

impl<'a> Paragraph<'a> {
    pub(crate) fn new(vocabulary: &'a Vocabulary, text: &'a str) -> Self {
        Self {
            vocabulary,
            overlay: vocabulary.overlay(),
            text,
            words: words::words(text),
            is_learning: false,
            has_chemical: OnceCell::new(),
            is_on_genes: OnceCell::new(),
        }
    }

    /// From the left, and then the longest and most trusted first.
    pub(crate) fn proposals(&self) -> Vec<Proposal> {
        let mut proposals = Vec::with_capacity(self.words.len() / 3);
        // Reads that don't wait for each other bring the filter's blocks into the cache many at a time.
        let mesh = &self.vocabulary.parts().mesh.terms;
        let key = |pair: &[Word]| if pair[1].joint > Joint::Bracket { 0 } else { words::key(pair) };
        black_box(self.words.windows(2).fold(false, |any, pair| any | mesh.outlook(key(pair)).goes_on));

        let layers = &self.vocabulary.0.layers;
        for start in 0..self.words.len() {
            self.each_term(start, |key| self.outlook(key), |words, key| self.propose_mesh(words, key, &mut proposals));
            for (at, (first, layer)) in layers[1..layers.len() - 1].iter().enumerate() {
                let origin = if at == 0 { Origin::Genes } else { Origin::Added };
                let Form { frequency, letters, capitals, .. } = self.words[start].form;
                if origin == Origin::Genes && frequency == Frequency::Common && letters > 1 && capitals == 0 {
                    continue;
                }
                let propose = |words: Range<usize>, key| {
                    let sense = self.best(key, &self.words[words.clone()], stored(layer, *first, key, origin));
                    proposals.extend(sense.map(|own| Proposal {
                        words,
                        sense: self.original(own),
                        variant: Variant::None,
                    }));
                };
                self.each_term(start, |key| layer.terms.outlook(key), propose);
            }
        }
        self.propose_variants(&mut proposals);
        proposals.sort_by_key(|proposal| (proposal.words.start, Reverse(proposal.words.end), proposal.variant));
        proposals
    }

    /// For MeSH and its corrections.
    #[inline(always)]
    pub(super) fn outlook(&self, key: u64) -> Outlook {
        let (mesh, corrected) = (self.vocabulary.parts().mesh.terms.outlook(key), self.overlay.outlook(key));
        Outlook { is_term: mesh.is_term | corrected.is_term, goes_on: mesh.goes_on | corrected.goes_on }
    }

    /// Visits the phrases from a word on that an index may hold, with their keys.
    #[inline(always)]
    fn each_term(&self, start: usize, outlook: impl Fn(u64) -> Outlook, mut visit: impl FnMut(Range<usize>, u64)) {
        let (mut key, mut end) = (0, start);
        loop {
            key = words::extend(key, self.words[end].form.stem);
            end += 1;
            let Outlook { is_term, goes_on } = outlook(key);
            if is_term {
                visit(start..end, key);
            }
            if !goes_on
                || end - start == MAX_WORDS
                || self.words.get(end).is_none_or(|next| next.joint > Joint::Bracket)
            {
                break;
            }
        }
    }

    fn propose_mesh(&self, words: Range<usize>, key: u64, out: &mut Vec<Proposal>) {
        let phrase = &self.words[words.clone()];
        let Some(sense) = self.sense_by_key(key, phrase, |_| true) else { return };
        if sense.category >= Category::People && sense.origin == Origin::Mesh {
            return;
        }
        out.push(Proposal { words: words.clone(), sense, variant: Variant::None });
        // A learned meaning may be one corpus's habit, so the one that it displaced has its chance too.
        if sense.origin == Origin::Learned {
            let displaced = self.sense_by_key(key, phrase, |origin| origin != Origin::Learned);
            let displaced = displaced.filter(|other| other.fit < Fit::Reworded && other.concepts != sense.concepts);
            out.extend(displaced.map(|sense| Proposal { words, sense, variant: Variant::None }));
        }
    }

    /// An added term for a built-in concept is judged as a built-in term is.
    fn original(&self, sense: Sense) -> Sense {
        let (concept, layers) = (self.vocabulary.original(sense.concepts[0]), &self.vocabulary.0.layers);
        let origin = match concept.number() {
            number if number < layers[1].0 => Origin::Mesh,
            number if number < layers[2].0 => Origin::Genes,
            _ => sense.origin,
        };
        Sense { concepts: array_vec![[u32; 5] => concept.number()], category: concept.category(), origin, ..sense }
    }

    /// What MeSH and its corrections make of a phrase.
    pub(crate) fn sense(&self, phrase: &[Word]) -> Option<Sense> {
        let key = words::key(phrase);
        self.outlook(key).is_term.then(|| self.sense_by_key(key, phrase, |_| true))?
    }

    fn sense_by_key(&self, key: u64, phrase: &[Word], heeded: impl Fn(Origin) -> bool) -> Option<Sense> {
        let synonyms =
            self.overlay.synonyms(key).iter().map(|synonym| (synonym.term, synonym.concepts, synonym.origin));
        let terms = synonyms.chain(stored(&self.vocabulary.parts().mesh, 0, key, Origin::Mesh));
        self.best(key, phrase, terms.filter(|&(_, _, origin)| heeded(origin)))
    }

    fn best(&self, key: u64, phrase: &[Word], terms: impl Iterator<Item = (Term, Concepts, Origin)>) -> Option<Sense> {
        let (wording, capitals) = (words::wording(phrase), words::capitals(phrase));
        let fitting = terms.filter_map(|(term, concepts, origin)| {
            let fit = term.fit(wording);
            let in_its_case = term.capitals == 0 || usize::from(term.capitals) == capitals;
            // "Hypertensive" names its disease, but "renal" alone is no mention of the kidney.
            let is_disease = || self.vocabulary.concept(concepts[0]).category() == Category::Disease;
            let may_stand =
                fit < Fit::Reworded || phrase.len() > 1 || phrase[0].form.frequency < Frequency::Common && is_disease();
            (in_its_case && may_stand).then_some((fit, origin, term.rank, concepts))
        });
        let (fit, origin, rank, concepts) = fitting.min_by_key(|&(fit, origin, rank, _)| {
            (origin != Origin::Project || fit == Fit::Reworded, rank > rank::DERIVED, fit, origin, rank)
        })?;
        Some(Sense {
            concepts,
            category: self.vocabulary.concept(*concepts.first()?).category(),
            origin,
            rank,
            fit,
            key,
        })
    }
}

fn stored(layer: &Layer, first: u32, key: u64, origin: Origin) -> impl Iterator<Item = (Term, Concepts, Origin)> {
    let in_prose = layer.terms.get(key).filter(|term| term.rank < rank::INVERTED);
    in_prose.map(move |&term| (term, array_vec![[u32; 5] => term.concept + first], origin))
}
