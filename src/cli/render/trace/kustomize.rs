//! Finds a rendered value among the patches and resources of an overlay.

use std::{ops::Range, path::PathBuf};

use super::{Sought, Spot, Tracer};
use crate::{
    cli::input::Patch,
    document::{Document, Field, Value, yaml},
    values::Step,
};

/// `None` if something else set the value, such as a replacement.
pub fn trace(tracer: &mut Tracer, sought: &Sought, patches: &[Patch], resources: &[PathBuf]) -> Option<Spot> {
    // A patch that merely passes through a map is not where that map is defined.
    if sought.is_scalar() {
        in_patches(tracer, sought, patches).or_else(|| in_resources(tracer, sought, resources))
    } else {
        in_resources(tracer, sought, resources).or_else(|| in_patches(tracer, sought, patches))
    }
}

fn in_resources(tracer: &mut Tracer, sought: &Sought, resources: &[PathBuf]) -> Option<Spot> {
    let mut best: Option<((usize, bool), Option<Spot>)> = None;
    for source in resources.iter().map(|path| tracer.source(path)) {
        for document in source.documents() {
            for object in document.root().get("items").items().chain([document.root()]) {
                let Some(likeness) = likeness(object, sought) else { continue };
                let value = object.follow(sought.steps.iter().copied()).filter(|value| sought.is(*value));
                let rank = (likeness, value.is_some());
                if best.as_ref().is_none_or(|(best, _)| rank > *best) {
                    best = Some((rank, value.map(|value| source.spot(document.source_range(value.node())))));
                }
            }
        }
    }
    best?.1
}

fn in_patches(tracer: &mut Tracer, sought: &Sought, patches: &[Patch]) -> Option<Spot> {
    patches.iter().filter(|patch| may_target(patch, sought)).find_map(|patch| {
        let source = tracer.source(&patch.file);
        let find = |document: &Document| Some(document.source_range(set_by(document.root(), patch, sought)?.node()));
        let range = match &patch.inline {
            None => source.documents().iter().find_map(find)?,
            Some((start, text)) => {
                let range = yaml::read_file(text).iter().flatten().find_map(find)?;
                in_outer_text(&source.text, *start, text, range).unwrap_or(*start..*start)
            }
        };
        Some(source.spot(range))
    })
}

/// The length of the object's name, if the rendered one may be it with a prefix or a suffix.
fn likeness(object: Field, sought: &Sought) -> Option<usize> {
    (object.kind() == sought.object.kind() && name(sought.object).contains(name(object))).then(|| name(object).len())
}

fn name(object: Field<'_>) -> &str {
    object.get("metadata").get("name").literal()
}

fn may_target(patch: &Patch, sought: &Sought) -> bool {
    let fits = |pattern: &str, text: &str| pattern.contains(['*', '|', '[', '(', '^']) || text.contains(pattern);
    patch.target.as_ref().is_none_or(|target| {
        fits(&target.kind, sought.object.kind().unwrap_or_default()) && fits(&target.name, name(sought.object))
    })
}

/// The value in a strategic merge patch or a JSON patch.
fn set_by<'a>(root: Field<'a>, patch: &Patch, sought: &Sought) -> Option<Field<'a>> {
    if root.value() != Value::List {
        let applies = patch.target.is_some() || likeness(root, sought).is_some();
        return root.follow(sought.steps.iter().copied()).filter(|value| applies && sought.is(*value));
    }
    let operations = root.items().filter(|operation| operation.get("op").literal() != "test");
    let values = operations.filter_map(|operation| {
        let mut steps = sought.steps.iter().copied();
        let mut tokens = operation.get("path").text()?.split('/').skip(1);
        let is_above = tokens.all(|token| match steps.next() {
            Some(Step::Key(key) | Step::Entry(key)) => token.replace("~1", "/").replace("~0", "~") == key,
            Some(Step::Index(index)) => token == "-" || token.parse() == Ok(index),
            None => false,
        });
        operation.get("value").follow(steps).filter(|value| is_above && sought.is(*value))
    });
    values.last()
}

/// Where a range of a block scalar's text stands in the file that holds the scalar from `start` on.
fn in_outer_text(outer: &str, start: usize, inner: &str, range: Range<usize>) -> Option<Range<usize>> {
    let (mut at, mut line_start) = (start, 0);
    for line in inner.split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        at += outer.get(at..)?.find(line.trim())?;
        if range.start < line_start + line.len() {
            let start = at + range.start.saturating_sub(line_start + indent);
            return Some(start..start + range.len());
        }
        at += line.trim().len();
        line_start += line.len();
    }
    None
}
