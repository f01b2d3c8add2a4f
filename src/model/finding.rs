//! What rules produce: facts, without a severity. `engine::severity` decides that.

use std::{borrow::Cow, fmt, sync::Arc};

use super::{
    rule::{Reach, Rule},
    view::Entry,
};
use crate::{
    document::Field,
    values::{FieldPath, Name, text},
};

/// An object with more findings than this is refused whole, as too large. It bounds the memory of a review.
pub const MAX_FINDINGS: usize = 100_000;
/// A search for what was meant costs far more than a finding, and nobody reads this many.
const MAX_SUGGESTIONS: usize = 200;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub field: FieldPath,
    /// Quotes the value and says what will happen, on one line.
    pub message: String,
    /// What to do about it, in words.
    pub help: Cow<'static, str>,
    pub doubt: Option<Doubt>,
    pub fix: Option<Box<Fix>>,
    /// Nothing goes wrong until a paused autoscaler is resumed.
    pub waits_for_resume: bool,
    /// The value or rival at fault. An update may keep a fault, but not with another offender.
    pub offender: Name,
    /// The other object, in a finding about a pair.
    pub rival: Option<Arc<Entry>>,
}

/// Why a finding of an error rule may not be an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The verdict rests on this, which we cannot see or which may yet arrive.
    Unseen(&'static str),
    /// The verdict rests on the version or the flags of this program.
    Version(&'static str),
    /// Only this webhook refuses what the controller would run, and it need not be installed.
    OptionalWebhook(&'static str),
    /// The autoscaler runs with it, though probably not as meant. The message says how.
    Tolerated,
}

/// The one edit that cures a finding, at its field.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fix {
    /// Write this scalar in place of the value.
    Value(serde_json::Value),
    /// Rename the key.
    Key(String),
}

/// Where a finding points.
pub trait Place {
    fn path(&self) -> FieldPath;
    fn offender(&self) -> Name;
}

impl Place for Field<'_> {
    fn path(&self) -> FieldPath {
        Field::path(*self)
    }

    fn offender(&self) -> Name {
        self.literal().into()
    }
}

impl Place for &FieldPath {
    fn path(&self) -> FieldPath {
        FieldPath::clone(self)
    }

    fn offender(&self) -> Name {
        Name::default()
    }
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        place: impl Place,
        message: impl Into<String>,
        help: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            rule,
            field: place.path(),
            message: escaped(message.into().into()).into_owned(),
            help: escaped(help.into()),
            doubt: None,
            fix: None,
            waits_for_resume: false,
            offender: place.offender(),
            rival: None,
        }
    }

    /// Names the offender, where it is not the field's own value.
    pub fn about(self, offender: impl fmt::Display) -> Self {
        Self { offender: smol_str::format_smolstr!("{offender}"), ..self }
    }

    pub fn against(self, rival: &Arc<Entry>) -> Self {
        Self { rival: Some(Arc::clone(rival)), ..self.about(rival) }
    }

    pub fn with_doubt(self, doubt: impl Into<Option<Doubt>>) -> Self {
        Self { doubt: doubt.into().or(self.doubt), ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    /// Equal for the findings of different objects that are one fault.
    pub fn shared_cause(&self) -> Option<(&'static str, Name)> {
        (self.rule.reach == Reach::Shared).then(|| (self.rule.id, self.offender.clone()))
    }

    /// If we can tell which string was meant, that becomes the help and the fix.
    pub fn meaning_value(self, meant: Option<impl AsRef<str>>) -> Self {
        let Some(meant) = meant.as_ref().map(AsRef::as_ref) else { return self };
        Self { help: text::did_you_mean(meant).into(), ..self.with_fix(Fix::Value(meant.into())) }
    }

    /// The same for a misspelt key.
    pub fn meaning_key(self, meant: Option<impl AsRef<str>>) -> Self {
        let Some(meant) = meant.as_ref().map(AsRef::as_ref) else { return self };
        Self { help: text::did_you_mean(meant).into(), ..self.with_fix(Fix::Key(meant.into())) }
    }
}

impl Doubt {
    /// What a message adds to name the doubt.
    pub fn reason(self) -> Option<String> {
        match self {
            Self::Unseen(what) => Some(format!("scalegate cannot see {what}")),
            Self::Version(program) => Some(format!("it depends on the version or flags of {program}")),
            Self::OptionalWebhook(webhook) => Some(format!("{webhook} refuses it, if installed")),
            Self::Tolerated => None,
        }
    }
}

fn escaped(text: Cow<'static, str>) -> Cow<'static, str> {
    if let Cow::Owned(escaped) = text::one_line(&text) { escaped.into() } else { text }
}

/// The findings about one object, in the order in which they were made.
#[derive(Debug, Default)]
pub struct Findings {
    list: Vec<Finding>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        if !self.is_past_limit() {
            self.list.push(finding);
        }
    }

    /// Keeps all of both lists, each of which was within the limit.
    pub fn append(&mut self, mut other: Self) {
        self.list.append(&mut other.list);
    }

    pub fn is_past_limit(&self) -> bool {
        self.list.len() > MAX_FINDINGS
    }

    pub fn as_slice(&self) -> &[Finding] {
        &self.list
    }

    /// Of the findings that differ only in where the subject meets one rival, keeps the first.
    pub fn keep_one_for_each_rival(&mut self) {
        let mut seen = foldhash::HashSet::default();
        self.list.retain(|finding| {
            let weight = (finding.doubt.is_some(), finding.waits_for_resume);
            let conflict = |rival| (finding.rule.id, Arc::as_ptr(rival), finding.field.to_string(), weight);
            finding.rival.as_ref().is_none_or(|rival| seen.insert(conflict(rival)))
        });
        self.list.shrink_to_fit();
    }

    /// Changes the findings made since there were `start` of them.
    pub fn amend_since(&mut self, start: usize, amend: impl FnMut(&mut Finding)) {
        self.list.iter_mut().skip(start).for_each(amend);
    }

    /// The candidate that `typed` is a slip for. Use it for a finding's help only, since it gives up on a long list.
    pub fn suggest<'c>(&self, typed: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
        if self.list.len() < MAX_SUGGESTIONS { text::nearest(typed, candidates) } else { None }
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}
