//! An HPA's `behavior`, which a ScaledObject embeds as it is.

use serde::Serialize;

use crate::{
    document::{Field, Value},
    families::reader::{Given, MAX_INT32, Reader, UNKNOWN_VALUE, VALUE_OUT_OF_RANGE, out_of_range, record},
    model::finding::Finding,
    values::Quantity,
};

const REFUSED: &str = "Kubernetes refuses the HPA";

/// A direction is `None` where nothing is written for it.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Behavior {
    /// Even an empty `behavior` changes how fast the HPA scales up.
    #[serde(skip)]
    pub is_written: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale_up: Option<ScalingRules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale_down: Option<ScalingRules>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScalingRules {
    #[serde(skip_serializing_if = "Given::is_absent")]
    pub stabilization_window_seconds: Given<i64>,
    #[serde(skip_serializing_if = "Given::is_absent")]
    pub select_policy: Given<SelectPolicy>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<ScalingPolicy>,
    #[serde(skip_serializing_if = "Given::is_absent")]
    pub tolerance: Given<Quantity>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum SelectPolicy {
    Max,
    Min,
    Disabled,
}

/// A part is `None` if it is faulty or unknown.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScalingPolicy {
    #[serde(rename = "type")]
    pub unit: Option<PolicyUnit>,
    pub value: Option<i64>,
    pub period_seconds: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum PolicyUnit {
    Pods,
    Percent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// The object in which a behavior is written.
#[derive(Clone, Copy)]
pub enum Holder<'h> {
    Hpa,
    /// A custom resource, whose controller copies the behavior into an HPA.
    Maker {
        /// While paused it makes no HPA.
        is_paused: bool,
        /// It overwrites `selectPolicy` in these directions.
        disabled: &'h [Direction],
    },
}

impl Behavior {
    pub fn read(field: Field, holder: Holder, reader: &mut Reader) -> Self {
        record!(reader, field => { up: "scaleUp", down: "scaleDown" });
        let scale_up = ScalingRules::read(up, Direction::Up, holder, reader);
        let scale_down = ScalingRules::read(down, Direction::Down, holder, reader);
        Self { is_written: field.is_written() || scale_up.is_some() || scale_down.is_some(), scale_up, scale_down }
    }

    /// One stabilization window for both directions, and nothing else.
    pub fn with_window(seconds: i64) -> Self {
        let rules = ScalingRules { stabilization_window_seconds: Given::Known(seconds), ..ScalingRules::default() };
        Self { is_written: true, scale_up: Some(rules.clone()), scale_down: Some(rules) }
    }

    /// `None` if it is faulty or unknown.
    pub fn window_seconds(&self, direction: Direction) -> Option<i64> {
        let rules = if direction == Direction::Up { &self.scale_up } else { &self.scale_down };
        rules
            .as_ref()
            .map_or(Given::Absent, |rules| rules.stabilization_window_seconds)
            .or(direction.default_window_seconds())
    }
}

impl Direction {
    pub fn default_window_seconds(self) -> i64 {
        match self {
            Self::Up => 0,
            Self::Down => 300,
        }
    }
}

impl ScalingRules {
    fn read(field: Field, direction: Direction, holder: Holder, reader: &mut Reader) -> Option<Self> {
        let (is_paused, is_disabled) = match holder {
            Holder::Hpa => (false, false),
            Holder::Maker { is_paused, disabled } => (is_paused, disabled.contains(&direction)),
        };
        if !field.is_written() && !is_disabled {
            return None;
        }
        record!(reader, field => {
            window: "stabilizationWindowSeconds",
            select: "selectPolicy",
            policies: "policies",
            tolerance_field: "tolerance",
        });
        let stabilization_window_seconds = reader.integer(window, 0..=3600);
        let selects = [("Max", SelectPolicy::Max), ("Min", SelectPolicy::Min), ("Disabled", SelectPolicy::Disabled)];
        // A maker's schema checks the types and what is required. The values are judged only in the HPA.
        let is_about_value = |finding: &Finding| [&UNKNOWN_VALUE, &VALUE_OUT_OF_RANGE].contains(&finding.rule);
        let select_policy = reader.amending(
            |finding| finding.waits_for_resume = (is_paused || is_disabled) && is_about_value(finding),
            |reader| reader.variant(select, &selects),
        );
        let tolerance = match holder {
            Holder::Hpa => reader.built_in_quantity(tolerance_field),
            Holder::Maker { .. } => reader.int_or_string_quantity(tolerance_field),
        };
        // An absent list is defaulted and an empty one is refused. A maker drops an empty one.
        if matches!(holder, Holder::Hpa) && policies.value() == Value::List {
            _ = reader.required_list(policies, REFUSED);
        }
        let policies = reader.amending(
            |finding| finding.waits_for_resume = is_paused && is_about_value(finding),
            |reader| {
                if tolerance.known().is_some_and(|tolerance| tolerance < Quantity::ZERO) {
                    reader.add(out_of_range(tolerance_field, "0 or more"));
                }
                reader.list(policies).map(|item| ScalingPolicy::read(item, reader)).collect()
            },
        );
        let select_policy = if is_disabled { Given::Known(SelectPolicy::Disabled) } else { select_policy };
        Some(Self { stabilization_window_seconds, select_policy, policies, tolerance })
    }
}

impl ScalingPolicy {
    fn read(item: Field, reader: &mut Reader) -> Self {
        record!(reader, item => { unit: "type", value: "value", period: "periodSeconds" });
        reader.require(unit, REFUSED);
        Self {
            unit: reader.variant(unit, &[("Pods", PolicyUnit::Pods), ("Percent", PolicyUnit::Percent)]).known(),
            value: reader.required_integer(value, 1..=MAX_INT32, REFUSED),
            period_seconds: reader.required_integer(period, 1..=1800, REFUSED),
        }
    }
}
