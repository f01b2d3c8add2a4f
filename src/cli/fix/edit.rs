//! Turns a finding's fix into a change of the text, and says what the object must then be.

use std::{cmp::Reverse, ops::Range};

use foldhash::HashMap;
use serde_json::Value as Json;

use super::{anchors::Anchors, certainty};
use crate::{
    document::{Field, Value, yaml},
    model::finding::{Finding, Fix},
    values::{Step, text::bare},
};

const QUOTES: [char; 2] = ['"', '\''];

pub struct Edit<'a> {
    pub range: Range<usize>,
    pub text: String,
    pub finding: Finding,
    field: Field<'a>,
}

/// The edits of one object that are beyond doubt.
pub fn edits_of<'a>(
    root: Field<'a>,
    findings: impl Iterator<Item = Finding>,
    source: &str,
    anchors: &Anchors,
) -> Vec<Edit<'a>> {
    let edit_for = |finding: Finding| {
        let field = root.at(finding.field.node);
        // A finding about an absent field points at an ancestor.
        if field.path() != finding.field {
            return None;
        }
        let (range, text) = match finding.fix.as_deref()? {
            Fix::Value(value) => respell_value(field, value, source)?,
            Fix::Key(key) => rename_key(field, key, source)?,
        };
        (!anchors.cover(range.start) && source.get(range.clone())? != text).then_some(Edit {
            range,
            text,
            finding,
            field,
        })
    };
    let mut edits: Vec<Edit> = findings.filter_map(edit_for).collect();
    edits.sort_by(|a, b| (a.range.start, &a.text).cmp(&(b.range.start, &b.text)));
    edits.dedup_by(|a, b| a.range == b.range && a.text == b.text);

    // Two answers for one place, or two keys that would get one name, leave a choice.
    let mut claims = HashMap::<Claim, usize>::default();
    edits.iter().flat_map(Edit::claims).for_each(|claim| *claims.entry(claim).or_default() += 1);
    edits.retain(|edit| edit.claims().all(|claim| claims.get(&claim) == Some(&1)));
    edits
}

#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Offset(usize),
    Key { map: u32, name: String },
}

impl Edit<'_> {
    fn claims(&self) -> impl Iterator<Item = Claim> + use<> {
        let key = match self.finding.fix.as_deref() {
            Some(Fix::Key(key)) => Some(Claim::Key { map: self.field.parent().node(), name: bare(key) }),
            _ => None,
        };
        key.into_iter().chain([Claim::Offset(self.range.start)])
    }
}

fn respell_value(field: Field, value: &Json, source: &str) -> Option<(Range<usize>, String)> {
    let range = field.source_range();
    let written = source.get(range.clone())?;
    let meant = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    // Where the two differ, as in an octal `010` or a block of text, it is not plain what the writer meant.
    if written.trim_matches(QUOTES) != field.literal() || !certainty::is_same_value(field, &meant) {
        return None;
    }
    let text = match written.chars().next() {
        _ if !value.is_string() => meant,
        Some(quote) if QUOTES.contains(&quote) => format!("{quote}{meant}{quote}"),
        _ if needs_no_quotes(&meant) => meant,
        _ => value.to_string(),
    };
    Some((range, text))
}

fn needs_no_quotes(text: &str) -> bool {
    matches!(&yaml::read_file(text)[..], [Ok(document)] if document.root().text() == Some(text))
}

fn rename_key(field: Field, meant: &str, source: &str) -> Option<(Range<usize>, String)> {
    let written = field.key();
    // Knative reads `minScale` and `min-scale` as one key.
    let is_taken = || field.parent().entries().any(|(other, _)| other != written && bare(other) == bare(meant));
    if !certainty::is_same_key(written, meant) || is_taken() {
        return None;
    }
    let mark = field.source_range();
    // In YAML, what is no scalar is marked at its key.
    let is_scalar = !matches!(field.value(), Value::Map | Value::List | Value::Absent);
    let through_key = if !is_scalar && source.get(mark.clone())?.trim_matches(QUOTES) == written {
        source.get(..mark.end)?
    } else {
        source.get(..mark.start)?.trim_end().strip_suffix(':')?.trim_end()
    };
    let start = through_key.trim_end_matches(QUOTES).strip_suffix(written)?.len();
    Some((start..start + written.len(), meant.into()))
}

/// The object with the fixes applied to its values, against which the edited text is held.
pub fn intended(root: Field, edits: &[Edit]) -> Option<Json> {
    let mut object = root.to_json();
    let mut edits: Vec<&Edit> = edits.iter().collect();
    // A key is renamed after all that is found by its old name.
    edits.sort_by_key(|edit| (Reverse(edit.field.node()), matches!(edit.finding.fix.as_deref(), Some(Fix::Key(_)))));
    for Edit { field, finding, .. } in edits {
        match finding.fix.as_deref()? {
            Fix::Value(value) => *find(&mut object, *field)? = value.clone(),
            Fix::Key(key) => {
                let map = find(&mut object, field.parent())?.as_object_mut()?;
                let value = map.remove(field.key())?;
                map.insert(key.clone(), value);
            }
        }
    }
    Some(object)
}

fn find<'j>(object: &'j mut Json, field: Field) -> Option<&'j mut Json> {
    field.steps().try_fold(object, |value, step| match step {
        Step::Key(key) | Step::Entry(key) => value.get_mut(key),
        Step::Index(index) => value.get_mut(index as usize),
    })
}
