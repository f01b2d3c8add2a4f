//! The bounds and windows of an autoscaler, in terms that every family shares. Guardrails limit and default them.

use std::fmt;

use crate::values::{Duration, FieldPath, Labels, Quantity};

/// The value of a maximum that is not there.
pub const UNLIMITED: Quantity = Quantity::whole(i64::MAX);

/// What a dial sets. A window's value is in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Replicas,
    Cpu,
    Memory,
    UpscaleWindow,
    DownscaleWindow,
}

/// Which bound of a range a dial is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Min,
    Max,
    /// It stands alone, as a window does.
    Both,
}

/// Where a dial's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Written,
    /// The field is absent, and this is the default of the named program.
    DefaultOf(&'static str),
    /// The same, and the program's settings object may hold another.
    SettingsOf(&'static str),
    /// The field is absent, and so is the list entry for the containers that no other entry names.
    UnnamedContainers,
}

/// One dial with its effective value.
#[derive(Clone, Debug, PartialEq)]
pub struct DialValue {
    pub measure: Measure,
    pub end: End,
    pub value: Quantity,
    /// The limit that it lies beyond.
    pub passed: Quantity,
    pub source: Source,
    pub field: FieldPath,
    /// The file's version has no such field, and admission sees one that has.
    pub is_defaulted_later: bool,
}

/// What the view keeps of an autoscaler for the guardrails. Which one applies can change with its namespace's labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Guarded {
    pub labels: Labels,
    /// Where its namespace stands in its document.
    pub node: u32,
    /// Only those that some guardrail would object to.
    pub dials: Box<[DialValue]>,
}

impl Measure {
    pub const ALL: [Self; 5] = [Self::Replicas, Self::Cpu, Self::Memory, Self::UpscaleWindow, Self::DownscaleWindow];

    pub fn is_window(self) -> bool {
        matches!(self, Self::UpscaleWindow | Self::DownscaleWindow)
    }

    /// A value as a person would write it.
    pub fn show(self, value: Quantity) -> String {
        match value {
            value if value == UNLIMITED => "unlimited".into(),
            value if self.is_window() => Duration::from(value).to_string(),
            value if self == Self::Replicas => value.as_count(),
            value => value.to_string(),
        }
    }

    /// `the cpu maximum`.
    pub fn name_of(self, end: End) -> String {
        let noun = if self == Self::Replicas { "replica".into() } else { self.to_string() };
        match end {
            End::Min => format!("the {noun} minimum"),
            End::Max => format!("the {noun} maximum"),
            End::Both => format!("the {noun}"),
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Replicas => "replicas",
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::UpscaleWindow => "upscale window",
            Self::DownscaleWindow => "downscale window",
        })
    }
}
