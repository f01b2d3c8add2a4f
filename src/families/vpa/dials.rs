//! Where a VPA's bounds live: in each container policy, which inherits nothing from another.

use super::{read::Vpa, update_policy::VpaMode};
use crate::{
    families::{
        bounds::Effective,
        dials::{Control, Dial, Filling, Form, Place, Turn},
    },
    model::dial::{Measure, Source, UNLIMITED},
    values::Quantity,
};

/// The way to a bound from a policy, and from the root if the policy for all other containers is yet to be written.
struct Ways {
    in_policy: [Turn; 1],
    in_new_policy: [Turn; 5],
}

static MIN: Ways = ways("minAllowed");
static MAX: Ways = ways("maxAllowed");

const fn ways(bound: &'static str) -> Ways {
    let (list, item) = (Turn::Key("containerPolicies"), Turn::NewItem("containerName", "*"));
    let in_new_policy = [Turn::Key("spec"), Turn::Key("resourcePolicy"), list, item, Turn::Key(bound)];
    Ways { in_policy: [Turn::Key(bound)], in_new_policy }
}

pub fn controls<'a>(vpa: &Vpa<'a>) -> Vec<Control<'a>> {
    let mut controls = Vec::new();
    if vpa.mode.is_none_or(|mode| mode == VpaMode::Off) {
        return controls;
    }
    for policy in vpa.named.iter().chain([&vpa.others]) {
        for resource in policy.resources.iter().filter(|resource| resource.is_controlled) {
            let dial = |ways: &'static Ways, bound: Effective<Quantity>, unset| {
                let place = match policy.item {
                    Some(item) => Place::new(item, &ways.in_policy, resource.name),
                    None => Place::new(vpa.root, &ways.in_new_policy, resource.name),
                };
                let (value, source) = match policy.item {
                    Some(_) if !bound.field.is_absent() => (bound.value, Source::Written),
                    None if !vpa.named.is_empty() => (Some(unset), Source::UnnamedContainers),
                    _ => (Some(unset), Source::DefaultOf("the VPA")),
                };
                Dial {
                    value,
                    source,
                    place,
                    form: Form::Text,
                    filling: Filling::Patched,
                    room: Quantity::ZERO..=UNLIMITED,
                }
            };
            let highest = resource.max.value.map(|_| resource.cap().unwrap_or(UNLIMITED));
            controls.push(Control::Range {
                measure: if resource.name == "cpu" { Measure::Cpu } else { Measure::Memory },
                min: dial(&MIN, resource.min, Quantity::ZERO),
                max: dial(&MAX, Effective { value: highest, ..resource.max }, UNLIMITED),
            });
        }
    }
    controls
}
