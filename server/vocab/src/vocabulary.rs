//! Several vocabularies as one.

use std::sync::Arc;

use crate::concept::FIRST_VARIANT;
use crate::layer::id_key;
use crate::terms::{Term, rank};
use crate::words::{self, words};
use crate::{Concept, Layer};

/// Cheap to clone. Concepts are numbered through the layers in order, MeSH's descriptors first.
#[derive(Clone)]
pub struct Vocabulary {
    /// Each with the number of its first concept.
    pub(crate) layers: Arc<[(u32, Layer)]>,
}

impl Vocabulary {
    /// MeSH comes first.
    pub fn new(layers: Vec<Layer>) -> Self {
        let mut next = 0;
        let numbered = layers.into_iter().map(|layer| {
            let first = next;
            next += layer.concept_count() as u32;
            (first, layer)
        });
        Self { layers: numbered.collect() }
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(|(_, layer)| layer)
    }

    /// "MeSH 2024. Courtesy of the U.S. National Library of Medicine"
    pub fn credit(&self) -> String {
        self.layers().next().map(|mesh| format!("{}. {}", mesh.name(), mesh.credit())).unwrap_or_default()
    }

    /// Changes whenever concepts' numbers or mentions may.
    pub fn fingerprint(&self) -> u64 {
        self.layers().fold(0, |fingerprint, layer| words::extend(fingerprint, layer.fingerprint))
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
        let (first, layer) = self.layers.iter().rfind(|(first, _)| *first <= number && number < FIRST_VARIANT)?;
        Some((layer, (number - first) as usize))
    }

    /// The terms with a key in every layer, with their concepts' numbers in the whole.
    pub(crate) fn terms(&self, key: u64) -> impl Iterator<Item = Term> {
        self.layers.iter().flat_map(move |(first, layer)| layer.terms.get(key).map(move |term| term.shifted(*first)))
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
        let spelling = words::spelling(&words);
        let mut terms: Vec<Term> = self.terms(words::key(&words)).filter(|term| term.rank < rank::ID).collect();
        terms.sort_by_key(|term| {
            let concept = self.concept(term.concept);
            let is_mesh = term.concept < self.layers[0].1.concept_count() as u32;
            (term.spelling != spelling, !is_mesh, !concept.name().eq_ignore_ascii_case(name), term.rank)
        });
        distinct(terms.iter().map(|term| self.concept(term.concept)))
    }

    /// The concepts with a tree number that starts with a prefix, such as `D` or `C10.228`, in the trees' order.
    pub fn under(&self, prefix: &str) -> Vec<Concept<'_>> {
        let owners = self.layers.iter().flat_map(|(first, layer)| layer.under(prefix).iter().map(move |n| first + n));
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
