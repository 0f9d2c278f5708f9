//! The matcher against a plain one that follows every path, on random phases and documents.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use postil_jape::{Document, Symbol, Value};
use postil_text::Span;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::grammar;

const KINDS: &[&str] = &["A", "B"];
const VALUES: &[&str] = &["x", "y"];

#[derive(Debug, Clone)]
struct Mark {
    kind: &'static str,
    span: Span,
    value: &'static str,
}

/// Whether it is negated, a type, and perhaps a value.
type Test = (bool, &'static str, Option<&'static str>);

#[derive(Debug, Clone)]
enum Pattern {
    Element(Vec<Test>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat(Box<Pattern>, &'static str),
    Label(Box<Pattern>, &'static str),
}

type Bound = BTreeSet<(&'static str, usize)>;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    end: usize,
    steps: usize,
    bound: Bound,
}

impl Pattern {
    fn written(&self) -> String {
        let joined = |parts: &[Self], by| parts.iter().map(Self::written).collect::<Vec<_>>().join(by);
        let test = |&(negated, kind, value): &Test| {
            format!(
                "{}{kind}{}",
                if negated { "!" } else { "" },
                value.map_or(String::new(), |value| format!(".k == {value}"))
            )
        };
        match self {
            Self::Element(tests) => format!("{{{}}}", tests.iter().map(test).collect::<Vec<_>>().join(", ")),
            Self::Sequence(parts) => format!("({})", joined(parts, " ")),
            Self::Choice(parts) => format!("({})", joined(parts, " | ")),
            Self::Repeat(inside, mark) => format!("({}){mark}", inside.written()),
            Self::Label(inside, label) => format!("({}):{label}", inside.written()),
        }
    }

    fn follow(&self, marks: &[Mark], labels: &[&'static str], paths: &BTreeSet<Path>) -> BTreeSet<Path> {
        match self {
            Self::Element(tests) => paths.iter().flat_map(|path| consume(tests, marks, labels, path)).collect(),
            Self::Sequence(parts) => parts.iter().fold(paths.clone(), |paths, part| part.follow(marks, labels, &paths)),
            Self::Choice(parts) => parts.iter().flat_map(|part| part.follow(marks, labels, paths)).collect(),
            Self::Label(inside, label) => inside.follow(marks, &[labels, &[label]].concat(), paths),
            Self::Repeat(inside, mark) => {
                let wanted = match *mark {
                    "?" => 0..=1,
                    "*" => 0..=marks.len(),
                    "+" => 1..=marks.len(),
                    "[2]" => 2..=2,
                    _ => 1..=3,
                };
                let rounds =
                    std::iter::successors(Some(paths.clone()), |paths| Some(inside.follow(marks, labels, paths)));
                rounds.take(wanted.end() + 1).skip(*wanted.start()).flatten().collect()
            }
        }
    }
}

fn consume(tests: &[Test], marks: &[Mark], labels: &[&'static str], path: &Path) -> Vec<Path> {
    let next = marks.iter().map(|mark| mark.span.start).filter(|&start| start >= path.end).min();
    let here = (0..marks.len()).filter(|&id| Some(marks[id].span.start) == next);
    let fitting = |negated, kind| {
        let values: Vec<_> =
            tests.iter().filter(|test| (test.0, test.1) == (negated, kind)).map(|test| test.2).collect();
        let fits =
            |&id: &usize| marks[id].kind == kind && values.iter().flatten().all(|&value| value == marks[id].value);
        (!values.is_empty()).then(|| here.clone().filter(fits).collect::<Vec<_>>())
    };
    if KINDS.iter().filter_map(|kind| fitting(true, *kind)).any(|found| !found.is_empty()) {
        return Vec::new();
    }
    let mut needs: Vec<_> = KINDS.iter().filter_map(|kind| fitting(false, *kind)).collect();
    if needs.is_empty() {
        needs.push(here.clone().collect());
    }
    let take = |path: &Path, id: usize| {
        let bound = path.bound.iter().copied().chain(labels.iter().map(|&label| (label, id))).collect();
        Path { end: path.end.max(marks[id].span.end), steps: path.steps, bound }
    };
    let stepped = vec![Path { steps: path.steps + 1, ..path.clone() }];
    needs
        .iter()
        .fold(stepped, |paths, ids| paths.iter().flat_map(|path| ids.iter().map(|&id| take(path, id))).collect())
}

/// For each firing: its start, rule and end, and the bindings that it may have.
fn expected(control: &str, rules: &[(i64, Pattern)], marks: &[Mark]) -> Vec<((usize, usize, usize), Vec<Bound>)> {
    let (mut firings, mut resume) = (Vec::new(), 0);
    for start in marks.iter().map(|mark| mark.span.start).collect::<BTreeSet<_>>() {
        let from = BTreeSet::from([Path { end: start, ..Path::default() }]);
        let of_rule = |rule: usize| rules[rule].1.follow(marks, &[], &from).into_iter().map(move |path| (rule, path));
        let found: Vec<_> = (0..rules.len()).flat_map(of_rule).filter(|(_, path)| path.steps > 0).collect();
        let rank = |(rule, path): &&(usize, Path)| match control {
            "first" | "once" => (path.steps as i64, *rule as i64, -(path.end as i64)),
            _ => (-(path.end as i64), -rules[*rule].0, *rule as i64),
        };
        let Some(best) = found.iter().min_by_key(rank).filter(|_| start >= resume) else { continue };
        if matches!(control, "brill" | "all") {
            let mut distinct: Vec<_> =
                found.iter().map(|(rule, path)| (*rule, &path.bound, Reverse(path.end))).collect();
            distinct.sort();
            distinct.dedup_by_key(|(rule, bound, _)| (*rule, *bound));
            firings.extend(distinct.into_iter().map(|(rule, bound, end)| ((start, rule, end.0), vec![bound.clone()])));
        } else {
            let tied = found.iter().filter(|other| rank(other) == rank(&best));
            let fewest = tied.clone().map(|(_, path)| path.steps).min();
            let bindings = tied.filter(|(_, path)| Some(path.steps) == fewest).map(|(_, path)| path.bound.clone());
            firings.push(((start, best.0, best.1.end), bindings.collect()));
        }
        resume = match control {
            "all" => 0,
            "once" => usize::MAX,
            _ => best.1.end,
        };
    }
    firings.sort();
    firings
}

fn pattern() -> impl Strategy<Value = Pattern> {
    let test = (prop::bool::weighted(0.2), select(KINDS), option::weighted(0.4, select(VALUES)));
    vec(test, 1..3).prop_map(Pattern::Element).prop_recursive(4, 12, 3, |part| {
        prop_oneof![
            vec(part.clone(), 2..4).prop_map(Pattern::Sequence),
            vec(part.clone(), 2..3).prop_map(Pattern::Choice),
            (part.clone(), select(&["?", "*", "+", "[2]", "[1,3]"][..]))
                .prop_map(|(inside, mark)| Pattern::Repeat(inside.into(), mark)),
            (part, select(&["p", "q"][..])).prop_map(|(inside, label)| Pattern::Label(inside.into(), label)),
        ]
    })
}

fn mark() -> impl Strategy<Value = Mark> {
    (select(KINDS), 0..6_usize, 1..3_usize, select(VALUES)).prop_map(|(kind, start, length, value)| Mark {
        kind,
        span: Span::new(start, start + length),
        value,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(3000) })]

    #[test]
    fn the_matcher_fires_what_the_plain_one_does(
        control in select(&["appelt", "brill", "all", "first", "once"][..]),
        rules in vec((0..2_i64, pattern()), 1..4),
        marks in vec(mark(), 1..10),
    ) {
        let mut text = format!("Phase: P Options: control = {control}");
        for (number, (priority, pattern)) in rules.iter().enumerate() {
            text += &format!("\nRule: R{number} Priority: {priority} {} --> {{}}", pattern.written());
        }
        let (grammar, mut document, mut fired) = (grammar(&text), Document::new("0123456"), Vec::new());
        for mark in &marks {
            document.add(Symbol::new(mark.kind), mark.span, [(Symbol::new("k"), Value::from(mark.value))]);
        }
        grammar.run(&mut document, |firing| {
            let bound: Bound = firing.bound.iter().map(|&(label, id)| (label.name(), id as usize)).collect();
            fired.push(((firing.span.start, firing.rule.line - 2, firing.span.end), bound));
        }).unwrap();
        fired.sort();

        let expected = expected(control, &rules, &marks);
        prop_assert_eq!(fired.len(), expected.len(), "{}", text);
        for ((place, bound), (expected_place, allowed)) in fired.iter().zip(&expected) {
            prop_assert!(place == expected_place && allowed.contains(bound), "{text}\n{place:?} {bound:?}, not {expected_place:?} {allowed:?}");
        }
    }
}
