//! What an Event says. The chart's admission policy holds the ServiceAccount to this form.

use std::time::Duration;

use k8s_openapi::{
    api::core::v1::{Event, EventSource, ObjectReference},
    apimachinery::pkg::apis::meta::v1::Time,
    jiff::Timestamp,
};
use kube::api::ObjectMeta;

use crate::{
    engine::Ruling,
    model::{rule::Rule, view::Entry},
    values::text,
};

const COMPONENT: &str = "scalegate";
/// The limit of `events.k8s.io`, which serves the same objects.
const MAX_MESSAGE_BYTES: usize = 1024;

/// One line for the findings of one rule, whatever their order. `None` if there are none.
pub fn message<'a>(rulings: impl Iterator<Item = &'a Ruling>) -> Option<String> {
    let line = |ruling: &Ruling| {
        let finding = &ruling.finding;
        format!("[{}] {}: {}; {}", finding.rule.id, finding.field, ruling.message(), finding.help)
    };
    let lines: Vec<_> = rulings.map(line).collect();
    let first = text::one_line(lines.iter().min()?);
    let others = if lines.len() > 1 { format!(" (and {} more)", lines.len() - 1) } else { String::new() };
    Some(format!("{}{others}", text::shortened(&first, MAX_MESSAGE_BYTES - others.len())))
}

/// Its name is the same on every replica, so only one of them can create it.
pub fn event(autoscaler: &Entry, uid: &str, rule: &Rule, message: String, now: Timestamp) -> Event {
    let namespace = Some(autoscaler.namespace.to_string());
    let name = Some(format!("{COMPONENT}.{}.{uid}", rule.id));
    Event {
        metadata: ObjectMeta { name, namespace: namespace.clone(), ..ObjectMeta::default() },
        involved_object: ObjectReference {
            api_version: Some(autoscaler.kind.api_version()),
            kind: Some(autoscaler.kind.kind.into()),
            namespace,
            name: Some(autoscaler.name.to_string()),
            uid: Some(uid.into()),
            ..ObjectReference::default()
        },
        type_: Some("Warning".into()),
        reason: Some(reason(rule)),
        message: Some(message),
        source: Some(EventSource { component: Some(COMPONENT.into()), host: None }),
        reporting_component: Some(COMPONENT.into()),
        first_timestamp: Some(Time(now)),
        last_timestamp: Some(Time(now)),
        count: Some(1),
        ..Event::default()
    }
}

/// `None` if the stored Event says the same and is recent, as it is when another replica has just renewed it.
pub fn renewed(stored: Event, current: &Event, renewal: Duration) -> Option<Event> {
    let times = stored.last_timestamp.as_ref().zip(current.last_timestamp.as_ref());
    let is_recent = times.is_some_and(|(last, now)| now.0.duration_since(last.0).unsigned_abs() < renewal / 2);
    (!is_recent || stored.message != current.message).then(|| Event {
        message: current.message.clone(),
        last_timestamp: current.last_timestamp.clone(),
        count: Some(stored.count.unwrap_or_default().saturating_add(1)),
        ..stored
    })
}

/// `missing-requests` as `MissingRequests`, which is how Kubernetes spells reasons.
fn reason(rule: &Rule) -> String {
    let words = rule.id.split('-').filter_map(|word| word.split_at_checked(1));
    words.map(|(initial, rest)| initial.to_ascii_uppercase() + rest).collect()
}

#[cfg(test)]
mod tests {
    use super::{
        super::faults::tests::{fault, ruling},
        *,
    };

    #[test]
    fn a_message_is_one_escaped_line_within_the_limit() {
        let rulings = [ruling("missing-requests", "z"), ruling("missing-requests", &"a\n\u{1b}é".repeat(400))];
        let message = message(rulings.iter()).unwrap();
        assert!(message.contains(r"a\n\u{1b}é") && message.ends_with("... (and 1 more)"), "{message}");
        assert!(message.len() <= MAX_MESSAGE_BYTES && !message.contains(char::is_control), "{message}");
    }

    #[test]
    fn an_event_is_written_again_only_if_it_is_old_or_says_something_else() {
        let fault = fault("shop", "web");
        let at = |second, message: &str| {
            event(&fault.entry, "uid", fault.rule, message.into(), Timestamp::from_second(second).unwrap())
        };
        let count_after = |current| renewed(at(0, "same"), &current, Duration::from_secs(100))?.count;
        assert_eq!(count_after(at(49, "same")), None);
        assert_eq!(count_after(at(50, "same")), Some(2));
        assert_eq!(count_after(at(1, "other")), Some(2));
    }
}
