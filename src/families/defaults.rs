//! The values that fill in a SimpleAutoScaler's policy, and the `defaults` of the config file that override them.

use std::fmt;

use serde::Deserialize;

use crate::values::{Duration, Quantity, text};

pub const MODES: [&str; 3] = ["default", "onlyUpScale", "onlyDownScale"];
pub const MIN_MEMORY_MAX: Quantity = Quantity::mebibytes(1);

/// What a policy scales, which chooses its default bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyType {
    Cpu,
    Memory,
    Replicas,
    Other,
}

impl PolicyType {
    pub const ALL: [Self; 4] = [Self::Cpu, Self::Memory, Self::Replicas, Self::Other];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::Replicas => "replicas",
            Self::Other => "other",
        }
    }
}

impl fmt::Display for PolicyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Overrides")]
pub struct Defaults {
    pub upscale_window: String,
    pub downscale_window: String,
    pub mode: String,
    cpu: DefaultBounds,
    memory: DefaultBounds,
    replicas: DefaultBounds,
    other: DefaultBounds,
}

#[derive(Clone, Debug)]
pub struct DefaultBounds {
    pub min: DefaultBound,
    pub max: DefaultBound,
}

#[derive(Clone, Debug)]
pub struct DefaultBound {
    pub text: String,
    pub value: Quantity,
}

impl Defaults {
    pub fn bounds(&self, policy_type: PolicyType) -> &DefaultBounds {
        match policy_type {
            PolicyType::Cpu => &self.cpu,
            PolicyType::Memory => &self.memory,
            PolicyType::Replicas => &self.replicas,
            PolicyType::Other => &self.other,
        }
    }
}

impl Default for Defaults {
    fn default() -> Self {
        let bound = |value: Quantity| DefaultBound { text: value.to_string(), value };
        let bounds = |min, max| DefaultBounds { min: bound(min), max: bound(max) };
        Self {
            upscale_window: "5m".into(),
            downscale_window: "5m".into(),
            mode: "default".into(),
            cpu: bounds(Quantity::millis(10), Quantity::whole(1)),
            memory: bounds(Quantity::mebibytes(10), Quantity::mebibytes(1024)),
            replicas: bounds(Quantity::whole(1), Quantity::whole(2)),
            other: bounds(Quantity::whole(1), Quantity::whole(2)),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Overrides {
    upscale_window: Option<String>,
    downscale_window: Option<String>,
    mode: Option<String>,
    cpu: BoundOverrides,
    memory: BoundOverrides,
    replicas: BoundOverrides,
    other: BoundOverrides,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct BoundOverrides {
    min_allowed: Option<String>,
    max_allowed: Option<String>,
}

/// Refuses any default that the rules would refuse, since every object that left it out would then fail.
impl TryFrom<Overrides> for Defaults {
    type Error = String;

    fn try_from(overrides: Overrides) -> Result<Self, String> {
        let built_in = Self::default();
        let mode = overrides.mode.unwrap_or(built_in.mode);
        if !MODES.contains(&mode.as_str()) {
            return Err(format!("unknown mode {}; {}", text::quoted(&mode), text::suggestion(&mode, &MODES)));
        }
        Ok(Self {
            upscale_window: window(overrides.upscale_window.unwrap_or(built_in.upscale_window))?,
            downscale_window: window(overrides.downscale_window.unwrap_or(built_in.downscale_window))?,
            mode,
            cpu: overrides.cpu.over(built_in.cpu, PolicyType::Cpu)?,
            memory: overrides.memory.over(built_in.memory, PolicyType::Memory)?,
            replicas: overrides.replicas.over(built_in.replicas, PolicyType::Replicas)?,
            other: overrides.other.over(built_in.other, PolicyType::Other)?,
        })
    }
}

impl BoundOverrides {
    fn over(self, built_in: DefaultBounds, policy_type: PolicyType) -> Result<DefaultBounds, String> {
        let min = self.min_allowed.map_or(Ok(built_in.min), |text| bound(text, policy_type))?;
        let max = self.max_allowed.map_or(Ok(built_in.max), |text| bound(text, policy_type))?;
        if min.value > max.value {
            return Err(format!("the {policy_type} minimum {} is above the maximum {}", min.text, max.text));
        }
        if policy_type == PolicyType::Memory && max.value < MIN_MEMORY_MAX {
            return Err(format!("the memory maximum {} is under {MIN_MEMORY_MAX}", max.text));
        }
        Ok(DefaultBounds { min, max })
    }
}

fn window(text: String) -> Result<String, String> {
    match text.parse::<Duration>() {
        Ok(window) if window >= Duration::ZERO => Ok(text),
        Ok(_) => Err(format!("the window {text} is negative")),
        Err(cause) => Err(format!("the window {} is not a duration: {cause}", text::quoted(&text))),
    }
}

fn bound(text: String, policy_type: PolicyType) -> Result<DefaultBound, String> {
    let fault = |problem: &str| format!("the {policy_type} bound {} {problem}", text::quoted(&text));
    let value: Quantity = text.parse().map_err(|cause| fault(&format!("is not a quantity: {cause}")))?;
    if value <= Quantity::ZERO {
        return Err(fault("must be above 0"));
    }
    if policy_type == PolicyType::Replicas && value.to_whole().is_none() {
        return Err(fault("must be a whole number"));
    }
    Ok(DefaultBound { text, value })
}
