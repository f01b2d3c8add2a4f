//! Every rule, in the order of the manual.

use super::{limits, manifest_rules};
use crate::{
    families::{self, FAMILIES},
    model::rule::Rule,
    relations,
    values::text,
};

static MANIFEST_RULES: &[&Rule] = &[
    &manifest_rules::REMOVED_API_VERSION,
    &manifest_rules::DUPLICATE_OBJECT,
    &manifest_rules::UNKNOWN_IGNORED_RULE,
    &limits::OBJECT_TOO_LARGE,
];

#[derive(Debug, thiserror::Error)]
#[error("there is no rule {}; {help}", text::quoted(id))]
pub struct UnknownRule {
    id: String,
    help: String,
}

/// Titles, each with its rules.
pub fn sections() -> impl Iterator<Item = (&'static str, &'static [&'static Rule])> {
    let families = FAMILIES.iter().map(|family| (family.title, family.rules)).filter(|(_, rules)| !rules.is_empty());
    [("Several objects", relations::RULES), ("Any manifest", MANIFEST_RULES), ("Any family", families::SHARED_RULES)]
        .into_iter()
        .chain(families)
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    sections().flat_map(|(_, rules)| rules).copied()
}

pub fn find(id: &str) -> Result<&'static Rule, UnknownRule> {
    rules().find(|rule| rule.id == id).ok_or_else(|| {
        let help = text::nearest(id, rules().map(|rule| rule.id))
            .map_or_else(|| "`scalegate rules` lists them".into(), text::did_you_mean);
        UnknownRule { id: id.into(), help }
    })
}
