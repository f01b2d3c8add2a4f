//! A guardrail's `defaults` and `limits`, as the config file writes them.

use serde::Deserialize;

use crate::{
    families::defaults::MIN_MEMORY_MAX,
    model::dial::{End, Measure},
    values::{Duration, Quantity, text::quoted},
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Option<Quantity>,
    pub max: Option<Quantity>,
}

#[derive(Clone, Debug, Default)]
pub struct ByMeasure([Bounds; Measure::ALL.len()]);

impl Bounds {
    /// The bound that a value lies beyond.
    pub fn passed_by(self, value: Quantity) -> Option<Quantity> {
        self.min.filter(|min| value < *min).or(self.max.filter(|max| value > *max))
    }

    /// The same for one end of a range. If it passes the far bound, so does the other end, which tells it better.
    pub fn passed_at(self, end: End, value: Quantity) -> Option<Quantity> {
        match end {
            End::Min => Self { max: None, ..self },
            End::Max => Self { min: None, ..self },
            End::Both => self,
        }
        .passed_by(value)
    }
}

impl ByMeasure {
    pub fn of(&self, measure: Measure) -> Bounds {
        self.0[measure as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|bounds| bounds.min.is_none() && bounds.max.is_none())
    }

    /// Narrows each range to lie within the other's too.
    pub fn tighten(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = Bounds { min: ours.min.max(theirs.min), max: [ours.max, theirs.max].into_iter().flatten().min() };
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(from = "Sections<Window>")]
pub struct WrittenDefaults(pub ByMeasure);

#[derive(Default, Deserialize)]
#[serde(from = "Sections<Range<Window>>")]
pub struct WrittenLimits(pub ByMeasure);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Sections<W> {
    replicas: Option<Range<Replicas>>,
    cpu: Option<Range<Cpu>>,
    memory: Option<Range<Memory>>,
    upscale_window: Option<W>,
    downscale_window: Option<W>,
}

impl<W: Into<Bounds>> Sections<W> {
    fn by_measure(self) -> ByMeasure {
        let mut all = ByMeasure::default();
        let mut set = |measure: Measure, bounds: Option<Bounds>| all.0[measure as usize] = bounds.unwrap_or_default();
        set(Measure::Replicas, self.replicas.map(Into::into));
        set(Measure::Cpu, self.cpu.map(Into::into));
        set(Measure::Memory, self.memory.map(Into::into));
        set(Measure::UpscaleWindow, self.upscale_window.map(Into::into));
        set(Measure::DownscaleWindow, self.downscale_window.map(Into::into));
        all
    }
}

impl From<Sections<Window>> for WrittenDefaults {
    fn from(sections: Sections<Window>) -> Self {
        Self(sections.by_measure())
    }
}

impl From<Sections<Range<Window>>> for WrittenLimits {
    fn from(sections: Sections<Range<Window>>) -> Self {
        Self(sections.by_measure())
    }
}

/// A value of one measure. It has a type of its own so that a fault is reported at its own line.
trait Measured: for<'de> Deserialize<'de> {
    const MEASURE: Measure;
    /// No maximum below this can work.
    const LEAST_MAX: Quantity;

    fn value(self) -> Quantity;
}

macro_rules! measured {
    ($($name:ident: $measure:expr, $least_max:expr;)+) => {$(
        #[derive(Deserialize)]
        #[serde(try_from = "String")]
        struct $name(Quantity);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                parse($measure, &text).map(Self).map_err(|cause| format!("{} {cause}", quoted(&text)))
            }
        }

        impl Measured for $name {
            const MEASURE: Measure = $measure;
            const LEAST_MAX: Quantity = $least_max;

            fn value(self) -> Quantity {
                self.0
            }
        }
    )+};
}

measured! {
    Replicas: Measure::Replicas, Quantity::whole(1);
    Cpu: Measure::Cpu, Quantity::millis(1);
    Memory: Measure::Memory, MIN_MEMORY_MAX;
    Window: Measure::DownscaleWindow, Quantity::ZERO;
}

/// Takes only what every family can be given.
fn parse(measure: Measure, text: &str) -> Result<Quantity, String> {
    let value: Quantity = if measure.is_window() {
        text.parse::<Duration>().map_err(|cause| format!("is not a duration: {cause}"))?.into()
    } else {
        text.parse().map_err(|cause| format!("is not a quantity: {cause}"))?
    };
    let (step, unit) = match measure {
        Measure::Replicas => (Quantity::whole(1), "replicas"),
        Measure::Cpu => (Quantity::millis(1), "thousandths of a core"),
        Measure::Memory => (Quantity::whole(1), "bytes"),
        Measure::UpscaleWindow | Measure::DownscaleWindow => (Quantity::whole(1), "seconds"),
    };
    if value < Quantity::ZERO {
        Err("is negative".into())
    } else if !value.is_multiple_of(step) {
        Err(format!("is not a whole number of {unit}"))
    } else if measure == Measure::Replicas && value > Quantity::whole(i32::MAX.into()) {
        Err("is more replicas than Kubernetes can count".into())
    } else {
        Ok(value)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "WrittenRange<T>", bound = "T: Measured")]
struct Range<T>(Bounds, std::marker::PhantomData<T>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenRange<T> {
    min_allowed: Option<T>,
    max_allowed: Option<T>,
}

impl<T: Measured> TryFrom<WrittenRange<T>> for Range<T> {
    type Error = String;

    fn try_from(written: WrittenRange<T>) -> Result<Self, String> {
        let (min, max, show) =
            (written.min_allowed.map(T::value), written.max_allowed.map(T::value), |it| T::MEASURE.show(it));
        match (min, max) {
            (Some(min), Some(max)) if min > max => {
                Err(format!("the minimum {} is above the maximum {}", show(min), show(max)))
            }
            (_, Some(max)) if max < T::LEAST_MAX => {
                Err(format!("the maximum {} is under {}", show(max), show(T::LEAST_MAX)))
            }
            _ => Ok(Self(Bounds { min, max }, std::marker::PhantomData)),
        }
    }
}

impl<T> From<Range<T>> for Bounds {
    fn from(range: Range<T>) -> Self {
        range.0
    }
}

impl From<Window> for Bounds {
    fn from(Window(value): Window) -> Self {
        Self { min: Some(value), max: Some(value) }
    }
}
