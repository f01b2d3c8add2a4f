//! The report for programs.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::Serialize;

use super::{Located, Location, cut_name};
use crate::model::{finding::Fix, rule::Severity};

/// A fix that is cut would be wrong, so a longer one is left out.
const MAX_FIX_BYTES: usize = 1024;

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    rule: &'a str,
    severity: Severity,
    kind: &'a str,
    namespace: Cow<'a, str>,
    name: Cow<'a, str>,
    field: &'a str,
    message: Cow<'a, str>,
    help: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a Fix>,
    #[serde(rename = "shownBy", skip_serializing_if = "<[_]>::is_empty")]
    shown_by: &'a [String],
    file: Option<Cow<'a, str>>,
    line: Option<usize>,
    column: Option<usize>,
}

pub fn write(out: &mut dyn Write, findings: &[Located]) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &Report { findings: findings.iter().map(row).collect() })?;
    writeln!(out)
}

fn row(located: &Located) -> Row<'_> {
    let (finding, location) = (&located.ruling.finding, located.location.as_ref());
    Row {
        rule: finding.rule.id,
        severity: located.ruling.severity(),
        kind: located.kind,
        namespace: cut_name(&located.namespace),
        name: cut_name(&located.name),
        field: finding.field.as_str(),
        message: located.ruling.message(),
        help: &finding.help,
        fix: finding.fix.as_deref().filter(|fix| is_short(fix)),
        shown_by: &located.shown_by,
        file: location.map(Location::file_name),
        line: location.map(|location| location.position.line),
        column: location.map(|location| location.position.column),
    }
}

fn is_short(fix: &Fix) -> bool {
    match fix {
        Fix::Value(value) => value.as_str().is_none_or(|text| text.len() <= MAX_FIX_BYTES),
        Fix::Key(key) => key.len() <= MAX_FIX_BYTES,
    }
}
