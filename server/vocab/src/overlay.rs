//! A vocabulary's corrections, resolved to its concepts and indexed by key.

use std::sync::atomic::AtomicU32;

use postil_files::FileError;
use rustc_hash::FxHashMap;
use tinyvec::ArrayVec;

use crate::corrections::{ANY_CONCEPT, Correction, items};
use crate::terms::{Fit, Outlook, Term, rank};
use crate::words::{self, Word, words};
use crate::{Origin, Vocabulary};

/// The concepts of one mention.
pub(crate) type Concepts = ArrayVec<[u32; 5]>;

pub(crate) struct Synonym {
    pub term: Term,
    pub concepts: Concepts,
    pub origin: Origin,
}

/// What corrections hold against a mention.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Objection {
    OutsideTechnicalProse,
    /// A project's synonym overrules it.
    Builtin,
    Project,
}

#[derive(Default)]
struct Entry {
    goes_on: bool,
    synonyms: Vec<Synonym>,
}

#[derive(Default)]
pub(crate) struct Overlay {
    entries: FxHashMap<u64, Entry>,
    /// With no concepts, an objection is to all of them.
    objections: FxHashMap<u64, Vec<(Term, Concepts, Objection)>>,
    /// Hashes of words that are known to be near no term.
    pub far_words: Vec<AtomicU32>,
    pub problems: Vec<FileError>,
}

impl Overlay {
    pub(crate) fn new(vocabulary: &Vocabulary) -> Self {
        let mut overlay = Self { far_words: (0..1 << 15).map(|_| AtomicU32::new(0)).collect(), ..Self::default() };
        for corrections in &vocabulary.parts().corrections {
            for line in corrections.lines() {
                let added = line.and_then(|(number, correction)| {
                    let added = overlay.add(vocabulary, correction, corrections.origin);
                    added.map_err(|why| FileError::new(&corrections.path, why).on_line(number))
                });
                overlay.problems.extend(added.err());
            }
        }
        overlay
    }

    fn add(&mut self, vocabulary: &Vocabulary, correction: Correction, origin: Origin) -> Result<(), String> {
        let not = if origin == Origin::Project { Objection::Project } else { Objection::Builtin };
        let (terms, concepts, objection) = match correction {
            Correction::Synonym { terms, concepts } => (terms, concepts, None),
            Correction::Not { terms, concepts } if concepts.trim() == ANY_CONCEPT => (terms, "", Some(not)),
            Correction::Not { terms, concepts } => (terms, concepts, Some(not)),
            Correction::Technical { terms } => (terms, "", Some(Objection::OutsideTechnicalProse)),
            _ => return Ok(()),
        };
        let mut resolved = Concepts::new();
        for concept in items(concepts) {
            let number =
                self.resolve(vocabulary, concept).ok_or_else(|| format!("\"{concept}\" is no known concept"))?;
            if resolved.try_push(number).is_some() {
                return Err(format!("a term can name at most {} concepts", resolved.capacity()));
            }
        }
        if resolved.is_empty() && objection.is_none() {
            return Err("name a concept after the equals sign".into());
        }
        for words in items(terms).map(words) {
            let (key, term) = (words::key(&words), Term::new(&words, 0, rank::HEADING, words::is_acronym(&words)));
            if let Some(objection) = objection {
                self.objections.entry(key).or_default().push((term, resolved, objection));
                continue;
            }
            for length in 1..words.len() {
                self.entries.entry(words::key(&words[..length])).or_default().goes_on = true;
            }
            if origin == Origin::Project {
                // The later of a project's lines wins.
                self.objections.entry(key).or_default().retain(|(_, not, _)| *not != resolved);
            }
            self.entries.entry(key).or_default().synonyms.insert(0, Synonym { term, concepts: resolved, origin });
        }
        Ok(())
    }

    /// The name after an id stands in for it once MeSH has retired it.
    fn resolve(&self, vocabulary: &Vocabulary, concept: &str) -> Option<u32> {
        let (id, rest) = concept.split_once(' ').unwrap_or((concept, ""));
        let by_name = |name| {
            let words = words(name);
            let stored = vocabulary.stored_meanings(name, &words).first().map(|(_, concept)| concept.number());
            stored.or_else(|| self.synonyms(words::key(&words)).first()?.concepts.first().copied())
        };
        let by_id = vocabulary.get(id).or_else(|| vocabulary.get(&format!("MESH:{id}")));
        by_id.map(|concept| concept.number()).or_else(|| by_name(if id.contains(':') { rest } else { concept }))
    }

    #[inline]
    pub(crate) fn outlook(&self, key: u64) -> Outlook {
        let outlook = |entry: &Entry| Outlook { is_term: !entry.synonyms.is_empty(), goes_on: entry.goes_on };
        self.entries.get(&key).map(outlook).unwrap_or_default()
    }

    /// The latest first.
    pub(crate) fn synonyms(&self, key: u64) -> &[Synonym] {
        self.entries.get(&key).map_or(&[], |entry| &entry.synonyms)
    }

    /// The gravest objection to a phrase's naming a concept.
    pub(crate) fn objection(&self, phrase: &[Word], concept: u32) -> Option<Objection> {
        let holding = self.objections.get(&words::key(phrase))?.iter().filter(|(term, concepts, objection)| {
            let in_its_case = *objection == Objection::Project || !words::is_acronym(phrase) || term.capitals > 0;
            in_its_case
                && term.fit(words::wording(phrase)) < Fit::Reworded
                && (concepts.is_empty() || concepts.contains(&concept))
        });
        holding.map(|&(_, _, objection)| objection).max()
    }
}
