//! KEDA's ScaledObject, ScaledJob and authentications, from KEDA 2.16 to 2.20.
//!
//! What its schema or its operator refuses is an error. KEDA's webhook is optional, so what only that refuses is in doubt.

mod annotations;
mod authentication;
mod conditions;
mod controller;
mod cron;
mod cron_count;
mod cron_syntax;
mod demands;
mod dials;
mod explain;
mod fallback;
mod form;
mod formula;
mod formula_syntax;
mod formula_tokens;
mod formula_value;
mod hpa_name;
mod job_controller;
mod job_explain;
mod job_strategy;
mod metadata;
mod modifiers;
mod query;
mod query_series;
mod query_syntax;
mod query_tokens;
mod scaled_job;
mod scaled_object;
mod scaler;
mod scaler_page;
mod scaler_table;
mod setting;
mod status;
mod trigger;
mod trigger_rules;
mod zero;

use scaled_object::ScaledObject;
pub use scaler_page::describe_trigger_type;
pub use scaler_table::trigger_types;

use super::{
    api_kinds::{CLUSTER_TRIGGER_AUTHENTICATION, POD_AUTOSCALER, SCALED_JOB, SCALED_OBJECT, TRIGGER_AUTHENTICATION},
    bounds::min_above_max,
    dials::Control,
    explanation::{Explanation, Question},
    family::{Autoscaler, Family, Inputs, Kind, maker_among},
    reader::Reader,
    status::Status,
};
use crate::model::{
    claims::{Claims, HpaRole, MetricsApi, OwnWrites, UpdateMode},
    finding::Findings,
    kind::ApiKind,
    object::Object,
    view::{Content, Origin},
};

pub(super) static FAMILY: Family = Family {
    title: "KEDA",
    kinds: &[
        Kind {
            removed_versions: &[scaled_object::KEDA_1],
            reshaped_versions: &[scaled_object::KEDA_1],
            may_hold_secrets: true,
            ..Kind::autoscaler(&SCALED_OBJECT, read)
        },
        Kind { may_hold_secrets: true, ..Kind::autoscaler(&SCALED_JOB, read_job) },
        Kind { removed_versions: &[scaled_object::KEDA_1], ..authentication(&TRIGGER_AUTHENTICATION) },
        authentication(&CLUSTER_TRIGGER_AUTHENTICATION),
    ],
    rules: &[
        &trigger::UNKNOWN_TRIGGER_TYPE,
        &trigger::OLD_METRIC_TYPE_KEY,
        &trigger_rules::MALFORMED_SETTING,
        &trigger_rules::REMOVED_SETTING,
        &trigger_rules::SETTING_WITHOUT_SOURCE,
        &zero::NO_WAY_BACK_FROM_ZERO,
        &zero::IDLE_NOT_BELOW_MIN,
        &zero::IDLE_ABOVE_ZERO,
        &fallback::UNUSABLE_FALLBACK,
        &cron::MALFORMED_CRON,
        &cron::UNKNOWN_TIME_ZONE,
        &cron::CRON_MULTIPLIES_REPLICAS,
        &cron_count::CRON_INSIDE_TOLERANCE,
        &formula::MALFORMED_FORMULA,
        &formula::UNKNOWN_FORMULA_NAME,
        &formula::DASHED_FORMULA_VARIABLE,
        &query::MALFORMED_QUERY,
        &query::QUERY_OF_SEVERAL_SERIES,
        &annotations::SURPRISING_PAUSE,
        &job_strategy::JOB_STRATEGY_STARVES,
        &authentication::UNUSABLE_IDENTITY,
    ],
};

fn read<'a>(object: &Object<'a>, inputs: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(ScaledObject::read(object, &inputs, reader))
}

fn read_job<'a>(object: &Object<'a>, inputs: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(scaled_job::ScaledJob::read(object, &inputs, reader))
}

const fn authentication(api: &'static ApiKind) -> Kind {
    Kind {
        is_auxiliary: true,
        may_hold_secrets: true,
        ..Kind::autoscaler(api, |object, _, reader| Box::new(authentication::Authentication::read(object, reader)))
    }
}

impl Autoscaler for ScaledObject<'_> {
    fn check(&self, findings: &mut Findings) {
        // KEDA's schema refuses this one, so no pause hides it.
        findings.extend(min_above_max(self.hpa.min, self.hpa.max, self.hpa.min.field));
        let start = findings.as_slice().len();
        trigger::check_all(&self.triggers, trigger::TriggerHolder::ScaledObject, findings);
        self.modifiers.check(&self.triggers, findings);
        self.hpa.check_metrics(findings);
        self.hpa_name.check(&self.object, findings);
        zero::check(self, findings);
        cron_count::check(self, findings);
        if let Some(fallback) = &self.fallback {
            fallback.check(&self.triggers, &self.modifiers, self.hpa.max.value, findings);
        }
        findings.amend_since(start, |finding| finding.waits_for_resume = self.switches.is_paused);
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
        status::of_scaled_object(self, status)
    }
}

impl ScaledObject<'_> {
    fn claims(&self) -> Option<Claims> {
        // While the HPA to take over is unknown, so is whether any HPA is a rival.
        if self.switches.transfers_hpa && self.hpa_name.name.is_none() {
            return None;
        }
        let mut claims = self.hpa.claims()?;
        if self.switches.is_paused {
            claims.writes.iter_mut().for_each(|write| write.mode = UpdateMode::Paused);
            claims.forget_metrics();
        }
        for (api, _) in claims.metrics_apis.iter_mut().filter(|(api, _)| *api == MetricsApi::External) {
            *api = MetricsApi::ExternalOf(&"keda");
        }
        claims.own_writes = Some(OwnWrites::ThroughScale);
        claims.idles_at_zero = self.resting_replicas() == Some(0);
        // While paused, no trigger is read.
        demands::add_demands(if self.switches.is_paused { &[] } else { &self.triggers }, self.env_source, &mut claims);
        // Knative's KEDA extension makes ScaledObjects.
        claims.maker = maker_among(&self.object, &[&POD_AUTOSCALER]);
        claims.hpa = self.hpa_name.name.clone().map(|name| HpaRole::Makes {
            name,
            field: self.hpa_name.field.path(),
            adopts: self.switches.transfers_hpa && self.hpa_name.is_custom,
            rename_help: "set another name in advanced.horizontalPodAutoscalerConfig.name",
        });
        Some(claims)
    }
}
