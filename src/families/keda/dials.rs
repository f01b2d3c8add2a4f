//! Where a ScaledObject's bounds and windows live.

use super::{scaled_object::ScaledObject, trigger};
use crate::{
    families::dials::{Control, Dial, Place, Turn},
    model::dial::{End, Measure, UNLIMITED},
    values::Quantity,
};

const OWNER: &str = "KEDA";

pub fn controls<'a>(scaled: &ScaledObject<'a>) -> Vec<Control<'a>> {
    const fn rules(direction: &'static str) -> [Turn; 5] {
        let config = Turn::Key("horizontalPodAutoscalerConfig");
        [Turn::Key("spec"), Turn::Key("advanced"), config, Turn::Key("behavior"), Turn::Key(direction)]
    }
    let (root, measure) = (scaled.object.root, Measure::Replicas);
    let count = |key, value, least: i64| Dial {
        room: Quantity::whole(least)..=UNLIMITED,
        ..Dial::integer(Place::new(root, &[Turn::Key("spec")], key), value, OWNER)
    };
    // With cpu and memory triggers alone, the workload never rests.
    let can_rest = !trigger::are_all_resources(&scaled.triggers);
    let min = if can_rest { scaled.min_replica_count.or(0) } else { scaled.hpa.min.value };
    let idle = scaled.idle_replica_count.known();
    let asked_for = scaled.triggers.iter().filter_map(|trigger| trigger.cron.as_ref()?.replicas);
    let most_asked_for = asked_for.chain(scaled.fallback.as_ref().and_then(|fallback| fallback.replicas.value)).max();

    let (up, down) = scaled.hpa.behavior.dials(root, &const { rules("scaleUp") }, &const { rules("scaleDown") });
    let mut controls = vec![
        Control::Range {
            measure,
            min: count("minReplicaCount", min, idle.map_or(0, |idle| idle + 1)),
            max: count("maxReplicaCount", scaled.hpa.max.value, most_asked_for.unwrap_or(1).max(1)),
        },
        Control::Window { measure: Measure::UpscaleWindow, dial: up },
        Control::Window { measure: Measure::DownscaleWindow, dial: down },
    ];
    if idle.is_some() && can_rest {
        controls.push(Control::Bound { measure, end: End::Min, dial: count("idleReplicaCount", idle, 0) });
    }
    controls
}
