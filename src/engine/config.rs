//! The `--config` file.

use std::{collections::BTreeMap, path::Path};

use anyhow::Context;
use serde::Deserialize;

use super::{
    catalog,
    guardrails::{Guardrails, NamespaceGlob},
    kept_values::KeptFamily,
    severity::Level,
};
use crate::{
    families::defaults::Defaults,
    model::{kind::ApiKind, rule::Rule},
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    rules: BTreeMap<RuleId, Level>,
    exempt: Exempt,
    pub defaults: Defaults,
    pub(super) guardrails: Guardrails,
    #[serde(rename = "keepScaledValues")]
    keep_scaled_values: Vec<KeptFamily>,
    #[serde(rename = "extraTriggerTypes")]
    pub(super) extra_trigger_types: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Exempt {
    namespaces: Vec<NamespaceGlob>,
    users: Vec<String>,
}

/// The id of a rule that exists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct RuleId(String);

impl TryFrom<String> for RuleId {
    type Error = catalog::UnknownRule;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        catalog::find(&id).map(|_| Self(id))
    }
}

impl std::borrow::Borrow<str> for RuleId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let read = || Self::parse(&crate::document::decode(std::fs::read(path)?)?);
        read().with_context(|| format!("cannot read the config file {}", path.display()))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let config: Option<Self> =
            serde_saphyr::from_str_with_options(text, serde_saphyr::options! { with_snippet: false })?;
        Ok(config.unwrap_or_default())
    }

    /// A sentence for each thing in it that is valid and has no effect.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.guardrails.warnings()
    }

    pub fn level(&self, rule: &Rule) -> Option<Level> {
        self.rules.get(rule.id).copied()
    }

    pub(super) fn keeps_any_values(&self) -> bool {
        !self.keep_scaled_values.is_empty()
    }

    pub(super) fn keeps_values_of(&self, autoscaler: &ApiKind) -> bool {
        self.keep_scaled_values.iter().any(|family| family.kind() == autoscaler)
    }

    pub fn exempts_namespace(&self, namespace: &str) -> bool {
        self.exempt.namespaces.iter().any(|exempt| exempt.matches(namespace))
    }

    pub fn exempts_user(&self, user: &str) -> bool {
        self.exempt.users.iter().any(|exempt| exempt == user)
    }
}
