//! Lists of words and phrases, which become `Lookup` annotations.

use std::cmp::Reverse;
use std::path::Path;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use fancy_regex::Regex;
use postil_text::Span;
use postil_text::filler::{HIDDEN, PADDING};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::symbol::{LANGUAGE, LOOKUP, MAJOR_TYPE, MINOR_TYPE};
use crate::{Document, Loader, SourceFile, Symbol, Value, java_regex};

/// GATE's options, with its defaults.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GazetteerOptions {
    pub case_sensitive: bool,
    pub whole_words_only: bool,
    pub longest_match_only: bool,
    /// What comes before each of an entry's features. Empty if entries have none.
    pub feature_separator: String,
}

impl Default for GazetteerOptions {
    fn default() -> Self {
        Self { case_sensitive: true, whole_words_only: true, longest_match_only: true, feature_separator: ":".into() }
    }
}

/// The annotation that an entry stands for. The plain entries of a list share one.
#[derive(Clone, PartialEq)]
struct Lookup {
    kind: Symbol,
    features: Vec<(Symbol, Value<'static>)>,
}

pub struct Gazetteer {
    options: GazetteerOptions,
    lookups: Vec<Lookup>,
    phrases: AhoCorasick,
    lookups_of_phrase: Vec<Vec<usize>>,
    expressions: Vec<(Regex, usize)>,
}

#[derive(Default)]
struct Entries {
    lookups: Vec<Lookup>,
    phrases: FxHashMap<String, Vec<usize>>,
    expressions: Vec<(Regex, usize)>,
}

impl Gazetteer {
    /// Loads a `lists.def` and its lists. What is wrong with them goes to the loader.
    pub fn load(loader: &mut Loader, path: &Path, options: GazetteerOptions) -> Option<Self> {
        let index = loader.open(path)?;
        let (mut entries, mut listed) = (Entries::default(), FxHashSet::default());
        for (span, line) in index.lines() {
            let mut fields: Vec<_> = line.split(':').collect();
            fields[0] = fields[0].trim();
            if let Some(field) = fields.iter().find(|field| field.trim() != **field) {
                loader.warn(&index, span, format!("the space in {field:?} is part of the value that rules must test"));
            }
            if fields.len() < 2 {
                loader.error(&index, span, "a list needs a major type, as in drugs.lst:drug");
            } else if !listed.insert(fields[0]) {
                loader.warn(&index, span, format!("{} is listed above, so this line is ignored", fields[0]));
            } else if let Some(list) = loader.open_listed(&index, span, fields[0]) {
                let kind = fields.get(4).filter(|name| !name.is_empty()).map_or(LOOKUP, |name| Symbol::new(name));
                let values = fields[1..].iter().map(|field| Value::from(field.to_string()));
                let features = [MAJOR_TYPE, MINOR_TYPE, LANGUAGE].into_iter().zip(values).collect();
                entries.add_list(loader, &list, Lookup { kind, features }, &options);
            }
        }
        let (phrases, lookups_of_phrase): (Vec<_>, _) = entries.phrases.into_iter().unzip();
        let phrases = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).prefilter(false).build(phrases);
        let phrases = phrases.map_err(|error| loader.error(&index, Span::default(), error)).ok()?;
        Some(Self { options, lookups: entries.lookups, phrases, lookups_of_phrase, expressions: entries.expressions })
    }

    pub fn run<'a>(&'a self, document: &mut Document<'a>) {
        let text = document.text();
        let mut found = Vec::new();
        let folded = Folded::new(text, self.options.case_sensitive);
        for hit in self.phrases.find_overlapping_iter(&folded.text) {
            if self.stands_alone(&folded.text, hit.range().into()) {
                let span = folded.span_in(text, hit.range().into());
                found.extend(self.lookups_of_phrase[hit.pattern()].iter().map(|&lookup| (span, lookup)));
            }
        }
        if !self.expressions.is_empty() {
            let folded = Folded::new(text, true);
            for (expression, lookup) in &self.expressions {
                let hits = expression.find_iter(&folded.text).map_while(Result::ok).map(|hit| Span::from(hit.range()));
                let hits = hits.filter(|&hit| !hit.is_empty() && self.stands_alone(&folded.text, hit));
                found.extend(hits.map(|hit| (folded.span_in(text, hit), *lookup)));
            }
        }
        found.sort_unstable_by_key(|&(span, lookup)| (span.start, Reverse(span.end), lookup));
        for rivals in found.chunk_by(|a, b| a.0.start == b.0.start) {
            for &(span, lookup) in rivals {
                if span == rivals[0].0 || !self.options.longest_match_only {
                    let Lookup { kind, features } = &self.lookups[lookup];
                    document.add(*kind, span, features.iter().map(|(name, value)| (*name, value.borrowed())));
                }
            }
        }
    }

    /// Digits are boundaries, so that `mg` is found in `5mg`.
    fn stands_alone(&self, text: &str, hit: Span) -> bool {
        let in_word = |character: char| character.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&character);
        !self.options.whole_words_only
            || !(text[..hit.start].ends_with(in_word) || text[hit.end..].starts_with(in_word))
    }
}

