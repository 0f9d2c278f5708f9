//! For one source concept, the targets that the library never mentions with it.

use postil_engine::link::{Cooccurrence, open_discovery};
use postil_library::{Library, Selection};
use postil_vocab::{Category, Concept, Vocabulary};
use rustc_hash::FxHashSet;

/// Enough that one is left when a document already names the best.
const KEPT_LEADS: usize = 5;
const SHOWN_INTERMEDIATES: usize = 3;
/// A concept with more below it is a heading for a whole field, and makes a vague hint.
const MOST_DESCENDANTS: usize = 30;

/// A target, and the intermediates that lead to it. The numbers are the vocabulary's.
#[derive(Debug, Clone, PartialEq)]
pub struct Lead {
    pub source: u32,
    pub target: u32,
    pub via: Vec<u32>,
}

struct Counted<'a> {
    papers: Selection<'a>,
    total: usize,
    counts: &'a [u32],
}

impl Cooccurrence for Counted<'_> {
    fn papers(&self) -> usize {
        self.total
    }

    fn counts(&self) -> &[u32] {
        self.counts
    }

    fn neighbours(&self, concept: u32) -> Vec<(u32, u32)> {
        self.papers
            .neighbours(postil_library::Concept(concept))
            .into_iter()
            .map(|(other, shared)| (other.0, shared))
            .collect()
    }
}

/// What a source of this category is worth linking to: a disease to a substance, and the other way round.
pub(super) fn target_categories(source: Category) -> &'static [Category] {
    match source {
        Category::Disease => &[Category::Chemical, Category::Food],
        Category::Chemical | Category::Food | Category::Protein | Category::Process => &[Category::Disease],
        _ => &[],
    }
}

/// `counts` are those of the papers that are not retracted.
pub(super) fn leads(library: &Library, counts: &[u32], vocabulary: &Vocabulary, source: Concept) -> Vec<Lead> {
    let stored = |concept: &Concept| library.concept(&concept.id());
    let known = |number: u32| {
        let concept = postil_library::Concept(number);
        vocabulary.resolve(library.id(concept), library.name(concept)).filter(|concept| !concept.is_check_tag())
    };
    // A concept with everything narrower, if that is not a whole field.
    let family = |concept: Concept| {
        let descendants = vocabulary.descendants(concept);
        let members = descendants.iter().chain([&concept]).filter_map(stored);
        (descendants.len() <= MOST_DESCENDANTS).then(|| members.collect::<Vec<_>>())
    };
    let (Some(start), Some(own_family)) = (stored(&source), family(source)) else { return Vec::new() };

    // Even a retracted paper is a link that somebody has made, though it is no evidence for a step.
    let everything = library.all();
    let met = own_family.iter().flat_map(|&member| everything.neighbours(member)).map(|(other, _)| other);
    let met: FxHashSet<_> = met.chain(own_family.iter().copied()).collect();

    let may_join = |number: u32| {
        use Category::{Anatomy, Chemical, Disease, Process, Protein};
        known(number).is_some_and(|via| {
            matches!(via.category(), Anatomy | Chemical | Disease | Process | Protein) && family(via).is_some()
        }) && !own_family.contains(&postil_library::Concept(number))
    };
    let papers = everything.unretracted();
    let counted = Counted { total: papers.len(), papers, counts };
    let targets = open_discovery(&counted, start.0, may_join, |number| !met.contains(&postil_library::Concept(number)));
    let leads = targets.into_iter().filter_map(|found| {
        let target =
            known(found.concept).filter(|target| target_categories(source.category()).contains(&target.category()))?;
        family(target)?.iter().all(|member| !met.contains(member)).then_some(())?;
        let via = found.via.into_iter().filter_map(known).map(Concept::number).take(SHOWN_INTERMEDIATES).collect();
        Some(Lead { source: source.number(), target: target.number(), via })
    });
    leads.take(KEPT_LEADS).collect()
}
