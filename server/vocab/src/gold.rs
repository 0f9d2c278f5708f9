//! Texts whose concepts people have marked, and how well a vocabulary finds them.

use std::collections::{BTreeMap, BTreeSet};

use postil_text::Span;

use crate::{Category, Vocabulary};

#[derive(Debug, Clone)]
pub struct GoldDocument {
    pub id: String,
    pub text: String,
    pub mentions: Vec<GoldMention>,
    /// The categories that were looked for. Other mentions are neither right nor wrong.
    pub categories: Vec<Category>,
}

#[derive(Debug, Clone)]
pub struct GoldMention {
    pub span: Span,
    pub category: Category,
    /// With their prefixes.
    pub ids: Vec<String>,
}

impl GoldDocument {
    /// Gold without ids is compared by span alone.
    pub(crate) fn has_ids(&self) -> bool {
        self.mentions.is_empty() || self.mentions.iter().any(|mention| !mention.ids.is_empty())
    }
}

/// An id as gold and PubTator give it, with the prefix that its category implies.
pub fn prefixed(id: &str, category: Category) -> String {
    match (id.split_once(':'), category) {
        (Some((prefix, rest)), _) if prefix.eq_ignore_ascii_case("MESH") => format!("MESH:{rest}"),
        (Some(_), _) => id.to_owned(),
        (None, Category::Gene) => format!("NCBIGene:{id}"),
        (None, Category::Organism) if !id.starts_with(['C', 'D']) => format!("NCBITaxon:{id}"),
        (None, Category::Variant) => format!("dbSNP:{}", id.to_lowercase()),
        (None, Category::CellLine) => id.replace('_', ":"),
        (None, _) => format!("MESH:{id}"),
    }
}

/// The value with the most votes.
pub(crate) fn winner<T>(votes: &BTreeMap<T, usize>) -> Option<&T> {
    votes.iter().rev().max_by_key(|(_, count)| **count).map(|(value, _)| value)
}

impl Vocabulary {
    /// Puts the vocabulary's own ids in the gold. One that MeSH has retired moves to what its mentions name today.
    pub fn update_ids(&self, gold: &mut [GoldDocument]) {
        let mut successors = BTreeMap::<String, BTreeMap<String, usize>>::new();
        let is_current =
            |id: &str| self.get(id).is_some_and(|c| (c.number() as usize) < self.parts().mesh.concept_count());
        for (document, mention) in gold.iter().flat_map(|document| document.mentions.iter().map(move |m| (document, m)))
        {
            let name = &document.text[mention.span];
            for id in mention.ids.iter().filter(|id| id.starts_with("MESH:") && !is_current(id)) {
                let meanings = self.stored_meanings(name, &crate::words::words(name));
                let exact = meanings
                    .first()
                    .filter(|(fit, concept)| *fit == crate::terms::Fit::Exact && is_current(&concept.id()));
                if let Some((_, concept)) = exact {
                    *successors.entry(id.clone()).or_default().entry(concept.id().into()).or_default() += 1;
                }
            }
        }
        for id in gold.iter_mut().flat_map(|document| &mut document.mentions).flat_map(|mention| &mut mention.ids) {
            if let Some(current) =
                successors.get(id).and_then(winner).cloned().or_else(|| Some(self.get(id)?.id().into()))
            {
                *id = current;
            }
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub right: usize,
    pub found: usize,
    pub gold: usize,
}

impl Counts {
    fn add<T: Ord>(&mut self, found: &BTreeSet<T>, gold: &BTreeSet<T>) {
        self.right += found.intersection(gold).count();
        self.found += found.len();
        self.gold += gold.len();
    }

    /// Precision, recall and F1, in per cent, if there is any gold.
    pub fn scores(self) -> Option<[f64; 3]> {
        let share = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        let Self { right, found, gold } = self;
        (gold > 0).then(|| [share(right, found), share(right, gold), share(2 * right, found + gold)])
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Accuracy {
    /// Whatever their ids.
    pub spans: Counts,
    /// Of span and id together.
    pub mentions: Counts,
    /// Of each document's set of ids.
    pub documents: Counts,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub category: Category,
    /// If not, it was found and is not in the gold.
    pub is_missed: bool,
    pub text: String,
    pub id: String,
}

#[derive(Debug, Default)]
pub struct Evaluation {
    pub accuracy: BTreeMap<Category, Accuracy>,
    /// With the id of the document that each is in, once for each time.
    pub mistakes: BTreeMap<Mistake, Vec<String>>,
}

impl Evaluation {
    pub fn with(mut self, vocabulary: &Vocabulary, document: &GoldDocument) -> Self {
        let mentions = vocabulary.find(&document.text);
        for &category in &document.categories {
            let found = mentions.iter().map(|mention| (mention.span, vocabulary.concept(mention.concept)));
            let found: BTreeSet<(Span, String)> =
                found.filter(|(_, concept)| concept.category() == category).map(|(s, c)| (s, c.id().into())).collect();
            let gold = document.mentions.iter().filter(|mention| mention.category == category);
            let gold: BTreeSet<_> = gold.flat_map(|m| m.ids.iter().map(|id| (m.span, id.clone()))).collect();
            let ids = |mentions: &BTreeSet<(Span, String)>| {
                mentions.iter().map(|(_, id)| id.clone()).collect::<BTreeSet<_>>()
            };
            let accuracy = self.accuracy.entry(category).or_default();
            let marked = document.mentions.iter().filter(|mention| mention.category == category);
            accuracy
                .spans
                .add(&found.iter().map(|(span, _)| *span).collect(), &marked.clone().map(|m| m.span).collect());
            accuracy.mentions.add(&found, &gold);
            accuracy.documents.add(&ids(&found), &ids(&gold));
            let (found, gold) = if document.has_ids() {
                (found, gold)
            } else {
                let bare = |span| (span, String::new());
                (found.iter().map(|(span, _)| bare(*span)).collect(), marked.map(|m| bare(m.span)).collect())
            };
            for pair @ (span, id) in found.symmetric_difference(&gold) {
                let text = document.text[*span].to_owned();
                let mistake = Mistake { category, is_missed: gold.contains(pair), text, id: id.clone() };
                self.mistakes.entry(mistake).or_default().push(document.id.clone());
            }
        }
        self
    }
}
