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
    what: "At the autoscaler's maximum, the workload would not fit in the namespace's ResourceQuota.",
    why: "For example, 10 replicas that request 100m of cpu each do not fit in a quota of 900m. Pods are then refused \
        at peak load, and a full quota also stalls rollouts. The namespace's other workloads are added at their \
        minimum size. For a VPA, the pods count at their largest allowed requests, with limits raised in proportion. \
        Quotas with scopes are not checked, and neither is a maximum that was left at its default. `--quota-share` \
        lowers how much of a quota one workload may take.",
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
    what: "The namespace's workloads do not fit in its ResourceQuota, even when each is at its minimum.",
    why: "Some pods are refused whatever the load. Each workload counts with its autoscaler's minimum, or with its \
        `replicas` if it has no autoscaler. scalegate adds up pods, cpu, memory and ephemeral storage. For the other \
        workloads it leaves out the defaults that a LimitRange would add.",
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

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    // A replica of any other kind need not be one pod.
    let is_pods = target.reference.kind.group == "apps" || target.workload.is_some() || subject.claims.makes.is_some();
    let Some(write) = subject.claims.replicas().filter(|_| is_pods) else { return };
    // Nobody chose a default maximum.
    let max = write.max.as_ref().filter(|max| max.provenance == Provenance::Written);
    let is_stopped = subject.claims.idles_at_zero || target.workload.is_some_and(|it| it.replicas == Some(0));
    let min = write.min.as_ref().filter(|_| !is_stopped);
    let sum_of_others = subject.neighbourhood.sums_of_minimums(target.entry.map(|entry| &**entry));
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
        let others = if is_seen { sum_of_others(limit.key) } else { Quantity::ZERO };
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
    let (mut limits, sum_of) = (limits.take_while(|_| neighbourhood.spend(1)), neighbourhood.sums_of_minimums(None));
    limits.any(|(name, hard)| QuotaKey::parse(name).is_some_and(|key| sum_of(key) > *hard))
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
        let (QuotaLimit { quota, hard, .. }, others) = (self.limit, self.others);
        let needed = self.each.saturating_mul(max.value.to_whole()?);
        (needed > Quantity::ZERO && needed.saturating_add(others) > hard).then(|| {
            let (replicas, needed) = (max.value.as_count(), self.limit.show_with_name(needed));
            let (others, hard) = (self.limit.show(others), self.limit.show(hard));
            let message = format!(
                "{replicas} replicas need {needed}, other workloads need at least {others}, and {quota} allows {hard}"
            );
            self.about_maximum(max, message)
        })
    }

    fn about_maximum(&self, max: &Bound, message: String) -> Finding {
        let finding = Finding::new(&MAX_EXCEEDS_QUOTA, &max.field, message, "lower the maximum, or raise the quota");
        finding.about(format_args!("{} {}", self.limit, max.value))
    }

    fn minimums(&self, min: &Bound) -> Option<Finding> {
        let QuotaLimit { quota, hard, .. } = self.limit;
        let own = self.each.saturating_mul(min.value.to_whole()?);
        let needed = own.saturating_add(self.others);
        (own > Quantity::ZERO && needed > hard).then(|| {
            let (needed, hard) = (self.limit.show_with_name(needed), self.limit.show(hard));
            let message = format!(
                "at their minimums, the namespace's workloads need at least {needed}, and {quota} allows {hard}"
            );
            let finding =
                Finding::new(&MINIMUMS_EXCEED_QUOTA, &min.field, message, "raise the quota, or lower a minimum");
            finding.about(format_args!("{} {}", quota.namespace, self.limit))
        })
    }
}

impl QuotaLimit<'_> {
    /// `12 pods, and ResourceQuota/team allows 8`.
    pub fn exceeded_by(&self, needed: Quantity) -> String {
        let (quota, needed) = (self.quota, self.show_with_name(needed));
        let (hard, allowed) = (self.show(self.hard), self.show(self.allowed));
        let part = self.share.map(|share| format!(" ({hard} times the quota share of {share})")).unwrap_or_default();
        format!("{needed}, and {quota} allows {allowed}{part}")
    }

    fn show(&self, amount: Quantity) -> String {
        if self.key == QuotaKey::Pods { amount.as_count() } else { amount.to_string() }
    }

    /// `4000 pods`, or `500m of requests.cpu`.
    fn show_with_name(&self, amount: Quantity) -> String {
        match self.key {
            QuotaKey::Pods if amount == Quantity::whole(1) => "1 pod".into(),
            QuotaKey::Pods => format!("{} pods", amount.as_count()),
            QuotaKey::Resource(..) => format!("{amount} of {}", text::plain(self.name)),
        }
    }
}

impl fmt::Display for QuotaLimit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.quota, text::plain(self.name))
    }
}
