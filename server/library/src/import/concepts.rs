//! Gives records their concepts: names become ids, and a record without headings gets those in its text.

use postil_vocab::{Concept, Vocabulary};
use rayon::prelude::*;

use super::{Added, Import};
use crate::read::Entry;
use crate::{Format, Heading, Record};

pub(super) fn complete(batch: &mut [Entry], import: &Import, added: &mut Added) {
    let unknown = batch.par_iter_mut().flat_map_iter(|entry| {
        let Entry::Record(record) = entry else { return Vec::new() };
        let unknown = resolve(record, import.vocabulary);
        if record.headings.is_empty() {
            record.recognised = recognise(record, import.vocabulary);
        }
        if !import.abstracts {
            record.sections.clear();
        }
        unknown
    });
    unknown.collect::<Vec<_>>().into_iter().for_each(|name| *added.unknown.entry(name).or_default() += 1);
}

/// Returns the names that the vocabulary lacks.
fn resolve(record: &mut Record, vocabulary: &Vocabulary) -> Vec<String> {
    let by_name = |name: &str| vocabulary.lookup(name).filter(|concept| concept.id().starts_with("MESH:"));
    if record.format == Format::Ris {
        // RIS mixes headings with the authors' keywords, so there only a heading's own name counts.
        let is_keyword =
            |heading: &mut Heading| by_name(&heading.name).is_none_or(|found| found.name() != heading.name);
        record.keywords.extend(record.headings.extract_if(.., is_keyword).map(|other| other.name));
    }
    let mut unknown = Vec::new();
    for list in [&mut record.headings, &mut record.substances] {
        list.retain(|heading| !heading.name.is_empty() || !heading.id.is_empty());
        for heading in list {
            let by_id = Some(&heading.id).filter(|id| !id.is_empty()).and_then(|id| vocabulary.get(id));
            match by_id.or_else(|| by_name(&heading.name)) {
                Some(concept) => {
                    concept.id().as_ref().clone_into(&mut heading.id);
                    concept.name().as_ref().clone_into(&mut heading.name);
                }
                None => {
                    if heading.id.is_empty() {
                        heading.id = format!("HEADING:{}", heading.name.to_lowercase());
                    }
                    unknown.push(heading.name.clone());
                }
            }
        }
    }
    unknown
}

/// In the order of their ids.
fn recognise(record: &Record, vocabulary: &Vocabulary) -> Vec<Heading> {
    let text = record.keywords.iter().fold(record.text(), |text, keyword| text + ". " + keyword);
    let mut concepts: Vec<Concept> =
        vocabulary.find(&text).iter().map(|found| vocabulary.concept(found.concept)).collect();
    concepts.sort_unstable_by_key(|concept| concept.number());
    concepts.dedup();
    let heading = |concept: Concept| Heading { id: concept.id().into(), name: concept.name().into(), major: false };
    let mut headings: Vec<_> = concepts.into_iter().map(heading).collect();
    headings.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    headings
}

pub(super) fn is_in_branches(record: &Record, Import { branches, vocabulary, .. }: &Import) -> bool {
    let headings = record.headings.iter().chain(&record.substances).chain(&record.recognised);
    let mut concepts = headings.filter_map(|heading| vocabulary.get(&heading.id));
    branches.is_empty() || concepts.any(|concept| branches.iter().any(|branch| concept.is_under(branch)))
}
