//! Annotations for a GitHub Actions workflow.

use std::io::{self, Write};

use super::{Located, Location, Summary, UNREADABLE};
use crate::{
    cli::input::{Position, Problem},
    model::rule::Severity,
    values::text::one_line,
};

pub fn write(out: &mut dyn Write, findings: &[Located], problems: &[Problem], summary: &Summary) -> io::Result<()> {
    for Problem { file, position, cause } in problems {
        annotate(out, Severity::Error, Some((file, *position)), UNREADABLE, cause)?;
    }
    for located @ Located { ruling, location, .. } in findings {
        let file = location.as_ref().map(Location::file_name);
        let place = file.as_deref().map(|file| (file, location.as_ref().map(|location| location.position)));
        annotate(out, ruling.severity(), place, ruling.finding.rule.id, &located.sentence())?;
    }
    writeln!(out, "{summary}")
}

/// One workflow command. Escaping keeps a file's text from ending it or starting another.
fn annotate(
    out: &mut dyn Write,
    severity: Severity,
    place: Option<(&str, Option<Position>)>,
    title: &str,
    message: &str,
) -> io::Result<()> {
    let data = |text: &str| one_line(text).replace('%', "%25");
    write!(out, "::{severity} ")?;
    if let Some((file, position)) = place {
        write!(out, "file={},", data(file).replace(':', "%3A").replace(',', "%2C"))?;
        if let Some(Position { line, column }) = position {
            write!(out, "line={line},col={column},")?;
        }
    }
    writeln!(out, "title={title}::{}", data(message))
}
