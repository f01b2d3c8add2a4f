//! The one place that decides how hard a finding counts.

use std::fmt;

use serde::Deserialize;

use super::circumstances::{Circumstances, Occasion, RivalState};
use crate::{
    families::Validation,
    model::{
        finding::Finding,
        kind::Reference,
        metadata::DeployTool,
        rule::{Reach, Severity},
    },
};

/// What the config file sets a rule to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    /// YAML 1.1 tools, Helm among them, turn an unquoted `off` into false.
    #[serde(alias = "false")]
    Off,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Silent,
    Warning,
    /// A warning that would be an error in other circumstances.
    Excused(Excuse),
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Excuse {
    Paused,
    Controller(std::sync::Arc<Reference>),
    Restore,
    HandOver(DeployTool),
    PassingRival(&'static str),
    OldFault,
    WarnOnly,
}

pub fn decide(finding: &Finding, level: Option<Level>, circumstances: &Circumstances) -> Verdict {
    if circumstances.is_being_deleted || circumstances.is_exempt || circumstances.rival == RivalState::Gone {
        return Verdict::Silent;
    }
    // The config file overrides a doubt. It comes before the circumstances, and so overrides none of them.
    let is_error = match level {
        Some(Level::Off) => return Verdict::Silent,
        Some(level) => level == Level::Error,
        None => finding.rule.severity == Severity::Error && finding.doubt.is_none(),
    };
    let verdict = if is_error {
        excuse(finding, circumstances).map_or(Verdict::Error, Verdict::Excused)
    } else {
        Verdict::Warning
    };
    // A conflict rests on what its two sides intend. No other error can be waved through by its writer.
    let is_conflict = finding.rule.reach == Reach::Relation && finding.rule.severity == Severity::Error;
    match verdict {
        _ if circumstances.is_ignored && (verdict != Verdict::Error || is_conflict) => Verdict::Silent,
        Verdict::Error if circumstances.is_warn_only => Verdict::Excused(Excuse::WarnOnly),
        verdict => verdict,
    }
}

fn excuse(finding: &Finding, circumstances: &Circumstances) -> Option<Excuse> {
    let Circumstances { occasion, validation, .. } = *circumstances;
    // Nobody would see the refusal of a controller or a restore. That is the lesser harm only if we are the last guard.
    let spares_machines = !(validation == Validation::OursAlone && finding.rule.reach == Reach::Object);
    if finding.waits_for_resume {
        Some(Excuse::Paused)
    } else if spares_machines && let Some(controller) = &circumstances.controller {
        Some(Excuse::Controller(controller.clone()))
    } else if spares_machines && circumstances.has_restore_label && occasion == Occasion::Create {
        Some(Excuse::Restore)
    } else if let RivalState::Passing(reason) = circumstances.rival {
        Some(Excuse::PassingRival(reason))
    } else if occasion != Occasion::AtRest
        && let Some(tool) = circumstances.shared_release
    {
        // Deploy tools create the new object before they delete the old one.
        Some(Excuse::HandOver(tool))
    } else if occasion == Occasion::Update && circumstances.is_old_fault {
        // Or nobody could pause, relabel or repair the object step by step.
        Some(Excuse::OldFault)
    } else {
        None
    }
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused => f.write_str("an error once the pause ends"),
            Self::Controller(controller) => write!(f, "admitted, as {controller} owns it"),
            Self::Restore => f.write_str("admitted, as this is a restore"),
            Self::HandOver(tool) => {
                write!(f, "admitted as a replacement within one {}", tool.unit())
            }
            Self::PassingRival(reason) => f.write_str(reason),
            Self::OldFault => f.write_str("admitted, as the fault is not new"),
            Self::WarnOnly => f.write_str("an error, but not enforced here"),
        }
    }
}

#[cfg(test)]
mod tests;
