//! The query of a prometheus trigger.
//!
//! Servers extend PromQL, so only what every dialect shares is judged. A query may hold a secret, so no finding quotes
//! more of it than a label's name.

use super::{query_series::free_label, query_syntax, setting::setting};
use crate::{
    document::Field,
    families::reader::Reader,
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};
use indoc::indoc;

pub static MALFORMED_QUERY: Rule = Rule {
    id: "malformed-query",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A Prometheus query has an unpaired bracket or quote, a label value without quotes, or a missing comma, \
        operator or operand.",
    why: "The trigger fails at every poll. It is a warning because some servers, such as VictoriaMetrics, accept more \
        than PromQL.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(rate(orders[2m])'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(rate(orders[2m]))'
              threshold: "5"
    "#},
};

pub static QUERY_OF_SEVERAL_SERIES: Rule = Rule {
    id: "query-of-several-series",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A Prometheus query can return several series, because it groups by a label that may have several values.",
    why: "KEDA needs exactly one series. `sum by (pod) (jobs)` fails as soon as there are two pods. `sum by (app) \
        (jobs{app=\"web\"})` is fine, since the label has one value.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum by (pod) (jobs)'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
};

pub fn check(metadata: Field, reader: &mut Reader) {
    let field = metadata.get("query");
    let Some(query) = setting(field).known() else { return };
    match query_syntax::check(query) {
        Err(cause) => {
            let message = format!("the query has a syntax error, so every poll will fail: {cause}");
            reader.add(Finding::new(&MALFORMED_QUERY, field, message, "try the query on your Prometheus server"));
        }
        Ok(outline) => {
            // The server pins the label that a setting of the same name gives, as `namespace` does.
            let is_pinned_by_server = |label: &str| label == "namespace" && metadata.get("namespace").is_written();
            if outline.has_grouping
                && let Some(label) = free_label(query, is_pinned_by_server)
            {
                let message =
                    format!("the query gives a series for each {}, and KEDA fails on more than one", quoted(label));
                let help = "remove the grouping, or select one value of the label";
                reader.add(Finding::new(&QUERY_OF_SEVERAL_SERIES, field, message, help));
            }
        }
    }
}
