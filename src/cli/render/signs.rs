//! Looks for autoscalers in text that need not be YAML.

use std::path::Path;

use crate::{
    cli::input::{File, Input},
    families::{self, Kind},
    model::kind::Role,
};

/// Empty if it is no file or cannot be read. The renderer will say why.
pub fn text_of(path: &Path) -> String {
    if path.is_file() { File::text_of(&Input::Found(path.into())).unwrap_or_default() } else { String::new() }
}

/// Errs on the side of yes, which only costs a render.
pub fn may_hold_autoscaler(text: &str) -> bool {
    autoscaler_kinds()
        .any(|kind| names_group_of(kind, text) || (has_telling_name(kind) && text.contains(kind.api.kind)))
}

/// The kind of each document that starts an autoscaler's `kind` at the margin.
pub fn autoscalers_in(text: &str) -> impl Iterator<Item = &'static str> {
    let counted = autoscaler_kinds().filter(|kind| is_counted(kind));
    let possible: Vec<_> = counted.filter(|kind| has_telling_name(kind) || names_group_of(kind, text)).collect();
    let names = text.lines().filter_map(|line| line.strip_prefix("kind:")?.split_whitespace().next());
    names.filter_map(move |name| {
        possible.iter().map(|kind| kind.api.kind).find(|it| *it == name.trim_matches(['"', '\'']))
    })
}

fn names_group_of(kind: &Kind, text: &str) -> bool {
    text.contains(&format!("{}/v", kind.api.group))
}

pub fn is_counted(kind: &Kind) -> bool {
    kind.api.role == Role::Autoscaler && !kind.is_auxiliary
}

fn autoscaler_kinds() -> impl Iterator<Item = &'static Kind> {
    families::kinds().filter(|kind| kind.api.role == Role::Autoscaler)
}

/// Knative's Service and Configuration share their names with other kinds.
fn has_telling_name(kind: &Kind) -> bool {
    !kind.api.group.ends_with("knative.dev")
}
