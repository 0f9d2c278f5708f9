//! Several vocabularies as one.

use std::sync::{Arc, OnceLock};

use postil_files::FileError;
use rustc_hash::FxHashMap;

use crate::concept::FIRST_VARIANT;
use crate::corrections::Correction;
use crate::layer::id_key;
use crate::overlay::Overlay;
use crate::terms::{Fit, Term, rank};
use crate::words::{self, words};
use crate::{Builder, Category, Concept, Corrections, Layer, Origin, Record, Source, Weights};

/// What a vocabulary is made of.
#[derive(Clone)]
pub struct Parts {
    pub mesh: Layer,
    pub genes: Layer,
    /// The user's own vocabularies.
    pub added: Vec<Layer>,
    /// Of two with one origin, the later wins.
    pub corrections: Vec<Corrections>,
    pub weights: Weights,
}

/// Cheap to clone. Concepts are numbered through the layers in order, MeSH's descriptors first.
#[derive(Clone)]
pub struct Vocabulary(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub parts: Parts,
    /// Each with the number of its first concept. The last holds the concepts that corrections declare.
    pub layers: Vec<(u32, Layer)>,
    pub categories: FxHashMap<u32, Category>,
    overlay: OnceLock<Overlay>,
}

impl Vocabulary {
    pub fn new(parts: Parts) -> Self {
        let corrections = || parts.corrections.iter().flat_map(Corrections::declarations);
        let mut declared = Builder::new(Source { name: "Learned concepts".into(), credit: String::new() });
        for correction in corrections() {
            if let Correction::Concept { id, category, name } = correction {
                declared.add(Record { category: Some(category), ..Record::new(id, name) });
            }
        }
        let mut layers = Vec::new();
        let mut next = 0;
        for layer in [&parts.mesh, &parts.genes].into_iter().chain(&parts.added).chain([&Layer::built(declared)]) {
            layers.push((next, layer.clone()));
            next += layer.concept_count() as u32;
        }
        let categories = corrections().filter_map(|correction| match correction {
            Correction::Category { id, category, .. } => {
                Some((parts.mesh.terms.get(id_key(id)).next()?.concept, category))
            }
            _ => None,
        });
        Self(Arc::new(Inner { categories: categories.collect(), parts, layers, overlay: OnceLock::new() }))
    }

    pub fn parts(&self) -> &Parts {
        &self.0.parts
    }

    pub(crate) fn overlay(&self) -> &Overlay {
        self.0.overlay.get_or_init(|| Overlay::new(self))
    }

    /// The lines of corrections that name no concept, and so have no effect.
    pub fn problems(&self) -> &[FileError] {
        &self.overlay().problems
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.0.layers.iter().map(|(_, layer)| layer)
    }

    /// "MeSH 2024. Courtesy of the U.S. National Library of Medicine"
    pub fn credit(&self) -> String {
        format!("{}. {}", self.parts().mesh.name(), self.parts().mesh.credit())
    }

    /// Changes whenever concepts' numbers or mentions may.
    pub fn fingerprint(&self) -> u64 {
        let corrections = self.parts().corrections.iter().map(|own| words::hash(own.text().as_bytes()));
        self.layers()
            .map(|layer| layer.fingerprint)
            .chain(corrections)
            .fold(self.parts().weights.fingerprint(), words::extend)
    }

    pub fn concept_count(&self) -> usize {
        self.layers().map(Layer::concept_count).sum()
    }

