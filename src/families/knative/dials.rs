//! Where a Revision's bounds and its delay live.

use super::{
    annotations::{self, AnnotationKey},
    class::Class,
    config_map::{self, ConfigKey},
    revision::Revision,
};
use crate::{
    families::{
        dials::{Control, Dial, Filling, Form, Place, Turn, WINDOW_ROOM},
        hpa::Direction,
    },
    model::dial::{Measure, Source, UNLIMITED},
    values::Quantity,
};

pub fn controls<'a>(revision: &Revision<'a>) -> Vec<Control<'a>> {
    let number = |key| revision.annotations.number(key).known().map(|count| Quantity::whole(count as i64));
    let (activation, initial) = (number(&annotations::ACTIVATION_SCALE), number(&annotations::INITIAL_SCALE));
    let ceiling = Some(Quantity::whole(revision.config_map.get(config_map::MAX_SCALE_LIMIT) as i64));
    let ceiling = ceiling.filter(|ceiling| *ceiling > Quantity::ZERO).unwrap_or(UNLIMITED);

    let mut min = dial(revision, &annotations::MIN_SCALE, "autoscaling.knative.dev/min-scale", config_map::MIN_SCALE);
    min.room = Quantity::ZERO..=activation.unwrap_or(UNLIMITED).min(ceiling);
    let mut max = dial(revision, &annotations::MAX_SCALE, "autoscaling.knative.dev/max-scale", config_map::MAX_SCALE);
    max.room = activation.max(initial).unwrap_or(Quantity::ZERO).max(Quantity::whole(1)).min(ceiling)..=ceiling;
    max.value = max.value.map(|max| if max == Quantity::ZERO { UNLIMITED } else { max });
    let mut controls = vec![Control::Range { measure: Measure::Replicas, min, max }];

    let delay_key = "autoscaling.knative.dev/scale-down-delay";
    let delay = match revision.class {
        Class::Kpa => dial(revision, &annotations::SCALE_DOWN_DELAY, delay_key, config_map::SCALE_DOWN_DELAY),
        // This class ignores the delay. Its `window` also slows scaling up, so no default goes there.
        Class::Hpa => {
            let window =
                dial(revision, &annotations::WINDOW, "autoscaling.knative.dev/window", config_map::SCALE_DOWN_DELAY);
            let value = revision.hpa_spec().behavior.window_seconds(Direction::Down).map(Quantity::whole);
            let source =
                if window.source == Source::Written { Source::Written } else { Source::DefaultOf("Kubernetes") };
            Dial { value: window.value.and(value), source, filling: Filling::Never, ..window }
        }
        Class::Other => return controls,
    };
    controls.push(Control::Window { measure: Measure::DownscaleWindow, dial: Dial { room: WINDOW_ROOM, ..delay } });
    controls
}

fn dial<'a>(
    revision: &Revision<'a>,
    key: &'static AnnotationKey,
    full_key: &'static str,
    fallback: ConfigKey,
) -> Dial<'a> {
    const TEMPLATE: &[Turn] =
        &[Turn::Key("spec"), Turn::Key("template"), Turn::Key("metadata"), Turn::Key("annotations")];
    let annotation = revision.annotations.get(key);
    let (place, source) = if annotation.text.is_absent() {
        let root = revision.object.root;
        let place = if revision.is_template {
            Place::new(root, TEMPLATE, full_key)
        } else {
            Place::of_annotation(root, full_key)
        };
        (place, Source::SettingsOf("Knative"))
    } else {
        (Place::of_written(annotation.field), Source::Written)
    };
    let value = revision.setting(key, fallback).map(|number| Quantity::whole(number as i64));
    Dial { value, source, place, form: Form::Text, filling: Filling::Patched, room: Quantity::ZERO..=UNLIMITED }
}
