//! Tests on one annotation, with GATE's conversions between types.

use std::cell::Cell;
use std::cmp::Ordering;

use postil_text::Span;

use crate::compile::{Condition, Constraint, Meta, Property};
use crate::{Document, Id, Value};

pub(super) struct Judge<'j> {
    pub document: &'j Document<'j>,
    /// Set when a regular expression reaches its limit, so that its answer is unknown.
    pub gave_up: Cell<bool>,
}

impl Judge<'_> {
    #[inline(always)]
    pub(super) fn fits(&self, constraint: &Constraint, id: Id) -> bool {
        self.document[id].kind == constraint.kind
            && constraint.conditions.iter().all(|condition| match condition {
                // Most tests are of this form.
                Condition::Equal { property: Property::Feature(name), literal: Value::Text(wanted), negated } => {
                    self.document.with_text(id, *name, |text| text == wanted).unwrap_or(false) != *negated
                }
                _ => self.meets(condition, id, &|_| true),
            })
    }

    /// A contextual test looks only at the annotations in `scope`: in GATE, a nested one sees its outer test's.
    fn meets(&self, condition: &Condition, id: Id, scope: &dyn Fn(Id) -> bool) -> bool {
        let document = self.document;
        match condition {
            Condition::Equal { property, literal, negated } => {
                read(document, id, *property).is_some_and(|value| equal(&value, literal)) != *negated
            }
            Condition::Order { property, literal, wanted, or_equal } => read(document, id, *property)
                .and_then(|value| compare(&value, literal))
                .is_some_and(|order| order == *wanted || (*or_equal && order.is_eq())),
            Condition::Regex { property, regex, negated } => {
                let value = read(document, id, *property).unwrap_or("".into());
                let found = value.as_text().map(|text| regex.is_match(text));
                found.is_some_and(|found| {
                    found.inspect_err(|_| self.gave_up.set(true)).is_ok_and(|found| found != *negated)
                })
            }
            Condition::Context { within, other, negated } => {
                let span = document[id].span;
                let related = |id: Id| {
                    let (kind, its) = (document[id].kind, document[id].span);
                    kind == other.kind && scope(id) && if *within { its.contains(span) } else { span.contains(its) }
                };
                let fits = |id| scope(id) && other.conditions.iter().all(|inner| self.meets(inner, id, &related));
                let found = match within {
                    true => document.covering(other.kind, span).any(fits),
                    false => document.inside(other.kind, span).any(fits),
                };
                found != *negated
            }
        }
    }
}

#[inline]
pub(super) fn read<'d>(document: &'d Document, id: Id, property: Property) -> Option<Value<'d>> {
    match property {
        Property::Feature(name) => document.feature(id, name),
        Property::Meta(meta) => Some(measure(document, document[id].span, meta)),
    }
}

pub(super) fn measure<'a>(document: &Document<'a>, span: Span, meta: Meta) -> Value<'a> {
    let text = document.covered(span);
    match meta {
        Meta::String => Value::Text(text),
        Meta::Length => text.encode_utf16().count().into(),
        Meta::CleanString => {
            let words = text.trim_matches(|character| character <= ' ').split([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").into()
        }
    }
}

/// A string is parsed to the literal's type. Nothing else converts.
#[inline]
fn equal(value: &Value, literal: &Value) -> bool {
    match (value, literal) {
        (Value::Text(text), Value::Text(wanted)) => text == wanted,
        (Value::Text(text), Value::Boolean(wanted)) => text.eq_ignore_ascii_case("true") == *wanted,
        (Value::Text(_), _) => compare(value, literal) == Some(Ordering::Equal),
        _ => value == literal,
    }
}

fn compare(value: &Value, literal: &Value) -> Option<Ordering> {
    match (value, literal) {
        (Value::Text(text), Value::Text(bound)) => Some(text.encode_utf16().cmp(bound.encode_utf16())),
        (Value::Boolean(truth), Value::Boolean(bound)) => Some(truth.cmp(bound)),
        (_, Value::Integer(bound)) => Some(value.to_integer()?.cmp(bound)),
        (_, Value::Decimal(bound)) => Some(value.to_decimal()?.total_cmp(bound)),
        _ => None,
    }
}
