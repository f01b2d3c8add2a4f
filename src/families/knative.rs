//! Knative Serving, from 1.17 to 1.23: the four kinds that carry autoscaling annotations, and the ConfigMap behind them.

mod annotations;
mod class;
mod config_map;
mod controller;
mod decider;
mod dials;
mod explain;
mod metrics;
mod placement;
mod revision;
mod scale;
mod syntax;
mod template;

use class::{Class, Scaler};
use revision::Revision;

use super::{
    api_kinds::{KNATIVE_CONFIG_MAP, KNATIVE_CONFIGURATION, KNATIVE_REVISION, KNATIVE_SERVICE, POD_AUTOSCALER},
    dials::Control,
    explanation::{Explanation, Question},
    family::{Autoscaler, Family, Inputs, Intake, Kind, maker_among},
    pod::read_pod,
    reader::Reader,
    status::Status,
};
use crate::model::{
    claims::{Claims, HpaRole, Makes},
    finding::Findings,
    kind::ApiKind,
    object::Object,
    view::{Content, Origin},
};

pub(super) static FAMILY: Family = Family {
    title: "Knative",
    kinds: &[
        serving(&KNATIVE_SERVICE),
        serving(&KNATIVE_CONFIGURATION),
        serving(&KNATIVE_REVISION),
        Kind { removed_versions: &[], ..serving(&POD_AUTOSCALER) },
        Kind { intake: Intake::Watched, ..Kind::content(&KNATIVE_CONFIG_MAP, config_map::read) },
    ],
    rules: &[
        &placement::MISPLACED_ANNOTATION,
        &class::UNSERVED_CLASS,
        &metrics::METRIC_NOT_IN_CLASS,
        &metrics::METRIC_WITHOUT_TARGET,
        &scale::FORBIDDEN_BY_CONFIG,
    ],
};

const fn serving(api: &'static ApiKind) -> Kind {
    Kind {
        settings: Some(&KNATIVE_CONFIG_MAP),
        has_unique_name: false,
        removed_versions: &["serving.knative.dev/v1alpha1", "serving.knative.dev/v1beta1"],
        ..Kind::autoscaler(api, read)
    }
}

fn read<'a>(object: &Object<'a>, inputs: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(Revision::read(object, inputs, reader))
}

impl Autoscaler for Revision<'_> {
    fn check(&self, findings: &mut Findings) {
        let spec = self.hpa_spec();
        self.annotations.check_strangers(self.class, findings);
        scale::check(self, &spec, findings);
        metrics::check(self, &spec, findings);
        if self.class == Class::Other {
            let class = self.annotations.get(&annotations::CLASS);
            findings.extend(class.text.known().and_then(|name| class::check_annotation(class.field, name, findings)));
        }
    }

    fn content(&self) -> Content {
        self.claims().into()
    }

    fn controls(&self, _: Origin) -> Vec<Control<'_>> {
        dials::controls(self)
    }

    fn explain(&self, question: &Question) -> Explanation {
        explain::explain(self, question)
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        explain::describe_status(self, status)
    }

    fn measures_own_pod(&self) -> bool {
        self.class == Class::Hpa && self.pod_spec.is_some()
    }
}

impl Revision<'_> {
    fn claims(&self) -> Option<Claims> {
        let name = self.name.as_deref()?;
        let mut claims = self.hpa_spec().claims()?;
        claims.maker = maker_among(&self.object, &[&KNATIVE_SERVICE, &KNATIVE_CONFIGURATION, &KNATIVE_REVISION]);
        // Everything from the Service down to the HPA meets at the PodAutoscaler, which has the Revision's name.
        claims.makes = self
            .pod_spec
            .map(|spec| Box::new(Makes { autoscaler: POD_AUTOSCALER.named(name), pod: read_pod(spec), pods_each: 1 }));
        if self.scaler != Scaler::Hpa {
            claims.metrics_apis = Default::default();
        }
        match self.scaler {
            Scaler::Others => {
                claims.writes = Default::default();
                claims.selects_pods = false;
            }
            Scaler::Hpa | Scaler::KedaExtension if self.annotations.get(&annotations::AUTO_CREATE).text.is_absent() => {
                claims.hpa = Some(HpaRole::MayAwait { name: name.into(), setting: "Knative's config-autoscaler-keda" });
            }
            Scaler::Kpa if self.class_doubt().is_some() => {
                claims.hpa = Some(HpaRole::MayAwait { name: name.into(), setting: "Knative's config-autoscaler" });
            }
            _ => {}
        }
        Some(claims)
    }
}
