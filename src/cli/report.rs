//! Writes findings for people, for programs and for GitHub.

use std::{
    borrow::Cow,
    fmt,
    io::{self, Write},
    sync::Arc,
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::input::{Excerpt, Position, Problem};
use crate::{
    document::parallel,
    engine::Ruling,
    model::{finding::Fix, kind::label, rule::Severity},
    values::{
        Name,
        text::{counted, one_line},
    },
};

/// Snippets are rendered on all cores, so many at a time.
const RENDER_BATCH: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Github,
}

pub struct Located {
    pub ruling: Ruling,
    pub kind: &'static str,
    pub namespace: Name,
    pub name: Name,
    /// `None` for an object from the cluster.
    pub location: Option<Location>,
    /// The overlays and values files whose rendered output has the finding. Empty for a file that is read as it is.
    pub shown_by: Vec<String>,
}

pub struct Location {
    pub file: Arc<str>,
    pub position: Position,
    pub excerpt: Option<Excerpt>,
}

#[derive(Default)]
pub struct Summary {
    pub autoscalers: usize,
    pub errors: usize,
    pub warnings: usize,
    pub files: usize,
    pub unreadable: usize,
    /// Parts of a cluster, each of which has a note.
    pub unexamined: usize,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    field: &'a str,
    message: Cow<'a, str>,
    help: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a Fix>,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
}

pub fn write(
    out: &mut dyn Write,
    format: ReportFormat,
    findings: &[&Located],
    problems: &[Problem],
    summary: &Summary,
) -> io::Result<()> {
    match format {
        ReportFormat::Json => {
            let findings: Vec<JsonFinding> = findings.iter().map(|located| located.to_json()).collect();
            serde_json::to_writer_pretty(&mut *out, &std::collections::BTreeMap::from([("findings", findings)]))?;
            return writeln!(out);
        }
        ReportFormat::Github => {
            for Problem { file, position, cause } in problems {
                annotate(out, Severity::Error, Some((file, *position)), "unreadable", cause)?;
            }
            for Located { ruling, kind, name, location, .. } in findings {
                let finding = &ruling.finding;
                let message =
                    format!("{}: {}: {}; {}", label(kind, name), finding.field, ruling.message(), finding.help);
                annotate(
                    out,
                    ruling.severity(),
                    location.as_ref().map(|location| (&*location.file, Some(location.position))),
                    finding.rule.id,
                    &message,
                )?;
            }
        }
        ReportFormat::Text => {
            let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            // Excerpts are already cut to length.
            let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() }.term_width(1000);
            for batch in findings.chunks(RENDER_BATCH) {
                parallel::map(batch, |located| located.render(&renderer))
                    .iter()
                    .try_for_each(|text| writeln!(out, "{text}\n"))?;
            }
        }
    }
    writeln!(out, "{summary}")
}

impl Located {
    fn render(&self, renderer: &Renderer) -> String {
        let finding = &self.ruling.finding;
        let level = if self.ruling.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(self.ruling.message()).id(finding.rule.id));
        let subject = format!("{}: {}", label(self.kind, &self.name), finding.field);
        group = match &self.location {
            Some(Location { file, position, excerpt: Some(excerpt) }) => {
                let mark = AnnotationKind::Primary.span(excerpt.mark.clone()).label(subject);
                group.element(
                    Snippet::source(excerpt.text.as_str())
                        .path(one_line(file))
                        .line_start(position.line)
                        .annotation(mark),
                )
            }
            Some(Location { file, position, excerpt: None }) => group
                .element(Origin::path(one_line(file)).line(position.line).char_column(position.column))
                .element(Level::NOTE.message(subject)),
            None => {
                group.element(Level::NOTE.message(format!("in namespace {}, {subject}", one_line(&self.namespace))))
            }
        };
        renderer.render(&[group.element(Level::HELP.message(&*finding.help))])
    }

    fn to_json(&self) -> JsonFinding<'_> {
        let (finding, location) = (&self.ruling.finding, self.location.as_ref());
        JsonFinding {
            rule: finding.rule.id,
            severity: self.ruling.severity(),
            kind: self.kind,
            namespace: &self.namespace,
            name: &self.name,
            field: finding.field.as_str(),
            message: self.ruling.message(),
            fix: finding.fix.as_deref(),
            help: &finding.help,
            file: location.map(|location| &*location.file),
            line: location.map(|location| location.position.line),
            column: location.map(|location| location.position.column),
        }
    }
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

impl Summary {
    pub fn add(&mut self, part: &Self) {
        self.autoscalers += part.autoscalers;
        self.errors += part.errors;
        self.warnings += part.warnings;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked {}", counted(self.autoscalers, "autoscaler"))?;
        if self.files > 0 {
            write!(f, " in {}", counted(self.files, "file"))?;
        }
        write!(f, ": {}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))?;
        if self.unreadable > 0 {
            write!(f, "; {} could not be read", counted(self.unreadable, "input"))?;
        }
        if self.unexamined > 0 {
            write!(f, "; {} of the cluster could not be examined", counted(self.unexamined, "part"))?;
        }
        f.write_str(".")
    }
}
