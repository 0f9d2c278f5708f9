//! Lists of `{"type", "start", "end", "features"}`, with offsets in code points.
//!
//! A corpus can hold millions, so strings are borrowed and features go straight into the document.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use postil_text::{Offsets, Span, Unit};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Part;
use crate::{Document, Foreign, Id, Symbol, Value};

/// A text with the annotations that a JSON list gives it.
pub fn read<'a>(text: &'a str, list: &'a str) -> Result<Document<'a>, String> {
    let mut reader =
        Reader { document: Document::new(text), offsets: Offsets::new(text, Unit::CodePoint), features: Vec::new() };
    reader.document.reserve(list.len() / 64, list.len() / 24);
    match serde_json::Deserializer::from_str(list).deserialize_seq(List(&mut reader)) {
        Ok(()) => Ok(reader.document),
        Err(error) => {
            // serde's column counts from the list's start, not from the row's.
            let why = error.to_string();
            Err(format!(
                "annotation {}: {}",
                reader.document.next_id() + 1,
                why.split(" at line ").next().unwrap_or(&why)
            ))
        }
    }
}

struct Reader<'a> {
    document: Document<'a>,
    offsets: Offsets,
    features: Vec<(Symbol, Value<'a>)>,
}

struct List<'r, 'a>(&'r mut Reader<'a>);
struct One<'r, 'a>(&'r mut Reader<'a>);
struct Features<'r, 'a>(&'r mut Vec<(Symbol, Value<'a>)>);
struct Name;
struct FeatureValue;

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Type,
    Start,
    End,
    Features,
    #[serde(other)]
    Other,
}

/// Lets a visitor say how it is to be called.
struct Seed<V>(V);

impl<'a, V: Visitor<'a>> DeserializeSeed<'a> for Seed<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<V::Value, D::Error> {
        json.deserialize_any(self.0)
    }
}

macro_rules! expecting {
    ($value:ty, $what:literal) => {
        type Value = $value;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str($what)
        }
    };
}

impl<'a> Visitor<'a> for List<'_, 'a> {
    expecting!((), "a list of annotations");

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Seed(One(self.0)))?.is_some() {}
        Ok(())
    }
}

impl<'a> Visitor<'a> for One<'_, 'a> {
    expecting!((), "an object with a type, a start and an end");

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<(), A::Error> {
        let Reader { document, offsets, features } = self.0;
        let (mut kind, mut start, mut end) = (None, None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Type => kind = Some(fields.next_value_seed(Seed(Name))?),
                Field::Start => start = Some(fields.next_value::<usize>()?),
                Field::End => end = Some(fields.next_value::<usize>()?),
                Field::Features => fields.next_value_seed(Seed(Features(features)))?,
                Field::Other => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        let (Some(kind), Some(start), Some(end)) = (kind, start, end) else {
            return Err(Error::custom("it needs a \"type\", a \"start\" and an \"end\""));
        };
        let length = offsets.to_units(document.text().len());
        if start > end || end > length {
            return Err(Error::custom(format!("{start} to {end} is no span of a text of {length} code points")));
        }
        document.add(kind, Span::new(offsets.to_byte(start), offsets.to_byte(end)), features.drain(..));
        Ok(())
    }
}

impl<'a> Visitor<'a> for Features<'_, 'a> {
    expecting!((), "an object of features");

    fn visit_map<A: MapAccess<'a>>(self, mut features: A) -> Result<(), A::Error> {
        while let Some((name, value)) = features.next_entry_seed(Seed(Name), Seed(FeatureValue))? {
            self.0.extend(value.map(|value| (name, value)));
        }
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

impl Visitor<'_> for Name {
    expecting!(Symbol, "a name");

    fn visit_str<E>(self, name: &str) -> Result<Symbol, E> {
        Ok(Symbol::new(name))
    }
}

fn foreign(json: impl ToString) -> Option<Value<'static>> {
    Some(Value::Foreign(Arc::new(Foreign { class: None, text: json.to_string() })))
}

impl<'a> Visitor<'a> for FeatureValue {
    expecting!(Option<Value<'a>>, "a feature's value");

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Self::Value, E> {
        Ok(Some(Value::Text(Cow::Borrowed(text))))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Some(text.to_owned().into()))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Some(Value::Boolean(truth)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(Value::Integer(number)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.try_into().map_or_else(|_| foreign(number), |number| Some(Value::Integer(number))))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(Value::Decimal(number)))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, list: A) -> Result<Self::Value, A::Error> {
        serde_json::Value::deserialize(SeqAccessDeserializer::new(list)).map(foreign)
    }

    fn visit_map<A: MapAccess<'a>>(self, object: A) -> Result<Self::Value, A::Error> {
        serde_json::Value::deserialize(MapAccessDeserializer::new(object)).map(foreign)
    }
}

/// Serialises as the list of the parts' annotations.
pub struct Annotations<'w> {
    pub text: &'w str,
    pub parts: &'w [Part<'w>],
}

/// Serialises as an object.
pub struct FeaturesOf<'w>(pub &'w Document<'w>, pub Id);

#[derive(Serialize)]
struct Written<'w> {
    r#type: &'static str,
    start: usize,
    end: usize,
    features: FeaturesOf<'w>,
}

impl Serialize for Annotations<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let offsets = &Offsets::new(self.text, Unit::CodePoint);
        json.collect_seq(self.parts.iter().flat_map(|part| {
            part.annotations().map(|(id, span)| Written {
                r#type: part.document[id].kind.name(),
                start: offsets.to_units(span.start),
                end: offsets.to_units(span.end),
                features: FeaturesOf(&part.document, id),
            })
        }))
    }
}

impl Serialize for FeaturesOf<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_map(self.0.features(self.1).map(|(name, value)| (name.name(), value)))
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => json.serialize_str(text),
            Self::Integer(number) => json.serialize_i64(*number),
            Self::Decimal(number) => json.serialize_f64(*number),
            Self::Boolean(truth) => json.serialize_bool(*truth),
            // Java's other numbers, such as Integer, read as JSON too.
            Self::Foreign(foreign) => match serde_json::from_str::<serde_json::Value>(&foreign.text) {
                Ok(parsed) => parsed.serialize(json),
                Err(_) => json.serialize_str(&foreign.text),
            },
        }
    }
}
