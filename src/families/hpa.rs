//! The HorizontalPodAutoscaler. KEDA and Knative derive one, and reuse its [`HpaSpec`] with its claims and account.

mod behavior;
mod controller;
mod dials;
pub mod explain;
mod gauge;
mod metric;
mod read;
mod read_metric;
mod spec;
mod status;

pub use behavior::{Behavior, Direction, Holder};
pub use controller::{HpaController, HpaRun, Load};
pub use gauge::{Basis, Gauge, Tolerance};
pub use metric::{Goal, IMPLAUSIBLE_TARGET, Metric, MetricSource};
pub use spec::HpaSpec;

use super::{
    api_kinds::{HPA, POD_AUTOSCALER, SCALED_OBJECT},
    bounds::min_above_max,
    common_rules::NEEDS_FEATURE_GATE,
    dials::Control,
    explanation::{Explanation, Question},
    family::{Autoscaler, Family, Inputs, Kind, maker_among},
    reader::Reader,
    status::Status,
};
use crate::model::{
    claims::{Claims, HpaRole, OwnWrites},
    finding::{Finding, Findings},
    object::Object,
    view::{Content, Origin},
};

/// The label in which KEDA names the ScaledObject that an HPA was made for.
const MAKER_LABEL: &str = "scaledobject.keda.sh/name";
/// With the value `false`, it lets a ScaledObject share the HPA's target.
const OWNERSHIP_ANNOTATION: &str = "validations.keda.sh/hpa-ownership";

pub(super) static FAMILY: Family = Family {
    title: "HorizontalPodAutoscaler",
    kinds: &[Kind {
        other_versions: &["v1"],
        removed_versions: &["autoscaling/v2beta1", "autoscaling/v2beta2"],
        ..Kind::autoscaler(&HPA, read)
    }],
    rules: &[],
};

struct Hpa<'a> {
    object: Object<'a>,
    spec: HpaSpec<'a>,
}

fn read<'a>(object: &Object<'a>, _: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(Hpa { object: *object, spec: read::read_spec(object, reader) })
}

impl Autoscaler for Hpa<'_> {
    fn check(&self, findings: &mut Findings) {
        let HpaSpec { min, max, .. } = self.spec;
        if min.value == Some(0) {
            let message = "a minimum of 0 is refused unless the cluster has the HPAScaleToZero feature gate";
            findings.add(Finding::new(&NEEDS_FEATURE_GATE, min.field, message, "turn the gate on, or set it to 1"));
        }
        findings.extend(min_above_max(min, max, max.field));
        self.spec.check_metrics(findings);
    }

    fn content(&self) -> Content {
        let claims = self.spec.claims().map(|claims| Claims {
            maker: maker_among(&self.object, &[&SCALED_OBJECT, &POD_AUTOSCALER]),
            hpa: Some(HpaRole::Is {
                labelled_maker: self.object.label(MAKER_LABEL).text().map(Into::into),
                tolerates_makers: self.object.annotation(OWNERSHIP_ANNOTATION).text() == Some("false"),
            }),
            own_writes: Some(OwnWrites::ThroughScale),
            ..claims
        });
        claims.into()
    }

    fn controls(&self, origin: Origin) -> Vec<Control<'_>> {
        dials::controls(&self.object, &self.spec, origin)
    }

    fn explain(&self, question: &Question) -> Explanation {
        let mut explanation = Explanation::default();
        self.spec.explain(question, &mut explanation);
        explanation
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        status::describe(&self.spec, status)
    }
}
