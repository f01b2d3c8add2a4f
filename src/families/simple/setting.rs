//! A field that has a default. The patch and the rules both read it from here, so they cannot disagree.

use super::rules::ZERO_MEANS_UNSET;
use crate::{
    document::{Field, Value},
    finding::Report,
    kinds::schema::Given,
    values::Duration,
};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub field: Field<'a>,
    /// What the patch stores there, if anything.
    pub fill: Option<&'a str>,
}

impl<'a> Setting<'a> {
    pub fn new(field: Field<'a>, default: Option<&'a str>) -> Self {
        Self { field, fill: default.filter(|_| is_unset(field)) }
    }

    /// The value as the patch will leave it.
    pub fn text(self, report: &mut Report) -> Given<&'a str> {
        self.fill.map_or_else(|| report.text(self.field).non_empty(), Given::Known)
    }

    /// Judges a duration that someone wrote. A default is known to be valid.
    pub fn check_duration(self, report: &mut Report) {
        let written = self.text(report).known().filter(|_| self.fill.is_none());
        if written.and_then(|text| report.parse_duration(self.field, text)).is_some_and(|value| value < Duration::ZERO)
        {
            report.out_of_range(self.field, "0s or more");
        }
    }
}

pub fn is_unset(field: Field) -> bool {
    matches!(field.value(), Value::Absent | Value::Text(""))
}

pub fn report_zero(field: Field, default: impl std::fmt::Display, report: &mut Report) {
    let message = format!("zero counts as unset, so the default {default} applies");
    report.add(ZERO_MEANS_UNSET.at(field, message, "set a value above 0, or leave the field out"));
}
