//! From a query's terms to what can be looked up in a segment.

use postil_vocab::Vocabulary;

use super::parse::{Node, Operator};
use super::term::{Phrase, Role, Term, TextField};
use super::{QueryError, QueryResult};
use crate::store::{Field, Key, Segment};
use crate::{Concept, Library, Link};

const TITLE_BOOST: f32 = 2.0;
const MAX_NAME_WORDS: usize = 8;

pub(super) enum Lookup {
    Text { field: Field, words: Vec<String>, is_prefix: bool, weight: f32 },
    Concepts { concepts: Vec<Concept>, roles: u32, score: f32 },
    Years(u16, u16),
    Key(Key),
    Retracted,
    Everything,
}

pub(super) type Plan = Node<Lookup>;

pub(super) fn joined(operator: Operator, parts: impl IntoIterator<Item = Plan>) -> Plan {
    let operators = std::iter::once(Operator::Or).chain(std::iter::repeat(operator));
    Node::Chain(operators.zip(parts).collect())
}

pub(super) struct Planner<'a> {
    pub library: &'a Library,
    pub vocabulary: &'a Vocabulary,
}

impl Planner<'_> {
    pub(super) fn plan(&self, node: &Node<Term>) -> QueryResult<Plan> {
        Ok(match node {
            Node::Chain(steps) => {
                let steps = steps.iter().map(|(operator, node)| Ok((*operator, self.plan(node)?)));
                Node::Chain(steps.collect::<QueryResult<_>>()?)
            }
            Node::Leaf(Term::Loose(phrases)) => self.loose(phrases),
            Node::Leaf(Term::Text(TextField::Author, phrase)) => self.author(phrase),
            Node::Leaf(Term::Text(field, phrase)) => text(self.library, *field, phrase),
            Node::Leaf(Term::Concept { name, role, explode }) => self.named(name, *role, *explode)?,
            Node::Leaf(Term::Years(first, last)) => Node::Leaf(Lookup::Years(*first, *last)),
            Node::Leaf(Term::Pmid(pmid)) => Node::Leaf(Lookup::Key(Key::pmid(*pmid))),
            Node::Leaf(Term::Doi(doi)) => Node::Leaf(Lookup::Key(Key::doi(doi))),
            Node::Leaf(Term::Retracted) => Node::Leaf(Lookup::Retracted),
            Node::Leaf(Term::Everything) => Node::Leaf(Lookup::Everything),
        })
    }

    /// As PubMed maps terms: the longest run of words that names a concept matches that concept, or all of its words.
    fn loose(&self, mut phrases: &[Phrase]) -> Plan {
        let mut parts = Vec::new();
        while !phrases.is_empty() {
            let name = |length: usize| phrases[..length].iter().map(|one| &*one.written).collect::<Vec<_>>().join(" ");
            let whole_words = phrases.iter().take(MAX_NAME_WORDS).take_while(|phrase| !phrase.is_prefix).count();
            let named =
                (1..=whole_words).rev().find_map(|length| Some((length, self.vocabulary.lookup(&name(length))?)));
            let length = named.map_or(1, |(length, _)| length);
            let words = phrases[..length].iter().map(|phrase| text(self.library, TextField::Any, phrase));
            let mut ways = vec![joined(Operator::And, words)];
            ways.extend(named.map(|(_, concept)| concepts(self.library, self.family(concept, true), Link::ANY)));
            ways.extend(name(length).parse().ok().map(|pmid| Node::Leaf(Lookup::Key(Key::pmid(pmid)))));
            let year = name(length).parse().ok().filter(|year| (1800..2200).contains(year));
            ways.extend(year.map(|year| Node::Leaf(Lookup::Years(year, year))));
            parts.push(joined(Operator::Or, ways));
            phrases = &phrases[length..];
        }
        joined(Operator::And, parts)
    }

    /// The index has initials only, so the last word of "smith john" may be a forename.
    fn author(&self, name: &Phrase) -> Plan {
        let mut with_initial = name.clone();
        if let [_, .., last] = &mut with_initial.words[..]
            && last.chars().count() > 3
        {
            *last = last.chars().take(1).collect();
        }
        let mut spellings = vec![name, &with_initial];
        spellings.dedup();
        joined(Operator::Or, spellings.into_iter().map(|name| text(self.library, TextField::Author, name)))
    }

    fn named(&self, name: &str, role: Role, explode: bool) -> QueryResult<Plan> {
        let library = self.library;
        let known = self.vocabulary.lookup(name);
        let mut found = known.map(|concept| self.family(concept, explode)).unwrap_or_default();
        // The library may hold headings that the vocabulary lacks, or hold one under an id that has since been retired.
        let heading = known.map_or(name.into(), |concept| concept.name());
        let is_stray = |&concept: &Concept| {
            library.name(concept).eq_ignore_ascii_case(&heading) && self.vocabulary.get(library.id(concept)).is_none()
        };
        found.extend((0..library.concept_count() as u32).map(Concept).filter(is_stray));
        found.extend([name.to_owned(), format!("MESH:{name}")].iter().filter_map(|id| library.concept(id)));
        if known.is_none() && found.is_empty() {
            let hint = match name {
                _ if name.contains('/') => "the library keeps no subheadings, so leave out the / and what follows",
                _ if name.contains('*') => "a heading takes no *",
                _ => "to find the words, use [tiab]",
            };
            return Err(QueryError::UnknownHeading { name: name.to_owned(), hint });
        }
        let roles = match role {
            // A supplementary concept is never a heading.
            Role::Heading if known.is_some_and(|concept| concept.id().starts_with("MESH:C")) => Link::SUBSTANCE,
            Role::Heading => Link::HEADING,
            Role::Major => Link::MAJOR,
            Role::Substance => Link::SUBSTANCE,
            Role::Any => Link::ANY,
        };
        Ok(concepts(library, found, roles))
    }

    fn family(&self, concept: postil_vocab::Concept, explode: bool) -> Vec<Concept> {
        let below = if explode { self.vocabulary.descendants(concept) } else { Vec::new() };
        below.into_iter().chain([concept]).filter_map(|concept| self.library.concept(&concept.id())).collect()
    }
}

