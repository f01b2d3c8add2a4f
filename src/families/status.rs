//! The `status` of a stored object, for the account of what is happening now.

use serde_json::Value;
use time::{OffsetDateTime, UtcOffset, format_description::well_known::Rfc3339};

use super::{explanation::span, redaction::redacted};
use crate::values::{Quantity, text};

/// Enough for a controller's reason with the error that it wraps.
const MAX_MESSAGE_BYTES: usize = 400;
pub const NO_REPORT: &str = "Its controller has not reported on it. Is that controller running?";

/// Whoever may write the status chose its shape, so any part may be missing.
pub struct Status<'a> {
    pub fields: &'a Value,
    pub clock: OffsetDateTime,
}

#[derive(Clone, Copy)]
pub struct Condition<'a>(&'a Value);

impl<'a> Status<'a> {
    pub fn conditions(&self) -> impl Iterator<Item = Condition<'a>> + use<'a> {
        items(&self.fields["conditions"]).iter().map(Condition)
    }

    pub fn condition(&self, name: &str) -> Option<Condition<'a>> {
        self.conditions().find(|condition| condition.name() == name)
    }

    /// The condition, if it is true.
    pub fn holding(&self, name: &str) -> Option<Condition<'a>> {
        self.condition(name).filter(|condition| condition.is("true"))
    }

    /// The condition, if it is false.
    pub fn failing(&self, name: &str) -> Option<Condition<'a>> {
        self.condition(name).filter(|condition| condition.is("false"))
    }

    pub fn time(&self, key: &str) -> Option<OffsetDateTime> {
        time(&self.fields[key])
    }

    /// `12:00 UTC (4h38m ago)`, with the date if that is not today.
    pub fn moment(&self, time: OffsetDateTime) -> String {
        let date = if time.date() == self.clock.date() { String::new() } else { format!("{} ", time.date()) };
        let age = span((self.clock - time).whole_seconds().max(0));
        format!("{date}{:02}:{:02} UTC ({age} ago)", time.hour(), time.minute())
    }

    /// ` since 12:00 UTC (4h38m ago)`, or nothing.
    pub fn since(&self, time: Option<OffsetDateTime>) -> String {
        time.map(|time| format!(" since {}", self.moment(time))).unwrap_or_default()
    }

    /// What a workload's own status adds: pods that were asked for and do not serve.
    pub fn of_workload(&self, label: &str, replicas: i64) -> Option<String> {
        let ready = self.fields["readyReplicas"].as_i64().unwrap_or(0);
        let has_report = self.fields.as_object().is_some_and(|fields| !fields.is_empty());
        let cause = self.holding("ReplicaFailure").map(|failure| failure.cause()).unwrap_or_default();
        (has_report && ready < replicas).then(|| format!("{label} has {ready} of its {replicas} pods ready{cause}."))
    }
}

impl<'a> Condition<'a> {
    pub fn name(self) -> &'a str {
        self.0["type"].as_str().unwrap_or_default()
    }

    /// simplescale writes the word in lower case.
    pub fn is(self, word: &str) -> bool {
        self.0["status"].as_str().is_some_and(|status| status.eq_ignore_ascii_case(word))
    }

    pub fn reason(self) -> &'a str {
        self.0["reason"].as_str().unwrap_or_default()
    }

    pub fn changed(self) -> Option<OffsetDateTime> {
        time(&self.0["lastTransitionTime"])
    }

    /// The controller's own words, as `: MESSAGE (REASON)`, or nothing.
    pub fn cause(self) -> String {
        self.cause_with(self.message())
    }

    /// The same, for a controller that may repeat a credential.
    pub fn redacted_cause(self) -> String {
        self.cause_with(&redacted(self.message()))
    }

    fn message(self) -> &'a str {
        self.0["message"].as_str().unwrap_or_default().trim().trim_end_matches('.')
    }

    fn cause_with(self, message: &str) -> String {
        match (text::shortened(message, MAX_MESSAGE_BYTES), text::plain(self.reason())) {
            _ if message.is_empty() && self.reason().is_empty() => String::new(),
            (_, reason) if message.is_empty() => format!(": {reason}"),
            (message, _) if self.reason().is_empty() => format!(": {message}"),
            (message, reason) => format!(": {message} ({reason})"),
        }
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn quantity(value: &Value) -> Option<Quantity> {
    value.as_str().map_or_else(|| value.to_string().parse(), str::parse).ok()
}

fn time(value: &Value) -> Option<OffsetDateTime> {
    OffsetDateTime::parse(value.as_str()?, &Rfc3339).ok()?.checked_to_offset(UtcOffset::UTC)
}
