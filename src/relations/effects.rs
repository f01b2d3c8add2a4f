//! What the write of a workload, a budget, a quota or a LimitRange does to the autoscalers around it.
//!
//! There are no separate rules for these writes. Each autoscaler that the write may concern is judged as things will
//! be and as they were, and what is new is put into words for the writer.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    NOT_FULLY_EXAMINED, Rules, borrowed_templates, bounds, conflicts, containers, disruption, goals, quotas, selectors,
    sizing,
    subject::{Subject, steps_for},
    targets, volumes,
};
use crate::{
    document::Field,
    model::{
        finding::{Doubt, Finding, Findings},
        object::Object,
        rule::Rule,
        view::{Content, Entry, Neighbourhood, Origin, Sight},
    },
    values::{Factor, Selector, Tally},
};

/// For one write and all the autoscalers that it concerns: about a thousand usual ones, and a few milliseconds.
const STEPS: usize = 150_000;
/// What judging an autoscaler costs, beside its searches.
const STEPS_PER_AUTOSCALER: usize = 50;

/// One object that is no autoscaler, as it is written.
pub struct Change<'a> {
    pub object: &'a Object<'a>,
    pub entry: &'a Arc<Entry>,
    pub quota_share: Option<&'a Factor>,
    around: Neighbourhood<'a>,
    after: Sight<'a>,
}

impl<'a> Change<'a> {
    /// `after` sees the entry.
    pub fn new(
        object: &'a Object<'a>,
        entry: &'a Arc<Entry>,
        after: Sight<'a>,
        quota_share: Option<&'a Factor>,
    ) -> Self {
        Self { object, entry, quota_share, after, around: Neighbourhood::new(after, &entry.namespace, STEPS) }
    }

