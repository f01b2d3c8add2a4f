//! The kinds that run pods. They have no rules of their own: what cannot be read is unknown.

use super::{
    family::{Family, Intake, Kind},
    pod::{integer, read_labels, read_pod, read_selector},
    reader::Reader,
};
use crate::{
    document::Field,
    model::{
        kind::{GroupKind, Reference},
        known_kinds::{CRON_JOB, DAEMON_SET, DEPLOYMENT, JOB, ROLLOUT, STATEFUL_SET},
        object::Object,
        view::Content,
        workload::{TemplateSource, Workload},
    },
};

pub(super) static FAMILY: Family = Family {
    title: "Workloads",
    kinds: &[
        Kind { removed_versions: &["extensions/v1beta1"], ..Kind::content(&DEPLOYMENT, replicated) },
        Kind::content(&STATEFUL_SET, replicated),
        Kind::content(&ROLLOUT, rollout),
        Kind {
            removed_versions: &["extensions/v1beta1"],
            intake: Intake::Watched,
            ..Kind::content(&DAEMON_SET, workload)
        },
        Kind { intake: Intake::Files, ..Kind::content(&JOB, workload) },
        Kind { intake: Intake::Files, ..Kind::content(&CRON_JOB, cron_job) },
    ],
    rules: &[],
};

fn workload(object: &Object, _: &mut Reader) -> Content {
    Content::Workload(Box::new(read_workload(object, object.spec())))
}

fn replicated(object: &Object, _: &mut Reader) -> Content {
    Content::Workload(Box::new(read_replicated(object)))
}

fn cron_job(object: &Object, _: &mut Reader) -> Content {
    Content::Workload(Box::new(read_workload(object, object.spec().get("jobTemplate").get("spec"))))
}

fn rollout(object: &Object, _: &mut Reader) -> Content {
    let reference = object.spec().get("workloadRef");
    let revision = object.annotation("rollout.argoproj.io/revision").literal();
    let template_source = reference.is_written().then(|| {
        let kind = GroupKind::new(reference.get("apiVersion").literal(), reference.get("kind").literal());
        Box::new(TemplateSource {
            workload: Reference { kind, name: reference.get("name").literal().into() },
            is_scaled_down: !["", "never"].contains(&reference.get("scaleDown").literal())
                && ["", "1"].contains(&revision),
        })
    });
    Content::Workload(Box::new(Workload { template_source, ..read_replicated(object) }))
}

fn read_replicated(object: &Object) -> Workload {
    Workload { omits_replicas: object.spec().get("replicas").is_absent(), ..read_workload(object, object.spec()) }
}

fn read_workload(object: &Object, spec: Field) -> Workload {
    let (template, pod_spec) = (spec.get("template"), spec.get("template").get("spec"));
    let (own_labels, pod_labels) = (read_labels(object.metadata), read_labels(template.get("metadata")));
    let claims = pod_spec.get("volumes").items().map(|volume| volume.get("persistentVolumeClaim").get("claimName"));
    Workload {
        // The two are mostly equal, and then stored once.
        labels: if own_labels == pod_labels { pod_labels.clone() } else { own_labels },
        selector: read_selector(spec.get("selector")).filter(|selector| !selector.is_empty()),
        pod_labels,
        replicas: integer(spec.get("replicas")).filter(|count| i32::try_from(*count).is_ok()),
        omits_replicas: false,
        pod: read_pod(pod_spec),
        volume_claims: claims.filter_map(Field::text).map(Into::into).collect(),
        template_source: None,
    }
}
