//! Findings with their verdicts.

use std::{borrow::Cow, sync::Arc};

use foldhash::HashSet;

use super::{
    circumstances::{Circumstances, Occasion},
    config::Config,
    severity::{Level, Verdict, decide},
};
use crate::{
    families::{Kind, MISSING_FIELD},
    model::{
        finding::{Doubt, Finding},
        rule::Severity,
        view::Entry,
    },
    values::Name,
};

/// A finding that is not silent. It keeps what its verdict rests on, so that a later fact can be weighed in.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub finding: Finding,
    level: Option<Level>,
    circumstances: Circumstances,
    verdict: Verdict,
}

/// The rulings about one object, all of them. Only what prints them may cut the list.
#[derive(Debug, Default)]
pub struct Report {
    rulings: Vec<Ruling>,
}

impl Ruling {
    pub fn severity(&self) -> Severity {
        if self.verdict == Verdict::Error { Severity::Error } else { Severity::Warning }
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// The finding's message, with its doubt and its excuse.
    pub fn message(&self) -> Cow<'_, str> {
        let mut message = Cow::from(self.finding.message.as_str());
        if let Some(reason) = self.finding.doubt.and_then(|doubt| doubt.reason()) {
            message = format!("{message} ({reason})").into();
        }
        match &self.verdict {
            Verdict::Excused(excuse) => format!("{message} ({excuse})").into(),
            _ => message,
        }
    }
}

impl Report {
    pub(super) fn new(
        findings: impl IntoIterator<Item = Finding>,
        kind: &Kind,
        subject: &Entry,
        config: &Config,
        occasion: Occasion,
    ) -> Self {
        let rule_on = |finding: Finding| {
            let level = config.level(finding.rule);
            let circumstances = Circumstances {
                occasion,
                is_exempt: config.exempts_namespace(&subject.namespace),
                validation: kind.validation,
                ..Circumstances::of(&finding, subject)
            };
            let verdict = decide(&finding, level, &circumstances);
            (verdict != Verdict::Silent).then_some(Ruling { finding, level, circumstances, verdict })
        };
        Self { rulings: findings.into_iter().filter_map(rule_on).collect() }
    }

    /// Lets `learn` add to the circumstances of each error, in order, and decides it again.
    pub fn reconsider_errors(&mut self, mut learn: impl FnMut(&Finding, &mut Circumstances)) {
        self.rulings.retain_mut(|ruling| {
            if ruling.is_error() {
                learn(&ruling.finding, &mut ruling.circumstances);
                ruling.verdict = decide(&ruling.finding, ruling.level, &ruling.circumstances);
            }
            ruling.verdict != Verdict::Silent
        });
    }

    /// For the sources of a kustomization. An overlay may add, change or delete anything, but nobody writes one to mend
    /// a slip of the pen, which is what a finding with a fix is.
    pub fn doubt_what_an_overlay_could_cure(&mut self) {
        self.doubt(Doubt::Unseen("what an overlay changes"), |ruling| {
            ruling.is_error() && ruling.finding.fix.is_none()
        });
    }

    /// For an object that something unseen may complete.
    pub fn doubt_missing_values(&mut self, doubt: Doubt) {
        self.doubt(doubt, |ruling| *ruling.finding.rule == MISSING_FIELD);
    }

    fn doubt(&mut self, doubt: Doubt, is_doubtful: impl Fn(&Ruling) -> bool) {
        self.rulings.retain_mut(|ruling| {
            if is_doubtful(ruling) {
                ruling.finding.doubt.get_or_insert(doubt);
                ruling.verdict = decide(&ruling.finding, ruling.level, &ruling.circumstances);
            }
            ruling.verdict != Verdict::Silent
        });
    }

    /// For findings that only tell what was done, and so refuse nothing even if the config file raises their rule.
    pub(super) fn into_notes(mut self) -> Self {
        self.rulings.iter_mut().for_each(|ruling| ruling.verdict = Verdict::Warning);
        self
    }

    pub fn append(&mut self, mut other: Self) {
        self.rulings.append(&mut other.rulings);
    }

    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    pub fn into_rulings(self) -> Vec<Ruling> {
        self.rulings
    }

    pub fn with(&self, severity: Severity) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(move |ruling| ruling.severity() == severity)
    }

    pub fn has_errors(&self) -> bool {
        self.rulings.iter().any(Ruling::is_error)
    }
}

/// Where all objects of a set are judged, each side of a pair finds the same conflict, and all find a fault in what
/// they share. This counts each once.
#[derive(Default)]
pub struct SeenConflicts {
    /// The rule, the severity, and the two sides in the order of subject and rival.
    seen: HashSet<(&'static str, Severity, Identity, Identity)>,
    shared_causes: HashSet<(&'static str, Name)>,
}

/// Equal for all copies of one object.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Named { kind: &'static str, namespace: Name, name: Name },
    Unnamed { address: usize },
}

impl From<&Arc<Entry>> for Identity {
    fn from(entry: &Arc<Entry>) -> Self {
        if entry.is_named {
            Self::Named { kind: entry.kind.kind, namespace: entry.namespace.clone(), name: entry.name.clone() }
        } else {
            Self::Unnamed { address: Arc::as_ptr(entry).addr() }
        }
    }
}

impl SeenConflicts {
    /// False if the other side has shown this conflict already, with the same severity.
    pub fn is_new(&mut self, subject: &Arc<Entry>, ruling: &Ruling) -> bool {
        if let Some(cause) = ruling.finding.shared_cause() {
            return self.shared_causes.insert(cause);
        }
        let Some(rival) = &ruling.finding.rival else { return true };
        let (rule, severity) = (ruling.finding.rule.id, ruling.severity());
        self.seen.insert((rule, severity, subject.into(), rival.into()));
        !self.seen.contains(&(rule, severity, rival.into(), subject.into()))
    }
}