    pub fn around(&self) -> &Neighbourhood<'a> {
        &self.around
    }

    /// The stored autoscalers for which the write may bring a fault, each once.
    pub fn concerned_autoscalers(&self) -> Vec<&'a Arc<Entry>> {
        let (entry, around) = (self.entry, &self.around);
        let with_pods = |selector: &'a Selector| around.workloads_with_pods(selector);
        let mut autoscalers: Vec<_> = match &entry.content {
            Content::Workload(workload) => {
                let lender = around.template_of(entry);
                let overlapped = workload.selector.iter().flat_map(with_pods);
                let workloads = [entry].into_iter().chain(lender).chain(overlapped);
                let mut found =
                    self.autoscalers_running(workloads.chain(around.workloads_selecting(&workload.pod_labels)));
                // A quota that cannot hold the minimums is a fault that they all share, so a few will show it.
                if quotas::is_overdrawn(around) {
                    found.extend(
                        around
                            .all_autoscalers()
                            .filter(|it| it.claims().is_some_and(|it| it.replicas().is_some()))
                            .take(8),
                    );
                }
                found
            }
            Content::DisruptionBudget(budget) => self.autoscalers_running(with_pods(&budget.selector)),
            Content::Quota(_) | Content::ContainerRange(_) => around.all_autoscalers().collect(),
            Content::TooLarge => around.autoscalers_of(&entry.reference(), None).collect(),
            _ => Vec::new(),
        };
        autoscalers.retain(|autoscaler| autoscaler.origin == Origin::Cluster && !autoscaler.metadata.is_being_deleted);
        autoscalers.sort_by_key(|autoscaler| (&autoscaler.name, autoscaler.kind.kind));
        autoscalers.dedup_by(|first, second| Arc::ptr_eq(first, second));
        autoscalers
    }

    /// The autoscalers of these workloads, and of those that run their templates.
    fn autoscalers_running(&self, workloads: impl Iterator<Item = &'a Arc<Entry>>) -> Vec<&'a Arc<Entry>> {
        let (mut autoscalers, mut seen) = (Vec::new(), HashSet::default());
        for workload in workloads.filter(|workload| seen.insert(Arc::as_ptr(workload))) {
            let reference = workload.reference();
            for runner in [workload].into_iter().chain(self.around.borrowers_of(&reference)) {
                let labels = runner.workload().map(|workload| &workload.labels);
                autoscalers.extend(self.around.autoscalers_of(&runner.reference(), labels));
            }
        }
        autoscalers
    }

    /// The faults that these autoscalers will have and have not had. `before` is called only if they will have any.
    pub fn new_faults<'b>(&self, autoscalers: &[&'a Arc<Entry>], before: impl Fn() -> Sight<'b>) -> Findings {
        let (mut findings, mut shared) = (Findings::default(), HashSet::default());
        for autoscaler in autoscalers {
            let mut faults = self.faults_of(autoscaler, self.after);
            if !faults.is_empty() {
                remove_old(&mut faults, self.faults_of(autoscaler, before()));
            }
            if !self.around.is_fully_examined() {
                break;
            }
            faults.retain(|fault| fault.shared_cause().is_none_or(|cause| shared.insert(cause)));
            findings.extend(faults.into_iter().filter_map(|fault| self.for_the_writer(fault, autoscaler)));
        }
        if !self.around.is_fully_examined() {
            let message = "this write concerns too many objects to examine them all, so findings may be missing";
            let help = "once it is stored, run scalegate check --cluster";
            findings.add(Finding::new(&NOT_FULLY_EXAMINED, self.object.spec(), message, help));
        }
        findings
    }

    fn faults_of(&self, autoscaler: &Entry, sight: Sight) -> Vec<Finding> {
        let steps = steps_for(autoscaler).min(self.around.steps_left());
        let neighbourhood = Neighbourhood::new(sight, &autoscaler.namespace, steps);
        let mut findings = Findings::default();
        if let Some(subject) = Subject::new(autoscaler, &neighbourhood, self.quota_share) {
            super::run(Rules::AboutTargets, &subject, &mut findings);
        }
        self.around.spend(STEPS_PER_AUTOSCALER + steps - neighbourhood.steps_left());
        findings.into_iter().filter(|finding| self.advice(finding.rule).is_some()).collect()
    }

    fn for_the_writer(&self, fault: Finding, autoscaler: &Arc<Entry>) -> Option<Finding> {
        let (field, help) = self.advice(fault.rule)?;
        let message = format!("this write affects {autoscaler}: {}", fault.message);
        let finding = Finding::new(fault.rule, field, message, help.map_or(fault.help, Into::into)).against(autoscaler);
        // The writer may not own the autoscaler, so only the config file can make this a refusal.
        let finding = finding.with_doubt(fault.doubt.or(Some(Doubt::Tolerated)));
        Some(Finding { offender: fault.offender, waits_for_resume: fault.waits_for_resume, ..finding })
    }

    /// Where this write can cause a rule's fault, and what its writer can do if the rule's own help is not for them.
    fn advice(&self, rule: &Rule) -> Option<(Field<'a>, Option<&'static str>)> {
        let spec = self.object.spec();
        let (template, is) = (spec.get("template"), |rules: &[&Rule]| rules.contains(&rule));
        let pod_containers = template.get("spec").get("containers");
        let quota_rules = [&quotas::MAX_EXCEEDS_QUOTA, &quotas::MINIMUMS_EXCEED_QUOTA];
        let size_rules = [&containers::MISSING_REQUESTS, &goals::TARGET_OUT_OF_REACH, &bounds::BOUND_EXCEEDS_LIMIT];
        Some(match &self.entry.content {
            _ if is(&[&NOT_FULLY_EXAMINED]) => (spec, None),
            Content::Quota(_) if is(&quota_rules) => {
                (spec.get("hard"), Some("raise this quota, or lower the autoscaler's bounds"))
            }
            Content::ContainerRange(_) if is(&quota_rules) || is(&size_rules) => {
                (spec.get("limits"), Some("keep this LimitRange as it was, or set the workload's own resources"))
            }
            Content::DisruptionBudget(_) if is(&[&disruption::BUDGET_BLOCKS_DRAIN]) => {
                (spec, Some("use maxUnavailable: 1, or raise the autoscaler's minimum"))
            }
            Content::Workload(_) => match () {
                () if is(&size_rules) => (pod_containers, None),
                () if is(&quota_rules) => (pod_containers, Some("request less, or raise the quota")),
                () if is(&[&containers::CONTAINER_NOT_FOUND, &bounds::BOUNDS_EXCLUDE_CURRENT_VALUE]) => {
                    (spec, Some("change the autoscaler together with the workload"))
                }
                () if is(&[&selectors::OVERLAPPING_SELECTORS, &disruption::BUDGET_BLOCKS_DRAIN]) => {
                    (template.get("metadata").get("labels"), None)
                }
                () if is(&[&conflicts::COMPETING_AUTOSCALERS, &conflicts::VERTICAL_HORIZONTAL_CONFLICT]) => {
                    (self.object.metadata, None)
                }
                () if is(&[&targets::TARGET_AT_ZERO, &sizing::TOO_FEW_REPLICAS_TO_EVICT]) => {
                    (spec.get("replicas"), None)
                }
                () if is(&[&borrowed_templates::PODS_BEHIND_ROLLOUT, &targets::TARGET_NOT_TOPMOST]) => (spec, None),
                () if is(&[&borrowed_templates::TARGET_BEHIND_ROLLOUT]) => (spec.get("workloadRef"), None),
                () if is(&[&volumes::VOLUME_NOT_SHAREABLE]) => (template.get("spec").get("volumes"), None),
                () => return None,
            },
            _ => return None,
        })
    }
}

/// Each old fault excuses one of the same rule at the same field, so a write that only shifts a fault brings nothing.
fn remove_old(faults: &mut Vec<Finding>, old: Vec<Finding>) {
    let place = |finding: &Finding| (finding.rule.id, finding.field.as_str().to_owned());
    let mut spare: Tally<_> = old.iter().map(place).collect();
    let mut take = |finding: &Finding| spare.take(&place(finding));
    // Those that stayed the same go first, so that what is left is what was added.
    let unchanged: HashSet<_> = old.iter().map(|finding| (place(finding), &finding.offender)).collect();
    faults.retain(|fault| !unchanged.contains(&(place(fault), &fault.offender)) || !take(fault));
    faults.retain(|fault| !take(fault));
}
