//! References to objects that do not exist.

use std::sync::Arc;

use indoc::indoc;

use super::subject::Subject;
use crate::{
    model::{
        claims::Choice,
        finding::{Finding, Findings},
        kind::{ApiKind, Reference, Role},
        known_kinds::{DAEMON_SET, DEPLOYMENT, ROLLOUT, STATEFUL_SET},
        rule::{Reach, Rule, Severity},
        view::{Coverage, Entry, Origin},
    },
    values::{names, text},
};

pub static TARGET_NOT_FOUND: Rule = Rule {
    id: "target-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The Deployment, StatefulSet, DaemonSet or Rollout that an autoscaler targets does not exist.",
    why: "Nothing is scaled until it is created. In files, the target may simply be defined elsewhere, so it is \
        reported only if there is a likely match: the same name under another kind, or a workload without an \
        autoscaler whose name is similar or has a prefix, such as `prod-web` for `web`. Kustomize's `namePrefix` \
        causes the last, since it does not update references in kinds that it does not know.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {name: wbe}
        ---
        kind: Deployment
        metadata: {name: web}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {name: web}
        ---
        kind: Deployment
        metadata: {name: web}
    "},
};

pub static SCALE_FACTOR_NOT_FOUND: Rule = Rule {
    id: "scale-factor-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The RecommendationScaleFactor that a policy names does not exist.",
    why: "The policy changes nothing until it is created. Files cannot prove that it is missing, so this rule needs \
        `--cluster`.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: laod}
        ---
        kind: RecommendationScaleFactor
        metadata: {name: load}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: load}
        ---
        kind: RecommendationScaleFactor
        metadata: {name: load}
    "},
};

static WORKLOADS: [&ApiKind; 4] = [&DEPLOYMENT, &STATEFUL_SET, &DAEMON_SET, &ROLLOUT];
/// What `helm template` puts before names. Most charts leave it out once the release is named after them.
const UNNAMED_RELEASE_PREFIX: &str = "release-name-";
const HELP: &str = "check the name, unless it is about to be created";

pub fn check(subject: &Subject, findings: &mut Findings) {
    findings.extend(missing_target(subject));
    for (factor, field) in
        subject.claims.factors.iter().filter(|(factor, _)| subject.neighbourhood.is_known_to_lack(factor))
    {
        let message = format!("{factor} does not exist, so the policy changes nothing yet");
        findings.add(Finding::new(&SCALE_FACTOR_NOT_FOUND, field, message, HELP).about(factor));
    }
}

/// Whether an object from a file has the missing name behind a prefix, or with a slip.
pub fn looks_meant(missing: &Reference, entry: &Entry) -> bool {
    let prefix = entry.name.strip_suffix(missing.name.as_str());
    let has_prefix = prefix.is_some_and(|prefix| prefix.ends_with('-') && prefix != UNNAMED_RELEASE_PREFIX);
    entry.origin == Origin::File
        && (has_prefix || text::is_typo(&missing.name, &entry.name))
        && names::is_dns_subdomain(&entry.name)
}

/// The workload that a missing target looks like a slip for.
fn probably_meant<'a>(subject: &Subject<'a>, missing: &Reference) -> Option<&'a Arc<Entry>> {
    let neighbourhood = subject.neighbourhood;
    // We do not read other kinds, so the files may well hold the target.
    WORKLOADS.iter().find(|kind| kind.is(&missing.kind))?;
    neighbourhood.workloads_named(&missing.name).find(|entry| WORKLOADS.contains(&entry.kind)).or_else(|| {
        let is_free = |entry: &&Arc<Entry>| {
            let reference = entry.reference();
            let users = neighbourhood.autoscalers_of(&reference, entry.workload().map(|workload| &workload.labels));
            users.chain(neighbourhood.borrowers_of(&reference)).next().is_none()
        };
        // A review must not search a namespace.
        let candidates = (subject.entry.origin == Origin::File).then(|| neighbourhood.objects_like(missing));
        candidates?.filter(|entry| looks_meant(missing, entry)).find(is_free)
    })
}

fn missing_target(subject: &Subject) -> Option<Finding> {
    let (neighbourhood, target) = (subject.neighbourhood, &subject.claims.target);
    match &target.choice {
        Choice::Named(name) => {
            let reference = target.named(name);
            if subject.claims.makes.is_some() || neighbourhood.get(&reference).is_some() {
                return None;
            }
            let absence = match neighbourhood.coverage(&target.kind) {
                Coverage::Complete => "does not exist",
                Coverage::Partial if subject.entry.origin == Origin::File => "is not in these files",
                Coverage::Partial | Coverage::Unsynced => return None,
            };
            let (message, help) = match probably_meant(subject, &reference) {
                Some(meant) => (
                    format!("{reference} {absence}, but there is {meant}"),
                    format!("target {meant}, if that is the one you meant"),
                ),
                None if neighbourhood.is_known_to_lack(&reference) => {
                    (format!("{reference} {absence}, so nothing is scaled yet"), HELP.into())
                }
                None => return None,
            };
            Some(Finding::new(&TARGET_NOT_FOUND, &target.field, message, help).about(reference))
        }
        Choice::Labelled(_) => {
            // The view keeps the labels of workloads only.
            let is_missing = neighbourhood.role(&target.kind) == Some(Role::Workload)
                && neighbourhood.coverage(&target.kind) == Coverage::Complete
                && neighbourhood.workloads_of(target).next().is_none()
                && neighbourhood.is_fully_examined();
            is_missing.then(|| {
                let message =
                    format!("no {} matches the selector, so nothing is scaled yet", text::plain(&target.kind.kind));
                let help = "check the labels, unless the workload is about to be created";
                Finding::new(&TARGET_NOT_FOUND, &target.field, message, help)
            })
        }
    }
}
