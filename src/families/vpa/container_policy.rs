//! One entry of a VPA's `containerPolicies`.

use super::{
    boost::read_boost,
    fields::{check_gate, read_amount, read_mode},
};
use crate::{
    document::Field,
    families::{
        bounds::{Effective, min_above_max},
        common_rules::CONTRADICTORY_FIELDS,
        reader::{Given, MAX_INT32, Reader, UNKNOWN_VALUE, out_of_range, record},
    },
    model::finding::{Doubt, Finding, Findings},
    values::{
        Quantity,
        text::{self, quoted},
    },
};

const RESOURCES: [&str; 2] = ["cpu", "memory"];

pub struct ContainerPolicy<'a> {
    /// `None` for the default policy, which nobody wrote.
    pub item: Option<Field<'a>>,
    pub name: Field<'a>,
    pub is_off: bool,
    pub resources: [ResourcePolicy<'a>; 2],
    pub controls_limits: bool,
    pub has_boost: bool,
    /// `controlledValues`, if it asks for limits in so many words.
    asks_for_limits: Option<Field<'a>>,
}

/// What a policy says of cpu, or of memory.
pub struct ResourcePolicy<'a> {
    pub name: &'static str,
    pub is_controlled: bool,
    pub min: Effective<'a, Quantity>,
    pub max: Effective<'a, Quantity>,
}

impl<'a> ContainerPolicy<'a> {
    /// What applies to a container without a policy.
    pub fn default_at(field: Field<'a>) -> Self {
        let unbounded = Effective::written(field, None);
        let resources =
            RESOURCES.map(|name| ResourcePolicy { name, is_controlled: true, min: unbounded, max: unbounded });
        Self {
            item: None,
            name: field,
            is_off: false,
            resources,
            controls_limits: true,
            has_boost: false,
            asks_for_limits: None,
        }
    }

    pub fn read(item: Field<'a>, webhook_doubt: Option<Doubt>, reader: &mut Reader) -> Self {
        record!(reader, item => {
            name: "containerName",
            mode: "mode",
            min: "minAllowed",
            max: "maxAllowed",
            controlled_resources: "controlledResources",
            controlled_values: "controlledValues",
            boost: "startupBoost",
            oom_ratio: "oomBumpUpRatio",
            oom_min: "oomMinBumpUp",
            interval: "memoryAggregationIntervalSeconds",
            interval_count: "memoryAggregationIntervalCount",
        });
        reader.required_text(name, "the policy matches no container");
        for (field, least) in [(oom_ratio, 1), (oom_min, 0)] {
            if reader.int_or_string_quantity(field).known().is_some_and(|value| value < Quantity::whole(least)) {
                reader.add(out_of_range(field, &format!("at least {least}")).with_doubt(Doubt::Version("the VPA")));
            }
        }
        reader.integer(interval, 1..=MAX_INT32);
        reader.integer(interval_count, 1..=i64::MAX);
        for field in [oom_ratio, oom_min, interval, interval_count] {
            check_gate(field, "PerVPAConfig", reader);
        }
        for (resource, field) in reader.map(min).entries().chain(reader.map(max).entries()) {
            if !RESOURCES.contains(&resource) {
                reader.int_or_string_quantity(field);
            }
        }

        let is_off = read_mode(mode, &[("Auto", false), ("Off", true)], reader).or(false);
        let values = reader.choice(controlled_values, &["RequestsAndLimits", "RequestsOnly"]);
        let listed: Vec<&str> =
            reader.list(controlled_resources).filter_map(|item| read_resource(item, reader)).collect();
        let resources = RESOURCES.map(|name| {
            let mut bound = |bounds: Field<'a>| {
                let field = bounds.get(name);
                Effective::written(field, read_amount(name, field, webhook_doubt, reader))
            };
            let is_listed = controlled_resources.is_absent() || listed.contains(&name);
            ResourcePolicy { name, is_controlled: is_off == Some(false) && is_listed, min: bound(min), max: bound(max) }
        });
        Self {
            item: Some(item),
            name,
            is_off: is_off == Some(true),
            resources,
            controls_limits: values != Given::Known("RequestsOnly"),
            has_boost: read_boost(boost, reader),
            asks_for_limits: (values == Given::Known("RequestsAndLimits")).then_some(controlled_values),
        }
    }

    pub fn check(&self, webhook_doubt: Option<Doubt>, findings: &mut Findings) {
        for ResourcePolicy { min, max, .. } in &self.resources {
            findings.extend(min_above_max(*min, *max, max.field).map(|finding| finding.with_doubt(webhook_doubt)));
        }
        if self.is_off
            && let Some(field) = self.asks_for_limits
        {
            let message = "the VPA does not accept RequestsAndLimits in a policy whose mode is Off";
            findings.add(
                Finding::new(&CONTRADICTORY_FIELDS, field, message, "remove controlledValues")
                    .with_doubt(webhook_doubt),
            );
        }
    }

    pub fn describe(&self) -> String {
        let range = |resource @ ResourcePolicy { name, min, .. }: &ResourcePolicy| match (min.value, resource.cap()) {
            (None, None) => name.to_string(),
            (Some(min), None) => format!("{name} from {min}"),
            (None, Some(max)) => format!("{name} up to {max}"),
            (Some(min), Some(max)) => format!("{name} from {min} to {max}"),
        };
        let controlled: Vec<String> =
            self.resources.iter().filter(|resource| resource.is_controlled).map(range).collect();
        match (controlled.is_empty(), self.controls_limits) {
            (true, _) => "left alone".into(),
            (false, true) => format!("{}, with limits kept in proportion", text::listed(&controlled, "and")),
            (false, false) => format!("{}, requests only", text::listed(&controlled, "and")),
        }
    }
}

/// Reads an item of `controlledResources`. No release of the VPA refuses one, and a custom recommender may know more.
fn read_resource<'a>(item: Field<'a>, reader: &mut Reader) -> Option<&'a str> {
    let name = reader.text(item).known()?;
    if !RESOURCES.contains(&name) {
        let message = format!("the standard recommender does not know the resource {}, and skips it", quoted(name));
        let finding = Finding::new(&UNKNOWN_VALUE, item, message, "use cpu or memory").with_doubt(Doubt::Tolerated);
        reader.add(finding.meaning_value(reader.findings.suggest(name, RESOURCES)));
    }
    Some(name)
}
