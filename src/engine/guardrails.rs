//! An organisation's bounds and defaults, written once for every family.

mod choice;
mod defaults;
mod index;
mod limits;
mod matchers;
mod values;

use serde::Deserialize;

pub use self::{
    choice::{Choice, Guardrails},
    limits::{GUARDRAIL_UNDECIDED, OUTSIDE_GUARDRAIL, excuse_lesser_breaches},
    matchers::NamespaceGlob,
};
use self::{
    matchers::Matchers,
    values::{Bounds, ByMeasure, WrittenDefaults, WrittenLimits},
};
use crate::{
    model::{dial::Measure, rule::Severity},
    values::text::quoted,
};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenGuardrail")]
pub struct Guardrail {
    pub name: String,
    matchers: Matchers,
    level: Severity,
    help: Option<String>,
    /// Both ends of a window hold its one value.
    defaults: ByMeasure,
    limits: ByMeasure,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenGuardrail {
    name: String,
    namespaces: Option<Vec<matchers::StrictGlob>>,
    namespace_selector: Option<matchers::LabelSelector>,
    selector: Option<matchers::LabelSelector>,
    level: Option<Severity>,
    help: Option<String>,
    #[serde(default)]
    defaults: WrittenDefaults,
    #[serde(default)]
    limits: WrittenLimits,
}

impl TryFrom<WrittenGuardrail> for Guardrail {
    type Error = String;

    fn try_from(written: WrittenGuardrail) -> Result<Self, String> {
        let name = written.name;
        if name.trim().is_empty() {
            return Err("a guardrail needs a name, which its findings show".into());
        }
        let named = |cause: String| format!("guardrail {}: {cause}", quoted(&name));
        if written.namespaces.as_ref().is_some_and(Vec::is_empty) {
            return Err(named("an empty list of namespaces is ambiguous; leave it out to match them all".into()));
        }
        let (defaults, limits) = (written.defaults.0, written.limits.0);
        for measure in Measure::ALL {
            let Bounds { min, max } = defaults.of(measure);
            if let Some((value, bound)) =
                [min, max].into_iter().flatten().find_map(|it| Some((it, limits.of(measure).passed_by(it)?)))
            {
                let (value, bound) = (measure.show(value), measure.show(bound));
                return Err(named(format!("the default {value} for {measure} is outside its own limit of {bound}")));
            }
        }
        let matchers = Matchers {
            namespaces: written.namespaces.into_iter().flatten().map(|glob| glob.0).collect(),
            namespace_selector: written.namespace_selector.map(|selector| selector.0).unwrap_or_default(),
            selector: written.selector.map(|selector| selector.0).unwrap_or_default(),
        };
        Ok(Self {
            matchers,
            level: written.level.unwrap_or(Severity::Error),
            help: written.help,
            defaults,
            limits,
            name,
        })
    }
}
