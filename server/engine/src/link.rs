//! Swanson's open discovery: from a source, through the intermediates that it meets, to the targets that they meet.

use std::collections::HashMap;

/// Which concepts share papers. Concepts are numbered from zero.
pub trait Cooccurrence {
    fn papers(&self) -> usize;
    /// How many papers have each concept.
    fn counts(&self) -> &[u32];
    /// The other concepts in a concept's papers, each with the number shared.
    fn neighbours(&self, concept: u32) -> Vec<(u32, u32)>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub concept: u32,
    pub score: f64,
    /// The strongest path first.
    pub via: Vec<u32>,
}

const INTERMEDIATES: usize = 40;
/// One shared paper may be chance, and so may a pair that meets less than twice as often as expected.
const FEWEST_PAPERS: u32 = 2;
const LEAST_LIFT: f64 = 2.0;

/// A concept's neighbours that are more than chance, each with its cosine.
fn associates(library: &impl Cooccurrence, concept: u32) -> Vec<(u32, f64)> {
    let count = |concept: u32| f64::from(library.counts()[concept as usize]);
    let strength = |(other, shared): (u32, u32)| {
        let product = count(concept) * count(other);
        let is_telling = shared >= FEWEST_PAPERS && f64::from(shared) * library.papers() as f64 >= LEAST_LIFT * product;
        is_telling.then(|| (other, f64::from(shared) / product.sqrt()))
    };
    library.neighbours(concept).into_iter().filter_map(strength).collect()
}

fn strongest_first(links: &mut [(u32, f64)]) {
    links.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
}

/// The targets two steps from `source`, best first. A path counts as the product of its two cosines.
pub fn open_discovery(
    library: &impl Cooccurrence,
    source: u32,
    may_join: impl Fn(u32) -> bool,
    may_be_target: impl Fn(u32) -> bool,
) -> Vec<Target> {
    let mut intermediates = associates(library, source);
    strongest_first(&mut intermediates);
    let mut paths: HashMap<u32, Vec<(u32, f64)>> = HashMap::new();
    for (via, first_step) in intermediates.into_iter().filter(|&(via, _)| may_join(via)).take(INTERMEDIATES) {
        for (target, second_step) in associates(library, via) {
            if target != source && may_be_target(target) {
                paths.entry(target).or_default().push((via, first_step * second_step));
            }
        }
    }
    let target = |(concept, mut paths): (u32, Vec<(u32, f64)>)| {
        strongest_first(&mut paths);
        let score =
            paths.iter().map(|path| path.1).sum::<f64>() * f64::from(library.counts()[concept as usize]).powf(0.25);
        Target { concept, score, via: paths.into_iter().map(|path| path.0).collect() }
    };
    let mut targets: Vec<Target> = paths.into_iter().map(target).collect();
    targets.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.concept.cmp(&b.concept)));
    targets
}
