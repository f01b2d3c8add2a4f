//! A trigger against its authentication and its container's environment.

use std::sync::Arc;

use indoc::indoc;

use super::{
    existence::looks_meant,
    subject::{Scaled, Subject},
};
use crate::{
    model::{
        finding::{Finding, Findings},
        kind::Reference,
        rule::{Reach, Rule, Severity},
        supplies::{Need, Supplied, TriggerDemand},
        view::{Content, Coverage, Entry, Origin},
    },
    values::{
        FieldPath,
        text::{self, quoted},
    },
};

pub static AUTHENTICATION_NOT_FOUND: Rule = Rule {
    id: "authentication-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A trigger's `authenticationRef` names a TriggerAuthentication or ClusterTriggerAuthentication that does \
        not exist.",
    why: "KEDA only logs this, and goes on without credentials. In files, the object may simply be defined elsewhere, \
        so it is reported only if there is a likely match: the same name under the other kind, or an unused one whose \
        name is similar or has a prefix, such as `prod-broker` for `broker`.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - authenticationRef: {name: broker}
        ---
        kind: TriggerAuthentication
        metadata: {name: prod-broker}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - authenticationRef: {name: prod-broker}
        ---
        kind: TriggerAuthentication
        metadata: {name: prod-broker}
    "},
};

pub fn check_authentications(subject: &Subject, findings: &mut Findings) {
    let triggers = subject.claims.demands.iter().flat_map(|demands| &demands.triggers);
    let mut seen = foldhash::HashSet::default();
    for (reference, field) in triggers.filter_map(|trigger| trigger.authentication.as_ref()) {
        if subject.neighbourhood.get(reference).is_none() && seen.insert((&reference.name, &reference.kind.kind)) {
            findings.extend(missing_authentication(subject, reference, field));
        }
    }
}

fn missing_authentication(subject: &Subject, missing: &Reference, field: &FieldPath) -> Option<Finding> {
    let neighbourhood = subject.neighbourhood;
    let is_from_file = subject.entry.origin == Origin::File;
    let absence = match neighbourhood.coverage(&missing.kind) {
        Coverage::Complete => "does not exist",
        Coverage::Partial if is_from_file => "is not in these files",
        Coverage::Partial | Coverage::Unsynced => return None,
    };
    let is_unused = |entry: &&Arc<Entry>| neighbourhood.users_of_authentication(&entry.reference()).next().is_none();
    let meant = neighbourhood.authentications_named(&missing.name).next().or_else(|| {
        let candidates = (is_from_file && neighbourhood.spend(1)).then(|| neighbourhood.objects_like(missing));
        candidates?.filter(|entry| looks_meant(missing, entry)).find(is_unused)
    });
    let (message, help) = match meant {
        Some(meant) => (
            format!("{missing} {absence}, but there is {meant}"),
            format!("name {meant}, if that is the one you meant"),
        ),
        None if neighbourhood.is_known_to_lack(missing) => (
            format!("{missing} {absence}, so the trigger runs without credentials"),
            "check the name, unless it is about to be created".into(),
        ),
        None => return None,
    };
    Some(Finding::new(&AUTHENTICATION_NOT_FOUND, field, message, help).about(missing))
}

pub static SETTING_NOT_SUPPLIED: Rule = Rule {
    id: "setting-not-supplied",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A trigger expects a required setting from a TriggerAuthentication or an environment variable, and it is \
        not there.",
    why: "The trigger fails to start. scalegate reports this only if it can see every place that the trigger points \
        to. It compares names, and never reads a Secret. So it assumes that `envFrom`, `filePath` and `oauth2` \
        supply whatever is needed, and that a pod identity stands in for a cloud's own credentials.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - type: azure-queue
            metadata: {queueName: orders, connectionFromEnv: QUEUE}
        ---
        kind: Deployment
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - type: azure-queue
            metadata: {queueName: orders, connectionFromEnv: QUEUE}
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - env: [{name: QUEUE}]
    "},
};

pub fn check_needs(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let Some(demands) = &subject.claims.demands else { return };
    let container = target.pod.and_then(|pod| pod.find(&demands.container));
    for TriggerDemand { authentication, needs } in &demands.triggers {
        let entry = authentication.as_ref().map(|(reference, _)| subject.neighbourhood.get(reference));
        for Need { field, what, parameters, variables, is_met_by_identity } in needs {
            let mut lacks = Vec::new();
            if let (Some(entry), false) = (entry, parameters.is_empty()) {
                let Some((entry, Content::Authentication(supplied))) = entry.map(|it| (it, &it.content)) else {
                    continue;
                };
                let identity = is_met_by_identity.then_some(&Supplied::IDENTITY);
                if parameters.iter().chain(identity).any(|parameter| supplied.may_have(parameter)) {
                    continue;
                }
                lacks.push(format!("{entry} has no parameter {}", text::listed(parameters, "or")));
            }
            if !variables.is_empty() {
                let Some(container) = container else { continue };
                if variables.iter().any(|variable| container.variables.may_have(variable)) {
                    continue;
                }
                // People paste the secret itself where the variable's name belongs, so that is not quoted.
                lacks.push(format!(
                    "container {} of {} does not have the environment variable that it names",
                    quoted(&container.name),
                    target.reference
                ));
            }
            // One absent setting is one mistake, however many needs it would meet.
            if !lacks.is_empty() && findings.as_slice().last().is_none_or(|last| last.field != *field) {
                let message = format!("the trigger needs {what}, and {}", lacks.join(", and "));
                findings.add(
                    Finding::new(&SETTING_NOT_SUPPLIED, field, message, "add it there, or check its spelling")
                        .about(what),
                );
            }
        }
    }
}