impl Entries {
    fn add_list(&mut self, loader: &mut Loader, list: &SourceFile, plain: Lookup, options: &GazetteerOptions) {
        let of_expressions = list.path.extension().is_some_and(|extension| extension == "regex");
        let separator = if of_expressions { "\t" } else { &options.feature_separator };
        let shared = self.lookups.len();
        self.lookups.push(plain);
        for (span, line) in list.lines() {
            let (entry, lookup) = match line.split_once(separator).filter(|_| !separator.is_empty()) {
                None => (line, shared),
                Some((entry, features)) => match self.lookups[shared].with(features, separator) {
                    Ok(lookup) => {
                        self.lookups.push(lookup);
                        (entry, self.lookups.len() - 1)
                    }
                    Err(message) => {
                        loader.error(list, span, message);
                        continue;
                    }
                },
            };
            if of_expressions {
                let flags = if options.case_sensitive { "" } else { "(?i)" };
                match java_regex::compile(&format!("{flags}{entry}"), false) {
                    Ok(expression) => self.expressions.push((expression, lookup)),
                    Err(message) => loader.error(list, span, message),
                }
            } else if !entry.is_empty() {
                if entry.trim() != entry {
                    loader.warn(list, span, "the space around this entry is part of it, so it will seldom match");
                }
                let phrase = entry.chars().map(|character| fold(character, options.case_sensitive)).collect();
                let known = self.phrases.entry(phrase).or_default();
                if known.iter().all(|&other| self.lookups[other].features != self.lookups[lookup].features) {
                    known.push(lookup);
                }
            }
        }
    }
}

impl Lookup {
    fn with(&self, features: &str, separator: &str) -> Result<Self, String> {
        let mut lookup = self.clone();
        for feature in features.split(separator).filter(|feature| !feature.trim().is_empty()) {
            let Some((name, value)) = feature.split_once('=') else {
                return Err(format!(
                    "after {separator:?} comes a feature, written name=value, but this is {feature:?}"
                ));
            };
            if !name.trim().is_empty() && !value.trim().is_empty() {
                let name = Symbol::new(name.trim());
                lookup.features.retain(|(other, _)| *other != name);
                lookup.features.push((name, value.trim().to_owned().into()));
            }
        }
        Ok(lookup)
    }
}

#[inline]
fn fold(character: char, case_sensitive: bool) -> char {
    match character {
        _ if character.is_whitespace() => ' ',
        _ if case_sensitive => character,
        _ if character.is_ascii() => character.to_ascii_uppercase(),
        _ => Some(character.to_uppercase())
            .filter(|upper| upper.len() == 1)
            .and_then(Iterator::last)
            .unwrap_or(character),
    }
}

/// A text as entries see it: without markup, and with one space for each run of them.
struct Folded {
    text: String,
    /// Where the two texts fall out of step: an offset here, and the same place in the source.
    shifts: Vec<(usize, usize)>,
}

impl Folded {
    fn new(source: &str, case_sensitive: bool) -> Self {
        let (mut text, mut shifts) = (String::with_capacity(source.len()), vec![(0, 0)]);
        let (mut expected, mut previous) = (0, '\0');
        for (at, character) in source.char_indices() {
            let folded = fold(character, case_sensitive);
            if folded == char::from(HIDDEN) || folded == char::from(PADDING) || (folded == ' ' && previous == ' ') {
                continue;
            }
            if at != expected {
                shifts.push((text.len(), at));
            }
            text.push(folded);
            (expected, previous) = (at + folded.len_utf8(), folded);
        }
        Self { text, shifts }
    }

    fn span_in(&self, source: &str, span: Span) -> Span {
        let in_source = |at: usize| {
            let (here, there) = self.shifts[self.shifts.partition_point(|&(here, _)| here <= at) - 1];
            there + at - here
        };
        let last = in_source(span.end - self.text[span].chars().next_back().map_or(0, char::len_utf8));
        let mut after = source[last..].chars();
        after.next();
        Span::new(in_source(span.start), source.len() - after.as_str().trim_start_matches(char::from(PADDING)).len())
    }
}
