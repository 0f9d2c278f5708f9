//! Learning synonyms, categories and weights from gold.

use std::collections::{BTreeMap, BTreeSet};

use crate::corrections::{self, Correction};
use crate::gold::winner;
use crate::recognise::propose::{Paragraph, Variant};
use crate::terms::Fit;
use crate::weights::Example;
use crate::{
    Category, Corrections, Evaluation, GoldDocument, GoldMention, Mention, Origin, Parts, Vocabulary, Weights, words,
};

/// The weights must learn how far to trust a synonym in a text that it wasn't learned from.
const FOLDS: usize = 10;
/// What a mention is worth that has the right concept and the wrong edges.
const PARTLY_RIGHT: f32 = 0.5;
/// In how many documents a chemical must go unmarked to count as a mere substance.
const UNMARKED_DOCUMENTS: usize = 2;

pub struct Learned {
    pub corrections: Corrections,
    pub weights: Weights,
}

impl Parts {
    pub fn with(mut self, learned: Learned) -> Self {
        if learned.corrections.declarations().any(|line| matches!(line, Correction::FromScratch)) {
            self = self.unlearned();
        }
        self.corrections.push(learned.corrections);
        Self { weights: learned.weights, ..self }
    }

    pub fn unlearned(mut self) -> Self {
        self.corrections.retain(|corrections| corrections.origin != Origin::Learned);
        Self { weights: Weights::default(), ..self }
    }
}

/// What the gold adds to a vocabulary. Its ids should be [current](Vocabulary::update_ids).
pub fn learn(base: &Vocabulary, gold: &[&GoldDocument]) -> Learned {
    let mut examples = Vec::new();
    for (own, others) in split(gold, FOLDS) {
        let learned = Learned { corrections: corrections(base, &others), weights: Weights::default() };
        let vocabulary = Vocabulary::new(base.parts().clone().with(learned));
        for document in own {
            add_examples(&vocabulary, document, &mut examples);
        }
    }
    Learned { corrections: corrections(base, gold), weights: base.parts().weights.trained(examples) }
}

/// How well what is learned from this gold does on the part that it was not learned from.
pub fn cross_validate(base: &Vocabulary, gold: &[GoldDocument], folds: usize) -> Evaluation {
    let gold: Vec<&GoldDocument> = gold.iter().collect();
    split(&gold, folds).fold(Evaluation::default(), |so_far, (own, others)| {
        let vocabulary = Vocabulary::new(base.parts().clone().with(learn(base, &others)));
        own.iter().fold(so_far, |so_far, document| so_far.with(&vocabulary, document))
    })
}

/// Each fold's own items, and all the others.
fn split<T: Copy>(items: &[T], folds: usize) -> impl Iterator<Item = (Vec<T>, Vec<T>)> {
    (0..folds.min(items.len())).map(move |fold| {
        let part =
            |is_own| (0..).zip(items).filter(|(at, _)| (at % folds == fold) == is_own).map(|(_, &item)| item).collect();
        (part(true), part(false))
    })
}

fn add_examples(vocabulary: &Vocabulary, document: &GoldDocument, examples: &mut Vec<Example>) {
    let paragraph = Paragraph { is_learning: true, ..Paragraph::new(vocabulary, &document.text) };
    let proposals = paragraph.proposals();
    let defined = paragraph.defined_short_forms();
    let has_ids = document.has_ids();
    let mut settled = 0;
    for (at, proposal) in proposals.iter().enumerate() {
        let (span, category) = (paragraph.span(proposal), proposal.sense.category);
        // The weights are never asked about what lies in an accepted mention, nor about a defined abbreviation.
        let is_asked = span.start >= settled
            && paragraph.is_plausible(proposal)
            && !defined.iter().any(|short| *short == document.text[span]);
        if !is_asked || !document.categories.contains(&category) {
            continue;
        }
        let id = vocabulary.concept(proposal.sense.concepts[0]).id();
        let agrees = |mention: &&GoldMention| {
            mention.ids.iter().any(|other| *other == id) || !has_ids && mention.category == category
        };
        let worth = |mention: &GoldMention| match proposal.variant {
            _ if mention.span == span => 1.0,
            Variant::Preceded | Variant::Followed => 0.0,
            _ if mention.span.contains(span) => PARTLY_RIGHT,
            _ => 0.0,
        };
        let truth = document.mentions.iter().filter(agrees).map(worth).fold(0.0, f32::max);
        if truth == 1.0 {
            settled = span.end;
        }
        examples.push(Example { features: paragraph.features(&proposals, at), truth, category });
    }
}

fn corrections(base: &Vocabulary, gold: &[&GoldDocument]) -> Corrections {
    let mut lines = vec![corrections::FORMAT.heading(), "# Written by `postil vocab learn`.".into()];
    if base.parts().corrections.iter().all(|corrections| corrections.origin != Origin::Learned) {
        lines.push(Correction::FromScratch.to_string());
    }
    lines.extend(categories(base, gold));
    lines.extend(synonyms(base, gold));
    Corrections::new(Origin::Learned, "the learned terms", lines.join("\n") + "\n")
}

