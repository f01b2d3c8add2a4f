//! The report for people.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Located, Location, Summary};
use crate::{document::parallel, model::rule::Severity, values::text::one_line};

/// Snippets are rendered on all cores, so many at a time.
const RENDER_BATCH: usize = 1024;
/// More findings than this fill several screens, so a count by rule follows them.
const MAX_UNCOUNTED: usize = 10;

pub fn write(out: &mut dyn Write, findings: &[Located], summary: &Summary) -> io::Result<()> {
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    // Excerpts are already cut to length.
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() }.term_width(1000);
    for batch in findings.chunks(RENDER_BATCH) {
        parallel::map(batch, |located| render(located, &renderer))
            .iter()
            .try_for_each(|text| writeln!(out, "{text}\n"))?;
    }
    if findings.len() > MAX_UNCOUNTED {
        count_by_rule(out, findings)?;
    }
    writeln!(out, "{summary}")
}

fn render(located: &Located, renderer: &Renderer) -> String {
    let Located { ruling, location, .. } = located;
    let (finding, object) = (&ruling.finding, located.object());
    let level = if ruling.is_error() { Level::ERROR } else { Level::WARNING };
    let title = if location.is_some() { ruling.message() } else { format!("{object}: {}", ruling.message()).into() };
    let group = Group::with_title(level.primary_title(title).id(finding.rule.id));
    let group = match location {
        Some(location @ Location { position, excerpt, .. }) => {
            let (path, subject) =
                (one_line(&location.file_name()).into_owned(), format!("{object}: {}", finding.field));
            match excerpt {
                Some(excerpt) => {
                    let mark = AnnotationKind::Primary.span(excerpt.mark.clone()).label(subject);
                    group.element(
                        Snippet::source(excerpt.text.as_str()).path(path).line_start(position.line).annotation(mark),
                    )
                }
                None => group
                    .element(Origin::path(path).line(position.line).char_column(position.column))
                    .element(Level::NOTE.message(subject)),
            }
        }
        None => group.element(Level::NOTE.message(format!("at {}", finding.field))),
    };
    let group = group.elements(located.shown_by_note().map(|note| Level::NOTE.message(note)));
    renderer.render(&[group.element(Level::HELP.message(&*finding.help))])
}

/// Errors come first, and of each severity the most frequent rule.
fn count_by_rule(out: &mut dyn Write, findings: &[Located]) -> io::Result<()> {
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    for Located { ruling, .. } in findings {
        *counts.entry((ruling.severity(), ruling.finding.rule.id)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|((severity, _), count)| (*severity, Reverse(*count)));
    writeln!(out, "By rule:")?;
    counts.iter().try_for_each(|((severity, rule), count)| writeln!(out, "{count:7}  {severity:7}  {rule}"))?;
    writeln!(out)
}
