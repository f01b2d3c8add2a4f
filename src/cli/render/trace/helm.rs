//! Finds a rendered value among the templates and values of a chart.

use std::{
    ops::Range,
    path::{Component, Path},
    rc::Rc,
};

use super::{Sought, Source, Spot, Tracer, children};
use crate::{
    cli::{
        input::CHART_NAME,
        render::chart::{self, DEFAULT_VALUES, SOURCE_MARK},
    },
    document::Field,
    values::Step,
};

/// The line of a template that comes nearest to a value.
struct Line<'a> {
    /// Of the key.
    range: Range<usize>,
    /// What follows the key, if it is the value's own and not that of a map above it.
    rest: Option<&'a str>,
}

/// The template that Helm names for the document at `offset`, as `CHART/templates/FILE`.
pub fn template_above(output: &str, offset: usize) -> Option<&str> {
    let lines = output.get(..offset)?.lines().rev();
    lines.take_while(|line| !line.starts_with("---")).find_map(|line| line.strip_prefix(SOURCE_MARK))
}

pub fn trace(tracer: &mut Tracer, sought: &Sought, folder: &Path, template: &str, values: Option<&Path>) -> Spot {
    let path = below_chart(template).map(|inner| folder.join(inner)).filter(|path| path.is_file());
    let template = path.map(|path| tracer.source(&path));
    let line = template.as_ref().and_then(|template| nearest_line(&template.text, sought));
    let own = folder.join(DEFAULT_VALUES);
    let mut files = values.into_iter().chain([own.as_path()]).map(|path| tracer.source(path));
    let in_values = match line.as_ref().and_then(|line| line.rest) {
        Some(rest) => files.find_map(|file| by_reference(&file, rest, sought)),
        None => files.find_map(|file| by_likeness(&file, sought)),
    };
    let range = line.map(|line| line.range);
    // A packed subchart has no file to edit.
    in_values
        .or(template.map(|source| Spot { source, range }))
        .unwrap_or_else(|| tracer.whole(&folder.join(CHART_NAME)))
}

/// The values of piped output are unknown, so this goes no further than the template.
pub fn trace_piped(tracer: &mut Tracer, sought: &Sought, template: &str) -> Spot {
    let name = template.split('/').next().unwrap_or_default();
    let folders = [Path::new(".").into(), Path::new(name).into(), Path::new("charts").join(name)];
    let folder = folders.iter().find(|folder| chart::name_of(folder).as_deref() == Some(name));
    match folder.zip(below_chart(template)).map(|(folder, inner)| folder.join(inner)).filter(|path| path.is_file()) {
        Some(path) => {
            let source = tracer.source(&path);
            Spot { range: nearest_line(&source.text, sought).map(|line| line.range), source }
        }
        None => Spot { source: Source::new(Path::new(template), String::new()), range: None },
    }
}

/// `None` for a path that would lead out of the chart.
fn below_chart(template: &str) -> Option<&Path> {
    let inner = Path::new(template.split_once('/')?.1);
    inner.components().all(|part| matches!(part, Component::Normal(_))).then_some(inner)
}

/// Follows the keys down the text, since a template is no YAML.
fn nearest_line<'a>(text: &'a str, sought: &Sought) -> Option<Line<'a>> {
    let kind = text.find(&format!("kind: {}", sought.object.kind()?)).unwrap_or(0);
    let mut from = text[..kind].rfind("\n---").unwrap_or(0);
    let (mut nearest, mut is_in_list) = (None, false);
    for (depth, step) in sought.steps.iter().enumerate() {
        let (Step::Key(key) | Step::Entry(key)) = *step else {
            is_in_list = true;
            continue;
        };
        let is_last = depth + 1 == sought.steps.len();
        let mut lines = lines_with_key(text, from, key);
        let line = if is_last && is_in_list && sought.is_scalar() {
            // Several items have this key. One that spells out another value is not ours.
            let lines: Vec<_> = lines.collect();
            let spelt =
                lines.iter().position(|(_, rest)| rest.trim_matches([' ', '"', '\'']) == sought.value.literal());
            let computed: Vec<_> = (0..lines.len()).filter(|index| lines[*index].1.contains("{{")).collect();
            let only = if let [only] = computed[..] { Some(only) } else { None };
            spelt.or(only).map(|index| lines[index].clone())
        } else {
            lines.next()
        };
        let Some((range, rest)) = line else { break };
        from = range.end;
        nearest = Some(Line { range, rest: is_last.then_some(rest) });
    }
    nearest
}

/// Each place of `key:`, with the rest of its line.
fn lines_with_key<'a>(text: &'a str, from: usize, key: &str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    text[from..].match_indices(key).filter_map(move |(at, key)| {
        let range = from + at..from + at + key.len();
        let rest = text[range.end..].trim_start_matches(['"', '\'']).strip_prefix(':')?;
        let is_whole = range.start == 0 || text[..range.start].ends_with([' ', '\n', '{', ',', '"', '\'']);
        is_whole.then(|| (range, rest.lines().next().unwrap_or_default()))
    })
}

/// The value that a template's action names as `.Values.a.b`, or as `.b` inside a `with`.
fn by_reference(values: &Rc<Source>, action: &str, sought: &Sought) -> Option<Spot> {
    if !action.contains("{{") || !sought.is_scalar() {
        return None;
    }
    let words = action.split(|it: char| !(it.is_alphanumeric() || "._".contains(it)));
    words.filter_map(|word| word.split_once('.')).find_map(|(_, path)| match path.strip_prefix("Values.") {
        Some(path) => values.documents().iter().find_map(|document| {
            let value = document.root().follow(path.split('.').map(Step::Key)).filter(|value| sought.is(*value))?;
            Some(values.spot(document.source_range(value.node())))
        }),
        None => best_match(values, &path.split('.').map(Step::Key).collect::<Vec<_>>(), sought),
    })
}

/// For a block that the template copies from the values whole.
fn by_likeness(values: &Rc<Source>, sought: &Sought) -> Option<Spot> {
    best_match(values, &sought.steps, sought)
}

/// The one equal value whose path ends most like `steps`.
fn best_match(values: &Rc<Source>, steps: &[Step], sought: &Sought) -> Option<Spot> {
    let is_same = |pair: &(&Step, &Step)| match pair {
        (Step::Key(a) | Step::Entry(a), Step::Key(b) | Step::Entry(b)) => a == b,
        (a, b) => a == b,
    };
    // A lone index says nothing about which list it is in.
    let least = if matches!(steps.last()?, Step::Index(_)) { 2 } else { 1 };
    let mut matches = Vec::new();
    for document in values.documents() {
        let mut pending: Vec<Field> = vec![document.root()];
        while let Some(field) = pending.pop() {
            pending.extend(children(field));
            if sought.is(field) {
                let own: Vec<_> = field.steps().collect();
                let shared = own.iter().rev().zip(steps.iter().rev()).take_while(is_same).count();
                matches.extend((shared >= least).then(|| (shared, document.source_range(field.node()))));
            }
        }
    }
    matches.sort_by_key(|(shared, _)| *shared);
    let (shared, range) = matches.pop()?;
    matches.last().is_none_or(|(next, _)| *next < shared).then(|| values.spot(range))
}
