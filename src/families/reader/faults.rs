//! The faults of a single field, whatever its family.

use indoc::indoc;

use crate::{
    document::{Field, Value},
    model::{
        finding::{Finding, Findings, Fix},
        rule::{Reach, Rule, Severity},
    },
    values::{
        FieldPath,
        text::{self, quoted},
    },
};

pub(super) const A_STRING: &str = "a string";
pub(super) const A_WHOLE_NUMBER: &str = "a whole number";
pub(super) const A_BOOLEAN: &str = "true or false";

pub static WRONG_TYPE: Rule = Rule {
    id: "wrong-type",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A value has the wrong type, such as a number where a string is expected.",
    why: "The API server or the controller cannot decode the object. YAML is the usual cause: it reads an unquoted \
        `70` as a number and `Off` as false.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: Off}
    "},
    good: indoc! {r#"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: "Off"}
    "#},
};

pub(super) fn wrong_type(field: Field, expected: &str) -> Finding {
    let literal = field.literal();
    let found = match field.value() {
        // The text says nothing here, and may be a connection string.
        Value::Text(_) if ["a map", "a list"].contains(&expected) => "a string".into(),
        Value::Text(_) => format!("the string {}", quoted(literal)),
        Value::Number(_) => format!("the number {}", text::shortened(literal, 40)),
        Value::Bool(value) => format!("the boolean {value}"),
        Value::List => "a list".into(),
        _ => "a map".into(),
    };
    let message = format!("expected {expected} but found {found}, so the object cannot be decoded");
    let finding = |help: String| Finding::new(&WRONG_TYPE, field, message, help);
    let unquote = || format!("write {expected}, without quotes");
    match (field.value(), expected) {
        (Value::Bool(_), A_STRING) => {
            let help = "put it in quotes; YAML reads a bare true, Off or no as a boolean";
            finding(help.into()).with_fix(Fix::Value(literal.into()))
        }
        (Value::Number(_), A_STRING) => {
            finding(format!("put it in quotes: {}", quoted(literal))).with_fix(Fix::Value(literal.into()))
        }
        (Value::Text(text), A_WHOLE_NUMBER) if let Ok(number) = text.parse::<i32>() => {
            finding(unquote()).with_fix(Fix::Value(number.into()))
        }
        (Value::Text(text), A_WHOLE_NUMBER)
            if field.key().contains("Utilization")
                && let Some(Ok(number)) = text.strip_suffix('%').map(str::parse::<i32>) =>
        {
            finding(format!("write {number}, without the percent sign")).with_fix(Fix::Value(number.into()))
        }
        (Value::Text(text), A_BOOLEAN) if let Ok(boolean) = text.parse::<bool>() => {
            finding(unquote()).with_fix(Fix::Value(boolean.into()))
        }
        _ => finding(format!("write {expected}")),
    }
}

pub static MISSING_FIELD: Rule = Rule {
    id: "missing-field",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A required field is missing, null or empty.",
    why: "Either the autoscaler's own validation refuses the object, or it is stored and never scales anything.",
    bad: indoc! {r#"
        kind: SimpleAutoScaler
        spec:
          targetRef: {apiVersion: apps/v1, kind: "", name: web}
    "#},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
};

/// `effect` completes "it is missing, so ...".
pub fn missing(field: Field, effect: &str) -> Finding {
    let key = field.key();
    Finding::new(&MISSING_FIELD, field, format!("{key} is missing or empty, so {effect}"), format!("set {key}"))
}

pub static UNKNOWN_FIELD: Rule = Rule {
    id: "unknown-field",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "An autoscaler has a field that scalegate does not know.",
    why: "A misspelt field is dropped or ignored, and the default applies instead. It is a warning because a newer \
        version of the autoscaler may know the field. In a Knative Service, scalegate does not check `traffic`, or \
        any field of the pod spec except `containerConcurrency`.",
    bad: indoc! {"
        kind: ScaledObject
        spec: {maxReplicas: 10}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec: {maxReplicaCount: 10}
    "},
};

/// For a key that may be a password or part of one. A path would show it too, so only its place points at it.
pub fn unnamed_key(field: Field, message: &str, help: &'static str) -> Finding {
    Finding::new(&UNKNOWN_FIELD, &FieldPath::new(field.parent().steps(), field.node()), message, help)
}

/// For a key that is rather a value, as `host:amqp://bob:secret@mq` is without its space.
pub fn stray_key(field: Field) -> Finding {
    let help = "quote a value that has a comma, and put a space after each key's colon";
    unnamed_key(field, "a key here looks like part of a value, and has no effect", help)
}

pub fn unknown_field(field: Field, known: &[&str], findings: &Findings) -> Finding {
    if field.key().contains([':', '@', '=']) {
        return stray_key(field);
    }
    let message = format!("{} is not a known field, so it has no effect", quoted(field.key()));
    let help = format!("remove it; the fields here are {}", text::listed(known, "and"));
    Finding::new(&UNKNOWN_FIELD, field, message, help).meaning_key(findings.suggest(field.key(), known.iter().copied()))
}

pub static UNKNOWN_VALUE: Rule = Rule {
    id: "unknown-value",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A field takes one of a fixed list of words, and its value is not on the list.",
    why: "The words are case-sensitive, and the autoscaler refuses or misreads any other. It is a warning where the \
        autoscaler just ignores the value, and for a VPA mode that a newer VPA may know. A known mode in the wrong \
        letter case is an error.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {mode: onlyUpscale}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {mode: onlyUpScale}
    "},
};

pub fn unknown_value(field: Field, text: &str, words: &[&str], findings: &Findings) -> Finding {
    let message = format!("{} is not a known value, so the autoscaler cannot act on it", quoted(text));
    Finding::new(&UNKNOWN_VALUE, field, message, format!("use {}", text::listed(words, "or")))
        .meaning_value(findings.suggest(text, words.iter().copied()))
}

pub static VALUE_OUT_OF_RANGE: Rule = Rule {
    id: "value-out-of-range",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A number, quantity or duration is too small, too large or too precise for its field.",
    why: "The object is refused, or the HPA that KEDA or Knative makes from it is. It is a warning where a cluster \
        setting that scalegate cannot see may allow the value.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          behavior:
            scaleDown: {stabilizationWindowSeconds: 7200}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          behavior:
            scaleDown: {stabilizationWindowSeconds: 3600}
    "},
};

/// `allowed` completes "it must be ...".
pub fn out_of_range(field: Field, allowed: &str) -> Finding {
    let message = format!("{} is out of range, so the autoscaler cannot use it", quoted(field.literal()));
    Finding::new(&VALUE_OUT_OF_RANGE, field, message, format!("it must be {allowed}"))
}
