//! A field that has a default. The patch and the rules both read it from here, so they cannot disagree.

use std::fmt::Display;

use indoc::indoc;

use crate::{
    document::{Field, Value},
    families::reader::{Given, Reader, out_of_range},
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::Duration,
};

#[derive(Clone, Copy)]
pub struct Defaulted<'a> {
    pub field: Field<'a>,
    /// What the patch stores there, if anything.
    pub fill: Option<&'a str>,
}

impl<'a> Defaulted<'a> {
    #[inline]
    pub fn new(field: Field<'a>, default: &'a str) -> Self {
        Self { field, fill: is_unset(field).then_some(default) }
    }

    /// Judges a duration that someone wrote. A default is known to be valid.
    pub fn read_duration(field: Field<'a>, default: &'a str, reader: &mut Reader) -> Self {
        if let Given::Known(text) = reader.text(field).non_empty()
            && reader.parse_duration(field, text).is_some_and(|value| value < Duration::ZERO)
        {
            reader.add(out_of_range(field, "0s or more"));
        }
        Self::new(field, default)
    }

    /// The value as the patch will leave it.
    pub fn text(self) -> Option<&'a str> {
        self.fill.or(self.field.text())
    }
}

#[inline]
pub fn is_unset(field: Field) -> bool {
    matches!(field.value(), Value::Absent | Value::Text(""))
}

pub static ZERO_MEANS_UNSET: Rule = Rule {
    id: "zero-means-unset",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A `minAllowed`, `maxAllowed` or `minScope` is zero, so the default is used instead.",
    why: "simplescale cannot tell zero from unset, so it never scales to zero. Go clients send a zero for every bound \
        that they did not set, so this is only a warning. If the config file raises this rule to an error, the zero \
        is left in place and refused.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {minAllowed: 0}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {minAllowed: 10m}
    "},
};

pub fn zero_means_unset(field: Field, default: impl Display) -> Finding {
    let message = format!("zero counts as unset, so the default {default} applies");
    Finding::new(&ZERO_MEANS_UNSET, field, message, "set a value above 0, or leave the field out")
}