/// Gold may count a hormone or a class of drugs as a chemical, and water or lipids as none.
fn categories(base: &Vocabulary, gold: &[&GoldDocument]) -> Vec<String> {
    let mut documents = BTreeMap::<u32, [usize; 2]>::new();
    for document in
        gold.iter().filter(|document| document.has_ids() && document.categories.contains(&Category::Chemical))
    {
        let marked = document.mentions.iter().filter(|mention| mention.category == Category::Chemical);
        let marked: BTreeSet<u32> = marked.flat_map(|m| &m.ids).filter_map(|id| Some(base.get(id)?.number())).collect();
        let unmarked = |span| !document.mentions.iter().any(|mention| mention.span.overlaps(span));
        let found = base.find(&document.text).into_iter().filter(|mention| unmarked(mention.span));
        for concept in found.map(|mention| mention.concept).chain(marked.iter().copied()).collect::<BTreeSet<_>>() {
            documents.entry(concept).or_default()[usize::from(!marked.contains(&concept))] += 1;
        }
    }
    let in_mesh = documents.into_iter().filter(|&(number, _)| (number as usize) < base.parts().mesh.concept_count());
    let changes = in_mesh.filter_map(|(number, [marked, unmarked])| {
        let concept = base.concept(number);
        let category = match concept.category() {
            Category::Chemical
                if marked == 0 && unmarked >= UNMARKED_DOCUMENTS && !base.descendants(concept).is_empty() =>
            {
                Category::Substance
            }
            Category::Protein | Category::DrugClass | Category::Substance if marked > 0 && marked >= unmarked => {
                Category::Chemical
            }
            _ => return None,
        };
        Some(Correction::Category { id: &concept.id(), category, name: &concept.name() }.to_string())
    });
    changes.collect()
}

/// Each wording's commonest meaning, where the vocabulary has another or none. A document votes once.
fn synonyms(base: &Vocabulary, gold: &[&GoldDocument]) -> Vec<String> {
    let mut meanings = BTreeMap::<String, BTreeMap<&[String], usize>>::new();
    let mut unknown = BTreeMap::<&str, (Category, BTreeMap<String, usize>)>::new();
    for document in gold {
        let marked = document.mentions.iter().filter(|mention| (1..=5).contains(&mention.ids.len()));
        let distinct: BTreeSet<_> = marked.map(|m| (plain(&document.text[m.span]), &m.ids[..], m.category)).collect();
        for (wording, ids, category) in
            distinct.into_iter().filter(|(wording, ..)| wording.contains(char::is_alphabetic))
        {
            for id in ids.iter().filter(|id| base.get(id).is_none()) {
                let names = &mut unknown.entry(id).or_insert((category, BTreeMap::new())).1;
                *names.entry(wording.clone()).or_default() += usize::from(wording.len() > 6 && ids.len() == 1);
            }
            *meanings.entry(wording).or_default().entry(ids).or_default() += 1;
        }
    }
    let declared = unknown.iter().filter_map(|(id, (category, names))| {
        Some(Correction::Concept { id, category: *category, name: winner(names)? }.to_string())
    });
    let changed = meanings.iter().filter_map(|(wording, votes)| {
        let ids = winner(votes)?;
        let paragraph = Paragraph::new(base, wording);
        let known = paragraph.sense(&paragraph.words).filter(|sense| sense.fit < Fit::Reworded);
        // "Platelet aggregation" stays a process, though gold may mark it where it is a disorder.
        let category = base.get(&ids[0]).map(|concept| concept.category());
        if known.is_some_and(|sense| category.is_some_and(|category| category != sense.category)) {
            return None;
        }
        // "Breast and ovarian cancer" stays two diseases, though gold on inherited ones mostly means the syndrome.
        let is_whole = |mention: &&Mention| mention.span.len() == wording.len();
        if ids.len() == 1 && base.find(wording).iter().filter(is_whole).count() > 1 && is_plain_pair(wording) {
            return None;
        }
        // One document is too little to overrule MeSH, or to settle what a few capitals mean.
        let is_short = words::is_acronym(&paragraph.words) && words::letters(&paragraph.words) <= 3;
        let is_weighty = is_short || known.is_some_and(|sense| sense.origin == Origin::Mesh);
        let known = known.iter().flat_map(|sense| sense.concepts);
        let known: Vec<String> = known.map(|number| base.concept(number).id().into()).collect();
        let named = |id: &String| base.get(id).map_or_else(|| id.clone(), |concept| concept.reference());
        let concepts = ids.iter().map(named).collect::<Vec<_>>().join(" | ");
        (votes.get(&known[..]) < votes.get(ids) && votes[ids] > usize::from(is_weighty))
            .then(|| Correction::Synonym { terms: wording, concepts: &concepts }.to_string())
    });
    declared.chain(changed).collect()
}

fn is_plain_pair(wording: &str) -> bool {
    matches!(wording.split(' ').nth(1), Some("and" | "or" | "and/or"))
}

/// In lower case, unless the case counts.
fn plain(wording: &str) -> String {
    let words = words::words(wording);
    if words::is_acronym(&words) { wording.to_owned() } else { wording.to_lowercase() }
}
