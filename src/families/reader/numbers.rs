//! Reads quantities, and the numbers and durations that stand inside strings.

use std::ops::RangeInclusive;

use indoc::indoc;

use super::{
    faults::A_STRING,
    given::Given,
    structure::{Reader, whole_number},
};
use crate::{
    document::{Field, Value},
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::{Duration, Quantity, go, text::quoted},
};

pub static MALFORMED_NUMBER: Rule = Rule {
    id: "malformed-number",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A string should hold a number, and holds something else, such as `\"70%\"`.",
    why: "KEDA, Knative and simplescale keep numbers in strings, and often read them only after the object is stored. \
        They accept no unit and no percent sign.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70%"}}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
    "#},
};

pub static MALFORMED_QUANTITY: Rule = Rule {
    id: "malformed-quantity",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A value is not a Kubernetes quantity, such as `512MB` for `512Mi`.",
    why: "The only suffixes are `n u m k M G T P E` and `Ki Mi Gi Ti Pi Ei`. Any other cannot be read, and makes \
        KEDA's operator panic. scalegate also refuses a value above 10^29, and one without a digit, such as `Mi`, \
        which Kubernetes would read as zero.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          metrics:
          - type: Resource
            resource: {name: memory, target: {type: AverageValue, averageValue: 512MB}}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          metrics:
          - type: Resource
            resource: {name: memory, target: {type: AverageValue, averageValue: 512Mi}}
    "},
};

pub static MALFORMED_DURATION: Rule = Rule {
    id: "malformed-duration",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A value is not a duration such as `30s`, `5m` or `1h30m`.",
    why: "Each number except 0 needs one of the units `ns us ms s m h`. There is no unit for days.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {downscaleWindow: 1d}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {downscaleWindow: 24h}
    "},
};

impl Reader {
    pub fn quantity(&mut self, field: Field) -> Given<Quantity> {
        match field.value() {
            Value::Text(text) | Value::Number(text) => Given::Known(text).then(|text| self.parse_quantity(field, text)),
            _ => self.not_of_type(field, "a quantity"),
        }
    }

    /// Reads a quantity of a custom resource, whose schema takes a string or an integer but no decimal.
    pub fn int_or_string_quantity(&mut self, field: Field) -> Given<Quantity> {
        match field.value() {
            Value::Number(number) if whole_number(number).is_none() => self.not_of_type(field, A_STRING),
            _ => self.quantity(field),
        }
    }

    /// Reads a quantity of a built-in kind. No schema comes first there, and Go trims white space.
    pub fn built_in_quantity(&mut self, field: Field) -> Given<Quantity> {
        match field.text() {
            Some(text) => Given::Known(text.trim()).then(|text| self.parse_quantity(field, text)),
            None => self.quantity(field),
        }
    }

    pub fn parse_quantity(&mut self, field: Field, text: &str) -> Option<Quantity> {
        let fault = |cause| {
            let message = format!("{} cannot be read as a quantity: {cause}", quoted(text));
            Finding::new(&MALFORMED_QUANTITY, field, message, "write it like 500m, 2 or 512Mi")
                .meaning_value(meant_quantity(text))
        };
        text.parse().map_err(|cause| self.add(fault(cause))).ok()
    }

    pub fn parse_duration(&mut self, field: Field, text: &str) -> Option<Duration> {
        let fault = |cause| {
            let message = format!("{} cannot be read as a duration: {cause}", quoted(text));
            Finding::new(&MALFORMED_DURATION, field, message, "write it like 30s, 5m or 1h30m")
                .meaning_value(meant_duration(text))
        };
        text.parse().map_err(|cause| self.add(fault(cause))).ok()
    }

    pub fn parse_integer(&mut self, field: Field, text: &str, range: RangeInclusive<i64>) -> Option<i64> {
        let value = text.parse().map_err(|_| self.add(malformed_number(field, text, "a whole number"))).ok()?;
        self.within(field, value, range)
    }

    pub fn parse_float(&mut self, field: Field, text: &str) -> Option<f64> {
        let value = go::parse_float(text);
        if value.is_none() {
            self.add(malformed_number(field, text, "a number"));
        }
        value
    }
}

fn malformed_number(field: Field, text: &str, expected: &str) -> Finding {
    let bare = text.trim().trim_end_matches('%').trim_end_matches(".0");
    let message = format!("{} is not {expected}, so the autoscaler cannot read it", quoted(text));
    Finding::new(&MALFORMED_NUMBER, field, message, format!("write {expected}, without a unit"))
        .meaning_value(bare.parse::<i32>().is_ok().then_some(bare))
}

fn meant_quantity(text: &str) -> Option<String> {
    let (number, unit) = split_unit(text);
    let unit = unit.to_ascii_lowercase();
    let suffix = ["Ki", "Mi", "Gi", "Ti"].into_iter().find(|suffix| {
        matches!(unit.strip_prefix(&suffix[..1].to_ascii_lowercase()), Some("b" | "i" | "ib"))
            || (unit.len() == 1 && unit != "m" && suffix[..1].eq_ignore_ascii_case(&unit))
    })?;
    (!number.is_empty()).then(|| format!("{number}{suffix}"))
}

fn meant_duration(text: &str) -> Option<String> {
    let (number, unit) = split_unit(text);
    let count: u32 = number.parse().ok()?;
    match unit.to_ascii_lowercase().as_str() {
        "" | "s" | "sec" | "secs" | "seconds" => Some(format!("{count}s")),
        "m" | "min" | "mins" | "minutes" => Some(format!("{count}m")),
        "h" | "hr" | "hour" | "hours" if count < 100_000 => Some(format!("{count}h")),
        "d" | "day" | "days" if count < 10_000 => Some(format!("{}h", count * 24)),
        _ => None,
    }
}

fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (number, unit) = text.split_at(text.bytes().take_while(|byte| matches!(byte, b'.' | b'0'..=b'9')).count());
    (number, unit.trim_start())
}
