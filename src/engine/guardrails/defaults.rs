//! A guardrail's `defaults`, fitted to one autoscaler.

use super::{Guardrail, values::Bounds};
use crate::{
    document::Addition,
    families::{Control, Dial, Filling},
    model::dial::{End, Measure},
    values::{Quantity, text::quoted},
};

/// The values that one guardrail gives one autoscaler.
pub struct Fills<'c, 'a> {
    guardrail: &'c Guardrail,
    pub list: Vec<Fill<'c, 'a>>,
}

pub struct Fill<'c, 'a> {
    pub dial: &'c Dial<'a>,
    measure: Measure,
    end: End,
    value: Quantity,
}

impl Guardrail {
    pub fn fills<'c, 'a>(&'c self, controls: &'c [Control<'a>]) -> Fills<'c, 'a> {
        let mut list = Vec::new();
        for control in controls {
            match control {
                Control::Range { measure, min, max } => {
                    let Bounds { min: low, max: high } = fit_range(self.defaults.of(*measure), min, max);
                    list.extend(low.map(|value| Fill { dial: min, measure: *measure, end: End::Min, value }));
                    list.extend(high.map(|value| Fill { dial: max, measure: *measure, end: End::Max, value }));
                }
                Control::Window { measure, dial } => {
                    let value = fit(self.defaults.of(*measure).min, dial);
                    list.extend(value.map(|value| Fill { dial, measure: *measure, end: End::Both, value }));
                }
                Control::Bound { measure, end, dial } => {
                    let Bounds { min, max } = self.defaults.of(*measure);
                    let value = fit(if *end == End::Max { max } else { min }, dial);
                    list.extend(value.map(|value| Fill { dial, measure: *measure, end: *end, value }));
                }
            }
        }
        Fills { guardrail: self, list }
    }
}

fn takes_default(dial: &Dial) -> bool {
    dial.is_open() && matches!(dial.filling, Filling::Patched | Filling::ByFamily)
}

/// The nearest value to the default that the dial has room for.
fn fit(default: Option<Quantity>, dial: &Dial) -> Option<Quantity> {
    takes_default(dial).then_some(default?.max(*dial.room.start()).min(*dial.room.end()))
}

/// A default yields to the other end if that is written. If that is only its owner's default, that one yields.
fn fit_range(defaults: Bounds, min: &Dial, max: &Dial) -> Bounds {
    // Beside a placeholder, any value could be a contradiction.
    let Some((old_min, old_max)) = min.value.zip(max.value) else { return Bounds::default() };
    let (mut low, mut high) = (fit(defaults.min, min), fit(defaults.max, max));
    if low.unwrap_or(old_min) > high.unwrap_or(old_max) {
        match (low, high) {
            (Some(value), _) if takes_default(max) => high = fit(Some(value), max),
            (Some(_), _) => low = Some(old_max).filter(|value| min.room.contains(value)),
            (None, Some(value)) if takes_default(min) => low = fit(Some(value), min),
            (None, Some(_)) => high = fit(Some(old_min), max),
            (None, None) => {}
        }
    }
    if low.unwrap_or(old_min) > high.unwrap_or(old_max) { Bounds::default() } else { Bounds { min: low, max: high } }
}

impl<'a> Fill<'_, 'a> {
    pub fn json(&self) -> serde_json::Value {
        self.dial.json(self.measure, self.value)
    }
}

impl<'a> Fills<'_, 'a> {
    /// What to add to the object. Drops each fill that has no place, because something on its way has the wrong type.
    pub fn additions(&mut self) -> Vec<Addition<'a>> {
        let mut additions = Vec::new();
        self.list.retain(|fill| fill.dial.place.add(fill.json(), &mut additions));
        additions
    }

    /// For `explain`: a sentence for each value, and the same as JSON.
    pub fn account(&self) -> (Vec<String>, serde_json::Value) {
        let name = &self.guardrail.name;
        let sentence = |Fill { dial, measure, end, value }: &Fill| {
            let (what, value) = (measure.name_of(*end), measure.show(*value));
            format!("Guardrail {} sets {what} to {value}, at {}.", quoted(name), dial.place.path())
        };
        let values: serde_json::Map<_, _> =
            self.list.iter().map(|fill| (fill.dial.place.path().to_string(), fill.json())).collect();
        (self.list.iter().map(sentence).collect(), serde_json::json!({"name": name, "defaults": values}))
    }
}
