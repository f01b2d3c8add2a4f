//! Every rule, in the order of the manual.

use super::{guardrails, limits, manifest_rules};
use crate::{
    families::{self, FAMILIES},
    model::rule::{Rule, Severity},
    relations,
    values::text,
};

static GUARDRAIL_RULES: &[&Rule] = &[&guardrails::OUTSIDE_GUARDRAIL, &guardrails::GUARDRAIL_UNDECIDED];
static MANIFEST_RULES: &[&Rule] = &[
    &manifest_rules::REMOVED_API_VERSION,
    &manifest_rules::DUPLICATE_OBJECT,
    &manifest_rules::UNKNOWN_IGNORED_RULE,
    &limits::OBJECT_TOO_LARGE,
];

/// The warnings under which an autoscaler still does its work. A rule that is not listed is taken to do harm, so that
/// a new one is never kept from those whom it concerns.
static HARMLESS_WARNINGS: &[&str] = &[
    "budget-blocks-drain",
    "count-above-max",
    "deprecated-update-mode",
    "duplicate-object",
    "foreign-scale-factor",
    "guardrail-undecided",
    "ineffective-setting",
    "needs-feature-gate",
    "not-fully-examined",
    "policy-type-mismatch",
    "removed-api-version",
    "unknown-annotation",
    "unknown-field",
    "unknown-ignored-rule",
    "zero-means-unset",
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
    [
        ("Several objects", relations::RULES),
        ("Guardrails", GUARDRAIL_RULES),
        ("Any manifest", MANIFEST_RULES),
        ("Any autoscaler", families::SHARED_RULES),
    ]
    .into_iter()
    .chain(families)
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    sections().flat_map(|(_, rules)| rules).copied()
}

/// Whether a finding stops or harms scaling. On a stored autoscaler, such a finding makes an Event and an alert.
pub fn harms_scaling(rule_id: &str, severity: Severity) -> bool {
    severity == Severity::Error || !HARMLESS_WARNINGS.contains(&rule_id)
}

pub fn find(id: &str) -> Result<&'static Rule, UnknownRule> {
    rules().find(|rule| rule.id == id).ok_or_else(|| {
        let help = text::nearest(id, rules().map(|rule| rule.id))
            .map_or_else(|| "`scalegate rules` lists them".into(), text::did_you_mean);
        UnknownRule { id: id.into(), help }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_listed_warnings_are_harmless_and_only_until_the_config_raises_them() {
        for id in HARMLESS_WARNINGS {
            assert_eq!(find(id).unwrap().severity, Severity::Warning, "{id}");
            assert!(!harms_scaling(id, Severity::Warning) && harms_scaling(id, Severity::Error), "{id}");
        }
        for id in ["missing-requests", "target-not-found", "overlapping-selectors", "metrics-api-unavailable"] {
            assert!(harms_scaling(id, Severity::Warning), "{id}");
        }
    }
}
