//! What `scalegate explain` says about one object.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::surge::{Surge, Timeline};
use crate::{
    model::{footprint::Footprint, view::Neighbourhood},
    values::{Factor, Quantity, text::counted},
};

/// An account names so many metrics, triggers, policies or containers, and counts the rest.
pub const MAX_LISTED: usize = 16;
pub const MEBIBYTE: f64 = 1024.0 * 1024.0;

/// What the user supposes.
#[derive(Default)]
pub struct Scenario {
    /// `explain --factor`.
    pub factor: Option<Factor>,
    pub surge: Option<Surge>,
}

/// What the user asks, and what is known around the object.
pub struct Question<'a> {
    pub neighbourhood: &'a Neighbourhood<'a>,
    pub scenario: &'a Scenario,
    /// It searches the namespace, which most accounts do not need.
    pub footprint: &'a dyn Fn() -> Footprint,
}

#[derive(Debug, Default)]
pub struct Explanation {
    /// Whole sentences.
    pub lines: Vec<String>,
    pub what_if: Option<Table>,
    pub surge: Option<Timeline>,
    /// Why a surge cannot be played, if the family has a better reason than that its settings are unknown.
    pub surge_obstacle: Option<&'static str>,
    pub takes_factor: bool,
    /// The family's keys in the JSON output.
    pub details: Map<String, Value>,
}

/// The first row is the heading, and the first cell of each row its label.
pub type Table = Vec<Vec<Cell>>;

/// People see `shown`. Programs get the number, if it is one.
#[derive(Debug)]
pub struct Cell {
    pub shown: String,
    number: Option<f64>,
}

impl Explanation {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// One line for each of the first items, and one that counts the rest.
    pub fn say_each<T>(&mut self, items: &[T], noun: &str, line: impl FnMut(&T) -> String) {
        self.lines.extend(items.iter().take(MAX_LISTED).map(line));
        if items.len() > MAX_LISTED {
            self.say(format!("Has {} besides.", counted(items.len() - MAX_LISTED, noun)));
        }
    }

    pub fn detail(&mut self, key: &str, value: impl Into<Value>) {
        self.details.insert(key.into(), value.into());
    }
}

impl Cell {
    pub fn label(text: impl Into<String>) -> Self {
        Self { shown: text.into(), number: None }
    }

    pub fn number(number: f64, shown: impl Into<String>) -> Self {
        Self { shown: shown.into(), number: Some(number) }
    }

    pub fn count(count: i64) -> Self {
        Self::number(count as f64, count.to_string())
    }

    pub fn quantity(quantity: Option<Quantity>) -> Self {
        Self::number(quantity.map_or(f64::NAN, Quantity::approximate), or_unknown(quantity))
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number.map(denoised) {
            None => serializer.serialize_str(&self.shown),
            Some(number) if number.fract() == 0.0 && number.abs() < 1e18 => serializer.serialize_i64(number as i64),
            Some(number) => serializer.serialize_f64(number),
        }
    }
}

pub fn row(label: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    std::iter::once(Cell::label(label)).chain(cells).collect()
}

/// Shows a value, or a question mark for one that is faulty or still a placeholder.
pub fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "?".into(), |value| value.to_string())
}

/// Without the last digits of floating point, which would make 1.1 times 10 round up to 12.
pub fn denoised(value: f64) -> f64 {
    if value.abs() < 1e9 { (value * 1e6).round() / 1e6 } else { value }
}

/// `11.67`, `0.005`, `1e30`.
pub fn decimal(value: f64) -> String {
    match value.abs() {
        1e15.. => format!("{value:e}"),
        1.0.. => ((value * 100.0).round() / 100.0).to_string(),
        _ => denoised(value).to_string(),
    }
}

pub fn percent(fraction: f64) -> String {
    format!("{}%", decimal(100.0 * fraction))
}

/// Cores or bytes, as Kubernetes writes them. Any other amount is a plain number.
pub fn amount(resource: &str, value: f64) -> String {
    match resource {
        "cpu" if value < 1.0 => Quantity::millis((value * 1000.0).round() as i64).to_string(),
        "memory" if value >= 1024.0 * MEBIBYTE => format!("{}Gi", decimal(value / 1024.0 / MEBIBYTE)),
        "memory" if value >= MEBIBYTE => format!("{}Mi", decimal(value / MEBIBYTE)),
        _ => decimal(value),
    }
}

/// `90s`, `5m`, `5m30s`, `2h5m`, `3d4h`.
pub fn span(seconds: i64) -> String {
    let ((large, large_unit), (small, small_unit)) = match seconds {
        ..120 => return format!("{seconds}s"),
        120..3600 => ((seconds / 60, 'm'), (seconds % 60, 's')),
        3600..172_800 => ((seconds / 3600, 'h'), (seconds % 3600 / 60, 'm')),
        _ => ((seconds / 86_400, 'd'), (seconds % 86_400 / 3600, 'h')),
    };
    if small == 0 { format!("{large}{large_unit}") } else { format!("{large}{large_unit}{small}{small_unit}") }
}

/// `1 pod`, `2 pods`, for a count that may be faulty.
pub fn so_many(count: i64, noun: &str) -> String {
    counted(count.max(0) as usize, noun)
}
