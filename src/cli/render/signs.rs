//! Looks for autoscalers in text that need not be YAML.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use memchr::memmem::Finder;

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
    static SIGNS: LazyLock<Vec<Finder>> = LazyLock::new(|| {
        let names = autoscaler_kinds().filter(|kind| has_telling_name(kind)).map(|kind| kind.api.kind.to_owned());
        let signs: BTreeSet<String> = names.chain(autoscaler_kinds().map(start_of_api_version)).collect();
        signs.iter().map(|sign| Finder::new(sign).into_owned()).collect()
    });
    SIGNS.iter().any(|sign| sign.find(text.as_bytes()).is_some())
}

/// The kind of each document that starts an autoscaler's `kind` at the margin.
pub fn autoscalers_in(text: &str) -> impl Iterator<Item = &'static str> {
    let counted = autoscaler_kinds().filter(|kind| is_counted(kind));
    let possible: Vec<_> =
        counted.filter(|kind| has_telling_name(kind) || text.contains(&start_of_api_version(kind))).collect();
    let names = text.lines().filter_map(|line| line.strip_prefix("kind:")?.split_whitespace().next());
    names.filter_map(move |name| {
        possible.iter().map(|kind| kind.api.kind).find(|it| *it == name.trim_matches(['"', '\'']))
    })
}

fn start_of_api_version(kind: &Kind) -> String {
    format!("{}/v", kind.api.group)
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