    /// The number must come from a vocabulary with this fingerprint.
    pub fn concept(&self, number: u32) -> Concept<'_> {
        Concept { vocabulary: self, number }
    }

    #[inline]
    pub(crate) fn locate(&self, number: u32) -> Option<(&Layer, usize)> {
        let (first, layer) = self.0.layers.iter().rfind(|(first, _)| *first <= number && number < FIRST_VARIANT)?;
        Some((layer, (number - first) as usize))
    }

    /// The terms with a key in every layer, with their concepts' numbers in the whole.
    pub(crate) fn terms(&self, key: u64) -> impl Iterator<Item = Term> {
        self.0.layers.iter().flat_map(move |(first, layer)| layer.terms.get(key).map(move |term| term.shifted(*first)))
    }

    /// By prefixed id.
    pub fn get(&self, id: &str) -> Option<Concept<'_>> {
        let stored = self.terms(id_key(id)).find(|term| term.rank == rank::ID).map(|term| term.concept);
        Some(self.concept(stored.or_else(|| variant(id.strip_prefix("dbSNP:")?))?))
    }

    /// By id, and for an id that has been retired, by the name that was stored with it.
    pub fn resolve(&self, id: &str, name: &str) -> Option<Concept<'_>> {
        self.get(id).or_else(|| self.lookup(name))
    }

    /// By heading, synonym or id, in any letter case. A MeSH id needs no prefix.
    pub fn lookup(&self, name: &str) -> Option<Concept<'_>> {
        let name = name.trim();
        if name.ends_with(|last: char| last.is_ascii_digit())
            && let Some(concept) = self.get(name).or_else(|| self.get(&format!("MESH:{name}")))
        {
            return Some(concept);
        }
        self.meanings(name).first().copied().or_else(|| Some(self.concept(variant(name)?))).or_else(|| self.get(name))
    }

    /// Every concept that a heading or synonym may name, the likeliest first.
    pub fn meanings(&self, name: &str) -> Vec<Concept<'_>> {
        let words = words(name);
        let mut stored = self.stored_meanings(name, &words);
        if stored.first().is_none_or(|&(fit, _)| fit > Fit::Exact) {
            let synonyms = self.overlay().synonyms(words::key(&words)).iter().filter(|s| s.concepts.len() == 1);
            let mut synonyms: Vec<_> =
                synonyms.map(|s| (s.term.fit(words::wording(&words)), s.origin, s.concepts[0])).collect();
            // A curated synonym is a better guess at a name than one corpus's habit.
            synonyms.sort_by_key(|&(fit, origin, _)| (fit, origin == Origin::Learned));
            stored.extend(synonyms.into_iter().map(|(fit, _, concept)| (fit, self.concept(concept))));
            stored.sort_by_key(|&(fit, _)| fit);
        }
        distinct(stored.into_iter().map(|(_, concept)| concept))
    }

    /// As [`meanings`](Self::meanings), without corrections.
    pub(crate) fn stored_meanings(&self, name: &str, words: &[words::Word]) -> Vec<(Fit, Concept<'_>)> {
        let wording = words::wording(words);
        let mut terms: Vec<Term> = self.terms(words::key(words)).filter(|term| term.rank < rank::ID).collect();
        terms.sort_by_key(|term| {
            let is_mesh = (term.concept as usize) < self.parts().mesh.concept_count();
            (term.fit(wording), !is_mesh, !self.concept(term.concept).name().eq_ignore_ascii_case(name), term.rank)
        });
        terms.iter().map(|term| (term.fit(wording), self.original(term.concept))).collect()
    }

    /// An added vocabulary may repeat an earlier one's concept, to give it more terms.
    pub(crate) fn original(&self, number: u32) -> Concept<'_> {
        let concept = self.concept(number);
        if number < self.0.layers[2].0 { concept } else { self.get(&concept.id()).unwrap_or(concept) }
    }

    /// The concepts with a tree number that starts with a prefix, such as `D` or `C10.228`, in the trees' order.
    pub fn under(&self, prefix: &str) -> Vec<Concept<'_>> {
        let owners = self.0.layers.iter().flat_map(|(first, layer)| layer.under(prefix).iter().map(move |n| first + n));
        distinct(owners.map(|number| self.concept(number)))
    }

    /// Everything below a concept in its trees, without itself.
    pub fn descendants<'a>(&'a self, concept: Concept<'a>) -> Vec<Concept<'a>> {
        distinct(concept.trees().flat_map(|tree| self.under(&format!("{tree}."))).filter(|&other| other != concept))
    }
}

/// The number of the concept that `rs4680` names.
pub(crate) fn variant(name: &str) -> Option<u32> {
    name.strip_prefix("rs")?.parse::<u32>().ok()?.checked_add(FIRST_VARIANT)
}

fn distinct<'a>(concepts: impl Iterator<Item = Concept<'a>>) -> Vec<Concept<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    concepts.filter(|concept| seen.insert(concept.number)).collect()
}
