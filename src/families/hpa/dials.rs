//! Where an HPA's bounds and windows live.

use super::{Behavior, Direction, HpaSpec};
use crate::{
    document::Field,
    families::dials::{Control, Dial, Filling, Place, Turn, WINDOW_ROOM},
    model::{
        dial::{Measure, Source, UNLIMITED},
        object::Object,
        view::Origin,
    },
    values::Quantity,
};

const OWNER: &str = "Kubernetes";
const V1_BEHAVIOR_ANNOTATION: &str = "autoscaling.alpha.kubernetes.io/behavior";

pub fn controls<'a>(object: &Object<'a>, spec: &HpaSpec, origin: Origin) -> Vec<Control<'a>> {
    let place = |key| Place::new(object.root, &[Turn::Key("spec")], key);
    let min = Dial { filling: Filling::Never, ..Dial::integer(place("minReplicas"), spec.min.value, OWNER) };
    let mut max =
        Dial { room: Quantity::whole(1)..=UNLIMITED, ..Dial::integer(place("maxReplicas"), spec.max.value, OWNER) };
    // The API server sends an absent maximum as 0, and refuses it only after the patches.
    if spec.max.field.is_absent() || spec.max.field.literal() == "0" {
        (max.value, max.source) = (Some(Quantity::ZERO), Source::DefaultOf(OWNER));
    }
    const UP: &[Turn] = &[Turn::Key("spec"), Turn::Key("behavior"), Turn::Key("scaleUp")];
    const DOWN: &[Turn] = &[Turn::Key("spec"), Turn::Key("behavior"), Turn::Key("scaleDown")];
    let (mut up, mut down) = spec.behavior.dials(object.root, UP, DOWN);
    if !matches!(object.api_version, "autoscaling/v2" | "autoscaling/v2beta2") {
        for dial in [&mut up, &mut down] {
            dial.filling = Filling::AfterConversion;
            dial.value.take_if(|_| object.annotation(V1_BEHAVIOR_ANNOTATION).is_written());
        }
    } else if origin == Origin::File && spec.behavior.is_written {
        // Given any behavior, the API server sets this window to 0 first.
        up.filling = Filling::Never;
    }
    vec![
        Control::Range { measure: Measure::Replicas, min, max },
        Control::Window { measure: Measure::UpscaleWindow, dial: up },
        Control::Window { measure: Measure::DownscaleWindow, dial: down },
    ]
}

impl Behavior {
    /// The two stabilization windows, given the ways to the rules for each direction.
    pub(in crate::families) fn dials<'a>(
        &self,
        root: Field<'a>,
        up: &'static [Turn],
        down: &'static [Turn],
    ) -> (Dial<'a>, Dial<'a>) {
        let dial = |direction, way| {
            let place = Place::new(root, way, "stabilizationWindowSeconds");
            Dial { room: WINDOW_ROOM, ..Dial::integer(place, self.window_seconds(direction), OWNER) }
        };
        (dial(Direction::Up, up), dial(Direction::Down, down))
    }
}
