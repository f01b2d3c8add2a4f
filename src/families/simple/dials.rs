//! Where a policy's bounds and windows live.

use super::{bound::PolicyBound, defaulted::Defaulted, path, policy::Policy};
use crate::{
    families::{
        defaults::{MIN_MEMORY_MAX, PolicyType},
        dials::{Control, Dial, Filling, Form, Place, Turn},
    },
    model::dial::{Measure, Source, UNLIMITED},
    values::{Duration, Quantity},
};

pub fn add_controls<'a>(policy: &Policy<'a>, controls: &mut Vec<Control<'a>>) {
    let dial = |key, value, is_given, least| Dial {
        value,
        source: if is_given { Source::Written } else { Source::DefaultOf("scalegate") },
        place: Place::new(policy.item, &[Turn::Key("update")], key),
        form: Form::Text,
        filling: Filling::ByFamily,
        room: least..=UNLIMITED,
    };
    let window = |measure, key, window: Defaulted| {
        let value = window.text().and_then(|text| text.parse::<Duration>().ok()).map(Quantity::from);
        Control::Window { measure, dial: dial(key, value, window.fill.is_none(), Quantity::ZERO) }
    };
    controls.push(window(Measure::UpscaleWindow, "upscaleWindow", policy.upscale_window));
    controls.push(window(Measure::DownscaleWindow, "downscaleWindow", policy.downscale_window));

    // The field comes first, or a wrong type would get a policy past its guardrail. Zero counts as unset here.
    let (measure, least_min, least_max) =
        match policy.field.text().and_then(path::suggested_type).or(policy.policy_type) {
            Some(PolicyType::Cpu) => (Measure::Cpu, Quantity::millis(1), Quantity::millis(1)),
            Some(PolicyType::Memory) => (Measure::Memory, Quantity::whole(1), MIN_MEMORY_MAX),
            Some(PolicyType::Replicas) => (Measure::Replicas, Quantity::whole(1), Quantity::whole(1)),
            Some(PolicyType::Other) | None => return,
        };
    let bound = |key, bound: &PolicyBound, least| dial(key, bound.effective().value, bound.is_given(), least);
    let (min, max) = (bound("minAllowed", &policy.min, least_min), bound("maxAllowed", &policy.max, least_max));
    controls.push(Control::Range { measure, min, max });
}