/// The rarer the concepts, the more they weigh, as words do.
pub(super) fn concepts(library: &Library, concepts: Vec<Concept>, roles: u32) -> Plan {
    let postings = |segment: &Segment| concepts.iter().map(|&one| segment.postings(one).len()).sum::<usize>();
    let having: usize = library.segments.iter().map(postings).sum();
    let score = rarity(library, having);
    Node::Leaf(Lookup::Concepts { concepts, roles, score })
}

pub(super) fn text(library: &Library, field: TextField, phrase: &Phrase) -> Plan {
    let fields: &[Field] = match field {
        TextField::Any => &Field::ALL,
        TextField::Title => &[Field::Title],
        TextField::Abstract => &[Field::Abstract],
        TextField::TitleOrAbstract => &[Field::Title, Field::Abstract],
        TextField::Author => &[Field::Authors],
        TextField::Journal => &[Field::Journal],
    };
    // "Swanson D" finds Swanson DR.
    let ends_in_initial = field == TextField::Author && phrase.words[1..].last().is_some_and(|word| word.len() <= 2);
    let (words, is_prefix) = (&phrase.words, phrase.is_prefix || ends_in_initial);
    let having =
        |(at, word): (usize, &String)| papers_having(library, fields, word, is_prefix && at + 1 == words.len());
    let weight: f32 = words.iter().enumerate().map(|word| rarity(library, having(word))).sum();
    let lookup = |&field: &Field| {
        let weight = if field == Field::Title { TITLE_BOOST * weight } else { weight };
        Node::Leaf(Lookup::Text { field, words: words.clone(), is_prefix, weight })
    };
    joined(Operator::Or, fields.iter().map(lookup))
}

/// In the field where the word is commonest, and over all segments, so that their scores compare.
pub(super) fn papers_having(library: &Library, fields: &[Field], word: &str, is_prefix: bool) -> usize {
    let in_field = |&field| library.segments.iter().map(|segment| segment.text(field).row_count(word, is_prefix)).sum();
    fields.iter().map(in_field).max().unwrap_or(0)
}

fn rarity(library: &Library, papers: usize) -> f32 {
    let rows: usize = library.segments.iter().map(Segment::len).sum();
    (1.0 + rows as f32 / (papers + 1) as f32).ln()
}
