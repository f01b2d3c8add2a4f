//! The rules about several objects. They read claims and the view, and know no family.

mod borrowed_templates;
mod bounds;
mod conflicts;
mod containers;
mod disruption;
mod effects;
mod existence;
mod footprint;
mod goals;
mod hpa_names;
mod lineage;
mod lowered_maximum;
mod metrics_apis;
mod others;
mod overlap;
mod pinned_replicas;
mod quotas;
mod rivals;
mod scaled_values;
mod selectors;
mod sizing;
mod subject;
mod supplies;
mod targets;
mod volumes;

pub use effects::Change;
pub use footprint::footprint;
use indoc::indoc;
pub use lineage::{Maker, maker, maker_of};
pub use lowered_maximum::check_lowered_maximum;
pub use others::{OtherAutoscaler, other_autoscalers};
pub use pinned_replicas::check_pinned_replicas;
pub use scaled_values::{Reset, SCALED_VALUE_RESET, Writer};
pub use subject::{Subject, neighbourhood_of};

use crate::model::{
    finding::{Finding, Findings},
    rule::{Reach, Rule, Severity},
};

pub static RULES: &[&Rule] = &[
    &conflicts::COMPETING_AUTOSCALERS,
    &hpa_names::HPA_NAME_TAKEN,
    &conflicts::VERTICAL_HORIZONTAL_CONFLICT,
    &containers::MISSING_REQUESTS,
    &containers::CONTAINER_NOT_FOUND,
    &selectors::OVERLAPPING_SELECTORS,
    &goals::TARGET_OUT_OF_REACH,
    &metrics_apis::METRICS_API_UNAVAILABLE,
    &quotas::MAX_EXCEEDS_QUOTA,
    &quotas::MINIMUMS_EXCEED_QUOTA,
    &volumes::VOLUME_NOT_SHAREABLE,
    &sizing::TOO_FEW_REPLICAS_TO_EVICT,
    &disruption::BUDGET_BLOCKS_DRAIN,
    &bounds::BOUNDS_EXCLUDE_CURRENT_VALUE,
    &bounds::BOUND_EXCEEDS_LIMIT,
    &existence::TARGET_NOT_FOUND,
    &existence::SCALE_FACTOR_NOT_FOUND,
    &supplies::AUTHENTICATION_NOT_FOUND,
    &supplies::SETTING_NOT_SUPPLIED,
    &targets::NO_SCALE_SUBRESOURCE,
    &targets::TARGET_NOT_TOPMOST,
    &targets::TARGET_AT_ZERO,
    &borrowed_templates::TARGET_BEHIND_ROLLOUT,
    &borrowed_templates::PODS_BEHIND_ROLLOUT,
    &pinned_replicas::REPLICAS_IN_MANIFEST,
    &SCALED_VALUE_RESET,
    &lowered_maximum::MAX_BELOW_RUNNING,
    &NOT_FULLY_EXAMINED,
];

pub static NOT_FULLY_EXAMINED: Rule = Rule {
    id: "not-fully-examined",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "scalegate reached one of its size limits, and could not compare an autoscaler with all the objects around \
        it.",
    why: "The findings that are listed are right, but there may be more. scalegate stops after 32 conflicts on one \
        target, after about 50,000 comparisons, and after about 1,000 autoscalers for one write. It also skips a \
        workload or quota that is too large, and an autoscaler's policies or metrics past the first 1,000 if it is \
        stored in a cluster. [Configuration](configuration.md#size-limits) lists the limits.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - {name: app} # 10001 times
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - {name: app}
    "},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    All,
    /// Those that the write of a workload, a budget, a quota or a LimitRange can set off.
    AboutTargets,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    run(Rules::All, subject, findings);
}

fn run(rules: Rules, subject: &Subject, findings: &mut Findings) {
    if lineage::is_judged_through_maker(subject) {
        return;
    }
    // The rules that can refuse come first, so that the others cannot use up their steps.
    if rules == Rules::All {
        hpa_names::check(subject, findings);
    }
    let targets = subject.scaled_objects();
    for target in &targets {
        conflicts::check(subject, target, findings);
    }
    if rules == Rules::All {
        existence::check(subject, findings);
        supplies::check_authentications(subject, findings);
        metrics_apis::check(subject, findings);
    }
    for target in &targets {
        target.entry.inspect(|entry| subject.neighbourhood.note_if_unread(entry));
        if !subject.neighbourhood.spend(subject.claims.size()) {
            break;
        }
        conflicts::check_aliases(subject, target, findings);
        if let Some(finding) = borrowed_templates::names_lender(subject, target) {
            findings.add(finding);
            continue;
        }
        findings.extend(borrowed_templates::lender_runs_pods(subject, target));
        targets::check(subject, target, findings);
        containers::check_requests(subject, target, findings);
        containers::check_names(subject, target, findings);
        supplies::check_needs(subject, target, findings);
        selectors::check(subject, target, findings);
        bounds::check(subject, target, findings);
        goals::check(subject, target, findings);
        sizing::check(subject, target, findings);
        volumes::check(subject, target, findings);
        quotas::check(subject, target, findings);
        disruption::check(subject, target, findings);
    }
    // Two selectors meet on every workload that both choose, and that is one conflict.
    if targets.len() > 1 {
        findings.keep_one_for_each_rival();
    }
    let has_gaps = subject.has_unjudged_rivals.get() || subject.claims.is_cut;
    if !subject.neighbourhood.is_fully_examined() || has_gaps || findings.is_past_limit() {
        let message = "the objects around this target are too many or too large to examine, so findings may be missing";
        let help = "fix the findings that are listed, or split the objects";
        let mut last = Findings::default();
        last.add(Finding::new(&NOT_FULLY_EXAMINED, &subject.claims.target.field, message, help));
        findings.append(last);
    }
}
