//! Reads maps, lists and the scalars that JSON itself has.

use std::ops::RangeInclusive;

use super::{
    faults::{
        A_BOOLEAN, A_STRING, A_WHOLE_NUMBER, MISSING_FIELD, missing, out_of_range, unknown_field, unknown_value,
        wrong_type,
    },
    given::Given,
};
use crate::{
    document::{Field, Value},
    model::finding::{Doubt, Finding, Findings},
};

pub const MAX_INT32: i64 = i32::MAX as i64;

/// Reads a map whose keys are all known, and warns of any other. It binds a variable to each key:
///
/// ```text
/// record!(reader, spec => { min: "minReplicas", max: "maxReplicas" });
/// ```
macro_rules! record {
    ($reader:expr, $map:expr => { $($variable:ident: $key:literal),+ $(,)? }) => {
        let [$($variable),+] = $reader.record($map, &[$($key),+]);
    };
}
pub(crate) use record;

#[derive(Debug, Default)]
pub struct Reader {
    pub findings: Findings,
}

impl Reader {
    pub fn add(&mut self, finding: Finding) {
        self.findings.add(finding);
    }

    /// Runs `read`, and then `amend` on each finding that it made.
    pub fn amending<T>(&mut self, amend: impl FnMut(&mut Finding), read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.findings.as_slice().len();
        let result = read(self);
        self.findings.amend_since(start, amend);
        result
    }

    /// Use it through `record!`, which keeps each key beside its variable.
    #[inline]
    pub fn record<'a, const N: usize>(&mut self, field: Field<'a>, keys: &[&'static str; N]) -> [Field<'a>; N] {
        self.map(field).pick(keys, |_, other| self.add(unknown_field(other, keys, &self.findings)))
    }

    #[inline]
    pub fn map<'a>(&mut self, field: Field<'a>) -> Field<'a> {
        if !matches!(field.value(), Value::Map | Value::Absent | Value::Unknown) {
            self.add(wrong_type(field, "a map"));
        }
        field
    }

    /// Reads a map of strings.
    pub fn string_map<'a>(&mut self, field: Field<'a>) -> Field<'a> {
        self.map(field).entries().for_each(|(_, value)| _ = self.text(value));
        field
    }

    pub fn list<'a>(&mut self, field: Field<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
        if !matches!(field.value(), Value::List | Value::Absent | Value::Unknown) {
            self.add(wrong_type(field, "a list"));
        }
        field.items()
    }

    /// Reads a list that needs an item.
    pub fn required_list<'a>(&mut self, field: Field<'a>, effect: &str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        if field.is_absent() || (field.value() == Value::List && field.items().next().is_none()) {
            let message = format!("the list is empty or missing, so {effect}");
            self.add(Finding::new(&MISSING_FIELD, field, message, "add an entry"));
        }
        self.list(field)
    }

    /// Tells whether a required field is there. `effect` completes "it is missing, so ...".
    #[inline]
    pub fn require(&mut self, field: Field, effect: &str) -> bool {
        if field.is_absent() {
            self.add(missing(field, effect));
        }
        !field.is_absent()
    }

    #[inline]
    pub fn text<'a>(&mut self, field: Field<'a>) -> Given<&'a str> {
        match field.value() {
            Value::Text(text) => Given::Known(text),
            _ => self.not_of_type(field, A_STRING),
        }
    }

    #[inline]
    pub fn required_text<'a>(&mut self, field: Field<'a>, effect: &str) -> Option<&'a str> {
        let text = self.text(field).non_empty();
        if text.is_absent() {
            self.add(missing(field, effect));
        }
        text.known()
    }

    pub fn boolean(&mut self, field: Field) -> Given<bool> {
        match field.value() {
            Value::Bool(value) => Given::Known(value),
            _ => self.not_of_type(field, A_BOOLEAN),
        }
    }

    pub fn integer(&mut self, field: Field, range: RangeInclusive<i64>) -> Given<i64> {
        match field.value() {
            Value::Number(number) if let Some(value) = whole_number(number) => {
                Given::Known(value).then(|value| self.within(field, value, range))
            }
            _ => self.not_of_type(field, A_WHOLE_NUMBER),
        }
    }

    pub fn required_integer(&mut self, field: Field, range: RangeInclusive<i64>, effect: &str) -> Option<i64> {
        self.require(field, effect);
        self.integer(field, range).known()
    }

    pub fn within(&mut self, field: Field, value: i64, range: RangeInclusive<i64>) -> Option<i64> {
        if range.contains(&value) {
            return Some(value);
        }
        let (low, high) = range.into_inner();
        let allowed =
            if value < low && high >= MAX_INT32 { format!("at least {low}") } else { format!("{low} to {high}") };
        self.add(out_of_range(field, &allowed));
        None
    }

    /// Reads one of a few words. An empty string is no word.
    pub fn choice(&mut self, field: Field, words: &[&'static str]) -> Given<&'static str> {
        self.text(field).then(|text| self.one_of(field, text, words))
    }

    /// The same, where only the newer schemas of `program` refuse an empty word, and the older ones take the default.
    pub fn choice_or_empty(
        &mut self,
        field: Field,
        words: &[&'static str],
        program: &'static str,
    ) -> Given<&'static str> {
        let doubt = (field.text() == Some("")).then_some(Doubt::Version(program));
        self.amending(|finding| finding.doubt = doubt, |reader| reader.choice(field, words))
    }

    pub fn one_of(&mut self, field: Field, text: &str, words: &[&'static str]) -> Option<&'static str> {
        let word = words.iter().copied().find(|word| *word == text);
        if word.is_none() {
            self.add(unknown_value(field, text, words, &self.findings));
        }
        word
    }

    /// Reads one of a few words, as the value that stands beside it.
    pub fn variant<T: Copy, const N: usize>(&mut self, field: Field, variants: &[(&'static str, T); N]) -> Given<T> {
        let word = self.choice(field, &variants.map(|(word, _)| word));
        word.then(|word| variants.iter().find(|(known, _)| *known == word).map(|(_, variant)| *variant))
    }

    #[inline]
    pub(super) fn not_of_type<T>(&mut self, field: Field, expected: &str) -> Given<T> {
        match field.value() {
            Value::Absent => return Given::Absent,
            Value::Unknown => {}
            _ => self.add(wrong_type(field, expected)),
        }
        Given::Unknown
    }
}

/// The value of a JSON number without a fraction. One that is too large saturates.
pub fn whole_number(number: &str) -> Option<i64> {
    let as_float = || number.parse::<f64>().ok().filter(|value| value.fract() == 0.0).map(|value| value as i64);
    number.parse().ok().or_else(as_float)
}
