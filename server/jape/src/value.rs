use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// A feature's value, or a literal in a rule: Java's String, Long, Double and Boolean.
#[derive(Debug, Clone, PartialEq)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    Integer(i64),
    Decimal(f64),
    Boolean(bool),
    Foreign(Arc<Foreign>),
}

/// A value of any other type, which rules can copy and which is written back as it was read.
#[derive(Debug, PartialEq)]
pub struct Foreign {
    /// Its Java class, or none for a JSON list or object.
    pub class: Option<String>,
    pub text: String,
}

impl Value<'_> {
    #[inline]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
            Self::Integer(number) => Value::Integer(number),
            Self::Decimal(number) => Value::Decimal(number),
            Self::Boolean(truth) => Value::Boolean(truth),
            Self::Foreign(foreign) => Value::Foreign(foreign),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// As Java would parse its string form, so a decimal is never an integer.
    pub(crate) fn to_integer(&self) -> Option<i64> {
        match self {
            Self::Integer(number) => Some(*number),
            Self::Text(text) => text.parse().ok(),
            Self::Foreign(foreign) => foreign.text.parse().ok(),
            Self::Decimal(_) | Self::Boolean(_) => None,
        }
    }

    pub fn to_decimal(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Decimal(number) => Some(*number),
            Self::Text(text) => parse_decimal(text),
            Self::Foreign(foreign) => parse_decimal(&foreign.text),
            Self::Boolean(_) => None,
        }
    }
}

/// Java's decimals may end in `f` or `d`. Rust would also read the words "inf" and "nan".
pub(crate) fn parse_decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    digits.ends_with(|last: char| last.is_ascii_digit() || last == '.').then(|| digits.parse().ok())?
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(Cow::Owned(text))
    }
}

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Decimal(number) => write!(f, "{number:?}"),
            Self::Boolean(truth) => truth.fmt(f),
            Self::Foreign(foreign) => foreign.text.fmt(f),
        }
    }
}
