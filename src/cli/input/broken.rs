//! What can be told of text that does not parse.

use crate::{
    families::{self, Kind},
    model::kind::{Role, Scope},
};

/// Whether it names the kind of an autoscaler, of a workload, or of a family's settings.
pub fn may_be_ours(text: &str) -> bool {
    let is_meant = |kind: &&Kind| match (kind.api.role, kind.api.scope) {
        (_, Scope::OneObject { name, .. }) => text.contains(name),
        (Role::Autoscaler | Role::Workload, _) => kind.has_unique_name || text.contains(&kind.api.api_version()),
        _ => false,
    };
    let names: Vec<_> = families::kinds().filter(is_meant).map(|kind| kind.api.kind).collect();
    text.contains("apiVersion")
        && text.match_indices("kind").any(|(at, key)| {
            let value = text[at + key.len()..].trim_start_matches(|it: char| it.is_whitespace() || "\"':".contains(it));
            let mut after_names = names.iter().filter_map(|name| value.strip_prefix(name));
            after_names.any(|rest| rest.starts_with("List") || !rest.starts_with(char::is_alphanumeric))
        })
}

/// Whether a syntax error is on a line with a template action, or just below a line that starts with one.
/// Braces elsewhere prove nothing: alert rules and dashboards are full of them.
pub fn is_at_template_action(text: &str, offset: usize) -> bool {
    let [line, above @ ..] = lines_up_to(text, offset);
    ["{{", "{%", "${", "%{", "<%"]
        .iter()
        .any(|opener| line.contains(opener) || above.iter().any(|line| line.trim_start().starts_with(opener)))
}

pub fn is_at_no_break_space(text: &str, offset: usize) -> bool {
    lines_up_to(text, offset).iter().any(|line| line.contains('\u{a0}'))
}

/// The line at `offset`, then the two above it. A parser often notices a fault a line late.
fn lines_up_to(text: &str, offset: usize) -> [&str; 3] {
    let offset = text.floor_char_boundary(offset);
    let mut lines = text[..text[offset..].find('\n').map_or(text.len(), |at| offset + at)].rsplit('\n');
    std::array::from_fn(|_| lines.next().unwrap_or_default())
}
