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
    autoscaler_kinds().any(|kind| {
        text.contains(&format!("{}/v", kind.api.group)) || (has_telling_name(kind) && text.contains(kind.api.kind))
    })
}

/// How many documents start an autoscaler's `kind` at the margin.
pub fn count_autoscalers(text: &str) -> usize {
    let names = text.lines().filter_map(|line| line.strip_prefix("kind:")?.split_whitespace().next());
    let is_autoscaler = |name: &&str| {
        autoscaler_kinds()
            .filter(|kind| is_counted(kind) && kind.api.kind == name.trim_matches(['"', '\'']))
            .any(|kind| has_telling_name(kind) || text.contains(&format!("{}/v", kind.api.group)))
    };
    names.filter(is_autoscaler).count()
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
