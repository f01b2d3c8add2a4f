//! The forms that a setting's text can take, in an annotation or in the ConfigMap.

use crate::{
    document::Field,
    families::{
        hpa::IMPLAUSIBLE_TARGET,
        reader::{MAX_INT32, Reader, out_of_range},
    },
    model::finding::Finding,
    values::{Duration, go, text::quoted},
};

pub const UNLIMITED: f64 = f64::INFINITY;
pub const REPLICAS: Syntax = Syntax::Count(0, MAX_INT32);
pub const WINDOW: Syntax = Syntax::WholeSeconds(6, 3600);

/// Ranges are inclusive. Every form reads as a number: a duration in seconds, a boolean as 0 or 1.
#[derive(Clone, Copy)]
pub enum Syntax {
    Count(i64, i64),
    Float(f64, f64),
    /// Above the first number, up to the second.
    FloatAbove(f64, f64),
    /// 0 or more, or -1 for no limit.
    Capacity,
    WholeSeconds(i32, i32),
    Span(Duration, Duration),
    Boolean,
}

impl Syntax {
    pub fn read(self, field: Field, text: &str, reader: &mut Reader) -> Option<f64> {
        let up_to = |high: f64| if high == UNLIMITED { String::new() } else { format!(" and at most {high}") };
        let (value, allowed) = match self {
            Self::Count(low, high) => return reader.parse_integer(field, text, low..=high).map(|count| count as f64),
            Self::Boolean => {
                let value =
                    go::parse_bool(text).or_else(|| reader.one_of(field, text, &["true", "false"]).and(None))?;
                return Some(u8::from(value).into());
            }
            Self::WholeSeconds(low, high) => {
                let seconds = Self::Span(Duration::seconds(low), Duration::seconds(high)).read(field, text, reader)?;
                (seconds, (seconds.fract() != 0.0).then(|| "a whole number of seconds".into()))
            }
            Self::Span(low, high) => {
                let span = reader.parse_duration(field, text)?;
                let allowed = || {
                    if high.whole_seconds() < MAX_INT32 {
                        format!("{low} to {high}")
                    } else {
                        format!("at least {low}")
                    }
                };
                (span.nanos as f64 / 1e9, (span < low || span > high).then(allowed))
            }
            Self::Float(low, high) => {
                let value = reader.parse_float(field, text)?;
                (value, (value < low || value > high).then(|| format!("at least {low}{}", up_to(high))))
            }
            Self::FloatAbove(low, high) => {
                let value = reader.parse_float(field, text)?;
                (value, (value <= low || value > high).then(|| format!("above {low}{}", up_to(high))))
            }
            Self::Capacity => {
                let value = reader.parse_float(field, text)?;
                (value, (value < 0.0 && value != -1.0).then(|| "at least 0, or -1".into()))
            }
        };
        if let Some(allowed) = allowed {
            reader.add(out_of_range(field, &allowed));
            return None;
        }
        if !value.is_finite() {
            let message = format!("Knative accepts {}, but cannot compute a replica count from it", quoted(text));
            reader.add(Finding::new(&IMPLAUSIBLE_TARGET, field, message, "write a finite number"));
        }
        value.is_finite().then_some(value)
    }
}
