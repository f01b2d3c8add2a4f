//! All that is said about one autoscaler, in the order in which it is printed.

use std::io::{self, Write};

use serde::Serialize;

use super::chart;
use crate::{
    engine::Ruling,
    families::{Explanation, Table, Timeline},
    model::{kind, rule::Severity, view::Entry},
    values::text::one_line,
};

const MAX_COLUMN_WIDTH: usize = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    kind: &'static str,
    namespace: String,
    name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown_by: Vec<String>,
    /// Only a stored object has these two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<FindingRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surge: Option<Timeline>,
    summary: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    what_if: Option<Table>,
    #[serde(flatten)]
    details: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
pub struct FindingRow {
    rule: &'static str,
    severity: Severity,
    field: String,
    message: String,
    help: String,
}

impl From<&Ruling> for FindingRow {
    fn from(ruling: &Ruling) -> Self {
        let finding = &ruling.finding;
        Self {
            rule: finding.rule.id,
            severity: ruling.severity(),
            field: finding.field.as_str().into(),
            message: ruling.message().into(),
            help: finding.help.to_string(),
        }
    }
}

impl Account {
    pub fn new(entry: &Entry, explanation: Explanation) -> Self {
        Self {
            kind: entry.kind.kind,
            namespace: entry.namespace.to_string(),
            name: entry.name.to_string(),
            shown_by: Vec::new(),
            now: None,
            findings: None,
            surge: explanation.surge,
            summary: explanation.lines,
            what_if: explanation.what_if,
            details: explanation.details,
        }
    }

    /// It goes before whatever is read first.
    pub fn add_caveat(&mut self, caveat: Option<String>) {
        let first = self.surge.as_mut().map_or(&mut self.summary, |surge| &mut surge.summary);
        first.splice(..0, caveat);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} in namespace {}", kind::label(self.kind, &self.name), one_line(&self.namespace))?;
        self.shown_by.iter().try_for_each(|name| writeln!(out, "  As rendered from {}.", one_line(name)))?;
        let (now, findings) = (self.now.as_deref().unwrap_or_default(), self.findings.as_deref().unwrap_or_default());
        write_lines(out, now)?;
        for FindingRow { rule, severity, field, message, help } in findings {
            let severity = if *severity == Severity::Error { "error" } else { "warning" };
            writeln!(out, "  {severity}[{rule}]: {}: {}", one_line(field), one_line(message))?;
            if !help.is_empty() {
                writeln!(out, "    help: {}", one_line(help))?;
            }
        }
        if !now.is_empty() || !findings.is_empty() {
            writeln!(out)?;
        }
        if let Some(surge) = &self.surge {
            write_lines(out, &surge.summary)?;
            chart::write(out, surge)?;
            write_lines(out, &surge.assumptions)?;
            writeln!(out)?;
        }
        write_lines(out, &self.summary)?;
        // The chart has answered the table's question.
        match (&self.what_if, &self.surge) {
            (Some(table), None) => write_table(out, table),
            _ => Ok(()),
        }
    }
}

fn write_lines(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "  {}", one_line(line)))
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let mut widths = vec![0; table.first().map_or(0, Vec::len)];
    for row in table {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = one_line(&cell.shown).chars().count().clamp(*width, MAX_COLUMN_WIDTH);
        }
    }
    writeln!(out)?;
    for row in table {
        for (column, (cell, width)) in row.iter().map(|cell| one_line(&cell.shown)).zip(&widths).enumerate() {
            if column == 0 { write!(out, "    {cell:<width$}")? } else { write!(out, "  {cell:>width$}")? }
        }
        writeln!(out)?;
    }
    Ok(())
}
