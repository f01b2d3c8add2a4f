//! What a rule is. Its text feeds both `scalegate rules` and `docs/rules.md`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// What a rule looks at, which decides what can excuse its errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The object alone.
    Object,
    /// The object and others around it.
    Relation,
    /// The object and the organisation's rules, so that nothing its writer says of it can be an excuse.
    Policy,
    /// What many objects share. Their findings with one offender are one fault, which a list shows once.
    Shared,
}

#[derive(Debug)]
pub struct Rule {
    /// Kebab-case, and named for the fault.
    pub id: &'static str,
    /// Of a finding that has no doubt, under no config and in no special circumstance.
    pub severity: Severity,
    pub reach: Reach,
    /// One sentence on when it fires.
    pub what: &'static str,
    /// What would happen, and the exceptions.
    pub why: &'static str,
    /// The examples show only the fields that matter. A test completes them and runs the rule on both.
    pub bad: &'static str,
    pub good: &'static str,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
