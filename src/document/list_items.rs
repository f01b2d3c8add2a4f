//! Finds the items of a `kind: List` without decoding them. `None` if the document is no such list.

use std::ops::Range;

use jiter::{Jiter, JiterResult, Peek};

use super::yaml;

const ITEMS_KEY: &str = "items";

/// For the block style that kubectl writes. It goes by indentation, so it may cut through a quoted text or a bracket.
/// The item before such a cut is then no YAML.
pub fn in_yaml(text: &str, document: Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut lines = text[document.clone()]
        .split_inclusive('\n')
        .scan(document.start, |next, line| Some((std::mem::replace(next, *next + line.len()), line)));
    let (key, _) = lines.find(|(_, line)| line.trim_ascii_end().strip_suffix(':') == Some(ITEMS_KEY))?;
    let mut lines = lines.filter(|(_, line)| !matches!(line.trim_ascii_start().bytes().next(), None | Some(b'#')));
    let (first, line) = lines.next().filter(|(_, line)| starts_item(line))?;
    let (margin, mut starts, mut end) = (indent(line), vec![first], document.end);
    for (at, line) in lines.filter(|(_, line)| indent(line) <= margin) {
        if indent(line) == margin && starts_item(line) {
            starts.push(at);
        } else {
            end = at;
            break;
        }
    }

    let without_items = [&text[document.start..first], &text[end..document.end]].concat();
    let list = yaml::read_document(text, document.start, &without_items, 0).ok()?;
    let (kind, items) = (list.root().get("kind"), list.root().get(ITEMS_KEY));
    let is_that_key = items.is_absent() && items.source_range() == (key..key + ITEMS_KEY.len());
    let ends = starts.iter().skip(1).chain([&end]);
    (kind.text() == Some("List") && is_that_key).then(|| starts.iter().zip(ends).map(|(a, b)| *a..*b).collect())
}

fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

fn starts_item(line: &str) -> bool {
    matches!(line.as_bytes()[indent(line)..], [b'-', b' ' | b'\r' | b'\n', ..])
}

pub fn in_json(text: &str, document: Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut parser = Jiter::new(text[document.clone()].as_bytes());
    let (mut is_list, mut items) = (false, None);
    let mut next_key = parser.next_object().ok()?;
    while let Some(key) = next_key {
        match key {
            "kind" => is_list = parser.next_str().ok()? == "List",
            ITEMS_KEY => items = Some(json_items(&mut parser, document.start).ok()?),
            _ => parser.next_skip().ok()?,
        }
        next_key = parser.next_key().ok()?;
    }
    items.take_if(|_| is_list)
}

/// Only a map can be an object.
fn json_items(parser: &mut Jiter<'_>, offset: usize) -> JiterResult<Vec<Range<usize>>> {
    let (mut items, mut next_item) = (Vec::new(), parser.next_array()?);
    while let Some(first) = next_item {
        let start = parser.current_index();
        parser.known_skip(first)?;
        items.extend((first == Peek::Object).then(|| offset + start..offset + parser.current_index()));
        next_item = parser.array_step()?;
    }
    Ok(items)
}
