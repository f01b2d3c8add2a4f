//! An autoscaler's replicas against the namespace's quotas.

use std::fmt;

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        claims::{Bound, Provenance},
        finding::{Finding, Findings},
        known_kinds::RESOURCE_QUOTA,
        rule::{Reach, Rule, Severity},
        view::{Content, Entry, Neighbourhood, QuotaKey},
        workload::Pod,
    },
    values::{Factor, Quantity, text},
};

pub static MAX_EXCEEDS_QUOTA: Rule = Rule {
    id: "max-exceeds-quota",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "At a written maximum, the workload exceeds a ResourceQuota: alone, or beside the other workloads at \
        their minimums.",
    why: "Pods are refused at peak load, and a full quota also stalls rollouts. Quotas with scopes and default \
        maximums are not judged. `--quota-share` limits what one workload may take alone. For a VPA, the maximum \
        is that of a pod's size, with its limits kept in proportion.",
    bad: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 10}
        ---
        kind: Deployment
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "8"}
    "#},
    good: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 8}
        ---
        kind: Deployment
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "8"}
    "#},
};

pub static MINIMUMS_EXCEED_QUOTA: Rule = Rule {
    id: "minimums-exceed-quota",
    severity: Severity::Warning,
    reach: Reach::Shared,
    what: "The namespace's workloads exceed a ResourceQuota even at their fewest replicas.",
    why: "Some pods are refused at any load. A workload counts with its autoscaler's minimum, or else with its \
        `replicas`. The sums cover pods, cpu, memory and ephemeral storage, and leave out what a LimitRange \
        would add to the other workloads.",
    bad: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {minReplicas: 4, maxReplicas: 5}
        ---
        kind: Deployment
        ---
        kind: Deployment
        metadata: {name: api}
        spec: {replicas: 3}
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "6"}
    "#},
    good: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {minReplicas: 4, maxReplicas: 5}
        ---
        kind: Deployment
        ---
        kind: Deployment
        metadata: {name: api}
        spec: {replicas: 3}
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "8"}
    "#},
};

/// One key of one quota.
#[derive(Clone, Copy)]
pub struct QuotaLimit<'a> {
    quota: &'a Entry,
    name: &'a str,
    pub key: QuotaKey<'a>,
    hard: Quantity,
    share: Option<&'a Factor>,
    /// What one workload may take of it.
    pub allowed: Quantity,
}

/// Pays for a sum over the pod with each limit.
pub fn for_each_limit(subject: &Subject, pod: Option<&Pod>, mut judge: impl FnMut(QuotaLimit)) {
    let (share, steps_each) = (subject.quota_share, pod.map_or(1, |pod| pod.containers.len()));
    for quota in subject.neighbourhood.all(&RESOURCE_QUOTA) {
        let Content::Quota(limits) = &quota.content else { continue };
        for (name, hard) in limits.iter().take_while(|_| subject.neighbourhood.spend(steps_each)) {
            let Some(key) = QuotaKey::parse(name) else { continue };
            let allowed = share.and_then(|share| share.scale(*hard, key.resource())).unwrap_or(*hard);
            judge(QuotaLimit { quota, name, key, hard: *hard, share, allowed });
        }
    }
}

pub fn check(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    // A replica of any other kind need not be one pod.
    let is_pods = target.reference.kind.group == "apps" || target.workload.is_some() || subject.claims.makes.is_some();
    let Some(write) = subject.claims.replicas().filter(|_| is_pods) else { return };
    // Nobody chose a default maximum.
    let max = write.max.as_ref().filter(|max| max.provenance == Provenance::Written);
    let is_stopped = subject.claims.idles_at_zero || target.workload.is_some_and(|it| it.replicas == Some(0));
    let min = write.min.as_ref().filter(|_| !is_stopped);
    for_each_limit(subject, target.pod, |limit| {
        let each = match (limit.key, target.pod) {
            (QuotaKey::Pods, _) => Quantity::whole(1),
            (QuotaKey::Resource(side, resource), Some(pod)) => {
                pod.total(side, resource, |container| subject.admitted_amount(container, side, resource))
            }
            (QuotaKey::Resource(..), None) => return,
        };
        let each = each.saturating_mul(subject.claims.makes.as_ref().map_or(1, |makes| makes.pods_each));
        // A workload that we do not see may be one of the others, under another name.
        let is_seen = target.entry.is_some() || subject.entry.is(&target.reference);
        let own = target.entry.map(|entry| &**entry);
        let others = if is_seen { subject.neighbourhood.sum_of_minimums(limit.key, own) } else { Quantity::ZERO };
        let demand = Demand { limit, each, others };
        let alone = max.and_then(|max| demand.maximum_alone(max));
        // Where this workload is the only one, its maximum tells the same.
        let minimums = min.filter(|_| alone.is_none() || others > Quantity::ZERO).and_then(|min| demand.minimums(min));
        if alone.is_none() && minimums.is_none() {
            findings.extend(max.and_then(|max| demand.maximum_beside_others(max)));
        }
        findings.extend(alone.into_iter().chain(minimums));
    });
}

