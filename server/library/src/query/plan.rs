//! From a query's terms to what can be looked up in a segment.

use std::ops::Bound;

use postil_files::{AtPath, Result};
use postil_vocab::Vocabulary;
use tantivy::query::{
    Bm25StatisticsProvider, EnableScoring, InvertedIndexRangeQuery, PhrasePrefixQuery, PhraseQuery, TermQuery, Weight,
};
use tantivy::schema::{Field, IndexRecordOption};

use super::parse::{Node, Operator};
use super::term::{Phrase, Role, Term, TextField};
use super::{QueryError, QueryResult};
use crate::store::{ABSTRACT, AUTHORS, JOURNAL, Key, Segment, TITLE};
use crate::{Concept, Library, Link};

const TITLE_BOOST: f32 = 2.0;
const MAX_NAME_WORDS: usize = 8;

pub(super) enum Lookup {
    Text { weight: Box<dyn Weight>, boost: f32 },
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
            Node::Leaf(Term::Loose(phrases)) => self.loose(phrases)?,
            Node::Leaf(Term::Text(field, phrase)) => text(self.library, *field, phrase)?,
            Node::Leaf(Term::Concept { name, role, explode }) => self.named(name, *role, *explode)?,
            Node::Leaf(Term::Years(first, last)) => Node::Leaf(Lookup::Years(*first, *last)),
            Node::Leaf(Term::Pmid(pmid)) => Node::Leaf(Lookup::Key(Key::pmid(*pmid))),
            Node::Leaf(Term::Doi(doi)) => Node::Leaf(Lookup::Key(Key::doi(doi))),
            Node::Leaf(Term::Retracted) => Node::Leaf(Lookup::Retracted),
            Node::Leaf(Term::Everything) => Node::Leaf(Lookup::Everything),
        })
    }

    /// As PubMed maps terms: the longest run of words that names a concept matches that concept, or all of its words.
    fn loose(&self, mut phrases: &[Phrase]) -> Result<Plan> {
        let mut parts = Vec::new();
        while !phrases.is_empty() {
            let name = |length: usize| phrases[..length].iter().map(|one| &*one.written).collect::<Vec<_>>().join(" ");
            let whole_words = phrases.iter().take(MAX_NAME_WORDS).take_while(|phrase| !phrase.is_prefix).count();
            let named =
                (1..=whole_words).rev().find_map(|length| Some((length, self.vocabulary.lookup(&name(length))?)));
            let length = named.map_or(1, |(length, _)| length);
            let words = phrases[..length].iter().map(|phrase| text(self.library, TextField::Any, phrase));
            let mut ways = vec![joined(Operator::And, words.collect::<Result<Vec<_>>>()?)];
            ways.extend(named.map(|(_, concept)| concepts(self.library, self.family(concept, true), Link::ANY)));
            ways.extend(name(length).parse().ok().map(|pmid| Node::Leaf(Lookup::Key(Key::pmid(pmid)))));
            parts.push(joined(Operator::Or, ways));
            phrases = &phrases[length..];
        }
        Ok(joined(Operator::And, parts))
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
    let score = (1.0 + library.len() as f32 / (having + 1) as f32).ln();
    Node::Leaf(Lookup::Concepts { concepts, roles, score })
}

pub(super) fn text(library: &Library, field: TextField, phrase: &Phrase) -> Result<Plan> {
    let Some(segment) = library.segments.first() else { return Ok(Node::Chain(Vec::new())) };
    let fields: &[Field] = match field {
        TextField::Any => &[TITLE, ABSTRACT, AUTHORS, JOURNAL],
        TextField::Title => &[TITLE],
        TextField::Abstract => &[ABSTRACT],
        TextField::TitleOrAbstract => &[TITLE, ABSTRACT],
        TextField::Author => &[AUTHORS],
        TextField::Journal => &[JOURNAL],
    };
    // "Swanson D" finds Swanson DR.
    let ends_in_initial = field == TextField::Author && phrase.words[1..].last().is_some_and(|word| word.len() <= 2);
    let statistics = Statistics(library);
    let scoring = EnableScoring::enabled_from_statistics_provider(&statistics, segment.text()?);
    let lookup = |&field: &Field| {
        let query = text_query(field, &phrase.words, phrase.is_prefix || ends_in_initial);
        let boost = if field == TITLE { TITLE_BOOST } else { 1.0 };
        Ok(Node::Leaf(Lookup::Text { weight: query.weight(scoring).at(&library.folder)?, boost }))
    };
    Ok(joined(Operator::Or, fields.iter().map(lookup).collect::<Result<Vec<_>>>()?))
}

fn text_query(field: Field, words: &[String], is_prefix: bool) -> Box<dyn tantivy::query::Query> {
    let term = |word: &String| tantivy::Term::from_field_text(field, word);
    match (words, is_prefix) {
        ([word], false) => Box::new(TermQuery::new(term(word), IndexRecordOption::WithFreqs)),
        ([start], true) => {
            let end = term(&format!("{start}{}", char::MAX));
            Box::new(InvertedIndexRangeQuery::new(Bound::Included(term(start)), Bound::Excluded(end)))
        }
        (_, false) => Box::new(PhraseQuery::new(words.iter().map(term).collect())),
        (_, true) => {
            let mut query = PhrasePrefixQuery::new(words.iter().map(term).collect());
            query.set_max_expansions(u32::MAX);
            Box::new(query)
        }
    }
}

/// Word frequencies over all segments, so that their scores compare.
pub(super) struct Statistics<'a>(pub &'a Library);

impl Statistics<'_> {
    fn sum(&self, of: impl Fn(&tantivy::Searcher) -> tantivy::Result<u64>) -> tantivy::Result<u64> {
        self.0.segments.iter().map(|segment| of(segment.text().map_err(std::io::Error::other)?)).sum()
    }
}

impl Bm25StatisticsProvider for Statistics<'_> {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        self.sum(|searcher| searcher.total_num_tokens(field))
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        self.sum(Bm25StatisticsProvider::total_num_docs)
    }

    fn doc_freq(&self, term: &tantivy::Term) -> tantivy::Result<u64> {
        self.sum(|searcher| searcher.doc_freq(term))
    }
}
