//! Several replicas on a volume that they cannot share.

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        finding::{Finding, Findings},
        known_kinds::VOLUME_CLAIM,
        rule::{Reach, Rule, Severity},
        view::{Content, Sharing},
    },
    values::Quantity,
};

pub static VOLUME_NOT_SHAREABLE: Rule = Rule {
    id: "volume-not-shareable",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A workload can scale past one replica, but its pods share a `ReadWriteOnce` or `ReadWriteOncePod` volume.",
    why: "Only one node, or one pod, can mount such a volume, so the other replicas never start. scalegate reads \
        PersistentVolumeClaims from files only, so the webhook does not report this. A StatefulSet's \
        `volumeClaimTemplates` give each pod its own volume, and are fine.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          template:
            spec:
              volumes:
              - {name: data, persistentVolumeClaim: {claimName: web}}
        ---
        kind: PersistentVolumeClaim
        spec: {accessModes: [ReadWriteOnce]}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          template:
            spec:
              volumes:
              - {name: data, persistentVolumeClaim: {claimName: web}}
        ---
        kind: PersistentVolumeClaim
        spec: {accessModes: [ReadWriteMany]}
    "},
};

pub fn check(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let max = subject.claims.replicas().and_then(|write| write.max.as_ref());
    let (Some(max), Some(template)) = (max.filter(|max| max.value > Quantity::whole(1)), target.template) else {
        return;
    };
    let neighbourhood = subject.neighbourhood;
    let names = template.volume_claims.iter().take_while(|_| neighbourhood.spend(1));
    for claim in names.filter_map(|name| neighbourhood.get(&VOLUME_CLAIM.named(name))) {
        let effect = match claim.content {
            Content::VolumeClaim(Sharing::OneNode) => "one node can mount it, so those on other nodes never start",
            Content::VolumeClaim(Sharing::OnePod) => "one pod can mount it, so the others never start",
            _ => continue,
        };
        let message = format!("up to {} replicas share {claim}, and only {effect}", max.value.as_count());
        let help = "use ReadWriteMany, or a StatefulSet with volumeClaimTemplates";
        findings.add(Finding::new(&VOLUME_NOT_SHAREABLE, &max.field, message, help).about(claim));
    }
}