/// Whether the namespace's workloads exceed a quota at their minimums. It costs the same however many they are.
pub fn is_overdrawn(neighbourhood: &Neighbourhood) -> bool {
    let limits = neighbourhood.all(&RESOURCE_QUOTA).flat_map(|quota| match &quota.content {
        Content::Quota(limits) => &**limits,
        _ => &[],
    });
    let mut limits = limits.take_while(|_| neighbourhood.spend(1));
    limits.any(|(name, hard)| QuotaKey::parse(name).is_some_and(|key| neighbourhood.sum_of_minimums(key, None) > *hard))
}

/// What a namespace asks of one limit.
struct Demand<'a> {
    limit: QuotaLimit<'a>,
    /// For one pod of the target.
    each: Quantity,
    /// For all other workloads, at their minimums.
    others: Quantity,
}

impl Demand<'_> {
    fn maximum_alone(&self, max: &Bound) -> Option<Finding> {
        let (limit, replicas) = (self.limit, max.value.to_whole()?);
        let needed = self.each.saturating_mul(replicas);
        (needed > limit.allowed).then(|| {
            let message = format!("{replicas} replicas need {}, so pods will be refused", limit.exceeded_by(needed));
            self.about_maximum(max, message)
        })
    }

    fn maximum_beside_others(&self, max: &Bound) -> Option<Finding> {
        let (QuotaLimit { quota, name, hard, .. }, others) = (self.limit, self.others);
        let needed = self.each.saturating_mul(max.value.to_whole()?);
        (needed > Quantity::ZERO && needed.saturating_add(others) > hard).then(|| {
            let (replicas, name) = (max.value, text::plain(name));
            let message = format!(
                "{replicas} replicas need {needed} of {name}, other workloads need {others} or more, and {quota} allows {hard}"
            );
            self.about_maximum(max, message)
        })
    }

    fn about_maximum(&self, max: &Bound, message: String) -> Finding {
        let finding = Finding::new(&MAX_EXCEEDS_QUOTA, &max.field, message, "lower the maximum, or raise the quota");
        finding.about(format_args!("{} {}", self.limit, max.value))
    }

    fn minimums(&self, min: &Bound) -> Option<Finding> {
        let QuotaLimit { quota, name, hard, .. } = self.limit;
        let own = self.each.saturating_mul(min.value.to_whole()?);
        let needed = own.saturating_add(self.others);
        (own > Quantity::ZERO && needed > hard).then(|| {
            let name = text::plain(name);
            let message =
                format!("at their minimums, the namespace's workloads need {needed} or more of {name}, and {quota} allows {hard}");
            let finding = Finding::new(&MINIMUMS_EXCEED_QUOTA, &min.field, message, "raise the quota, or lower a minimum");
            finding.about(format_args!("{} {}", quota.namespace, self.limit))
        })
    }
}

impl QuotaLimit<'_> {
    /// `12 of pods, and ResourceQuota/team allows 8`.
    pub fn exceeded_by(&self, needed: Quantity) -> String {
        let Self { quota, name, hard, allowed, .. } = self;
        let part = self.share.map(|share| format!(" (a share of {share} of {hard})")).unwrap_or_default();
        format!("{needed} of {}, and {quota} allows {allowed}{part}", text::plain(name))
    }
}

impl fmt::Display for QuotaLimit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.quota, text::plain(self.name))
    }
}
