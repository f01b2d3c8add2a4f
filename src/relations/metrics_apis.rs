//! An autoscaler's metrics against the APIs that serve them.

use indoc::indoc;

use super::subject::Subject;
use crate::{
    model::{
        claims::MetricsApi,
        finding::{Finding, Findings},
        known_kinds::API_SERVICE,
        rule::{Reach, Rule, Severity},
        view::{ApiService, Coverage},
    },
    values::text::plain,
};

pub static METRICS_API_UNAVAILABLE: Rule = Rule {
    id: "metrics-api-unavailable",
    severity: Severity::Warning,
    reach: Reach::Shared,
    what: "The metrics API that an autoscaler needs is not installed, is down, or is served by the wrong adapter.",
    why: "For example, metrics-server is down, or prometheus-adapter serves the external metrics API in KEDA's place; \
        a cluster has only one server for each API. The metric fails, so the workload never scales down, and scales \
        up only on its other metrics. A missing API is reported only with `--cluster`. `check` and scalegate's own \
        metrics count an outage once, however many autoscalers it stops.",
    bad: indoc! {r#"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: APIService
        spec: {group: metrics.k8s.io}
        status:
          conditions:
          - {type: Available, status: "False"}
    "#},
    good: indoc! {r#"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: APIService
        spec: {group: metrics.k8s.io}
        status:
          conditions:
          - {type: Available, status: "True"}
    "#},
};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for (api, field) in &subject.claims.metrics_apis {
        if let Some((cause, help)) = fault(subject, *api) {
            let readers = match api {
                MetricsApi::Resource => "no autoscaler can read cpu or memory",
                MetricsApi::Custom => "no autoscaler can read a Pods or Object metric",
                MetricsApi::External | MetricsApi::ExternalOf(_) => "external metrics cannot be read",
            };
            let message = format!("{} {cause}, so {readers}", api.group());
            findings.add(Finding::new(&METRICS_API_UNAVAILABLE, field, message, help).about(api.group()));
        }
    }
}

/// What is wrong with an API, and what to do.
fn fault(subject: &Subject, api: MetricsApi) -> Option<(String, String)> {
    let neighbourhood = subject.neighbourhood;
    let is_foreign = |service: &ApiService| match (api, &service.server) {
        (MetricsApi::ExternalOf(program), Some(server)) => !server.contains(*program),
        _ => false,
    };
    // The HPA controller makes do with any version that works.
    if neighbourhood.api_services(api.group()).any(|(_, service)| service.outage.is_none() && !is_foreign(service)) {
        return None;
    }
    let Some((entry, service)) = neighbourhood.api_services(api.group()).next() else {
        let is_known = neighbourhood.coverage(&API_SERVICE.group_kind()) == Coverage::Complete;
        let provider = match api {
            MetricsApi::Resource => "metrics-server",
            MetricsApi::Custom | MetricsApi::External => "a metrics adapter",
            MetricsApi::ExternalOf(_) => "the autoscaler's own metrics server",
        };
        return (is_known && neighbourhood.is_fully_examined())
            .then(|| ("is not installed".into(), format!("install {provider}")));
    };
    Some(match (api, &service.server) {
        (MetricsApi::ExternalOf(program), Some(server)) if is_foreign(service) => (
            format!("is served by {} and not by {program}", plain(server)),
            "turn off external metrics in the other adapter".into(),
        ),
        _ => {
            let reason = service.outage.iter().filter(|reason| !reason.is_empty());
            let reason: String = reason.map(|reason| format!(" ({})", plain(reason))).collect();
            (format!("is down{reason}"), format!("kubectl describe {entry} says why"))
        }
    })
}
