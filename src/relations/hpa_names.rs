//! HPAs that another autoscaler makes, and the hand-over of one to its maker.

use indoc::indoc;

use super::{rivals::Rivals, subject::Subject};
use crate::{
    model::{
        claims::{Claims, HpaRole},
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static HPA_NAME_TAKEN: Rule = Rule {
    id: "hpa-name-taken",
    severity: Severity::Error,
    reach: Reach::Relation,
    what: "The HPA that KEDA would make for a ScaledObject has the same name as another HPA.",
    why: "That HPA would be overwritten, and its workload would stop being scaled. \
        [Configuration](configuration.md#handing-a-workload-over) shows how to take over an HPA on purpose.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {name: api}
        spec:
          scaleTargetRef: {name: api}
        ---
        kind: ScaledObject
        spec:
          advanced:
            horizontalPodAutoscalerConfig: {name: api}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {name: api}
        spec:
          scaleTargetRef: {name: api}
        ---
        kind: ScaledObject
        spec:
          advanced:
            horizontalPodAutoscalerConfig: {name: web}
    "},
};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let Some(name) = subject.entry.hpa_name() else { return };
    // On one target the two are allowed to share, or else they compete, which is the same mistake.
    let is_judged_as_competition = |other: &Claims| {
        other.target.is_same_as(&subject.claims.target)
            && (is_tolerated(subject.claims, other)
                || (subject.claims.replicas().is_some() && other.replicas().is_some()))
    };
    let mut rivals = Rivals::default();
    for user in subject.neighbourhood.users_of_hpa_name(name) {
        if rivals.has_overflowed() {
            break;
        }
        if !user.is_version_of(subject.entry) && !user.claims().is_some_and(is_judged_as_competition) {
            rivals.add(user, ());
        }
    }
    for (rival, ()) in rivals.distinct(subject) {
        let finding = if let Some(HpaRole::Makes { field, rename_help, .. }) = &subject.claims.hpa {
            let message =
                format!("the HPA name {} belongs to {rival}, and that HPA would be overwritten", quoted(name));
            Finding::new(&HPA_NAME_TAKEN, field, message, *rename_help)
        } else {
            let message = format!("{rival} makes an HPA named {}, and would overwrite this one", quoted(name));
            Finding::new(&HPA_NAME_TAKEN, &subject.claims.target.field, message, "give this HPA another name")
        };
        findings.add(finding.against(rival));
    }
}

/// Whether one is an HPA that lets the other, a maker of HPAs, share its target.
pub fn is_tolerated(first: &Claims, second: &Claims) -> bool {
    [(first, second), (second, first)].iter().any(|(hpa, maker)| {
        matches!(
            (&hpa.hpa, &maker.hpa),
            (Some(HpaRole::Is { tolerates_makers: true, .. }), Some(HpaRole::Makes { .. }))
        )
    })
}

/// The unseen setting by which one may be leaving its target to the other.
pub fn awaiting_setting(first: &Claims, second: &Claims) -> Option<&'static str> {
    [(first, second), (second, first)].iter().find_map(|(waiter, maker)| match (&waiter.hpa, &maker.hpa) {
        (Some(HpaRole::MayAwait { name, setting }), Some(HpaRole::Makes { name: made, .. })) if name == made => {
            Some(*setting)
        }
        _ => None,
    })
}
