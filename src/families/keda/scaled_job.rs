//! KEDA's ScaledJob. It has a pod template in place of a target, and makes no HPA.

use super::{
    annotations,
    demands::add_demands,
    job_controller::JobLimits,
    job_explain,
    job_strategy::Strategy,
    scaled_object::DEFAULT_POLLING_SECONDS,
    status,
    trigger::{self, Trigger, TriggerHolder, TriggerUse},
};
use crate::{
    document::{Field, Value},
    families::{
        api_kinds::SCALED_JOB,
        bounds::{Effective, min_above_max},
        common_rules::INEFFECTIVE_SETTING,
        dials::{Control, Dial, Place, Turn},
        explanation::{Explanation, Question},
        family::{Autoscaler, Inputs},
        pod::{integer, read_pod},
        reader::{MAX_INT32, Reader, UNKNOWN_VALUE, VALUE_OUT_OF_RANGE, record},
        status::Status,
    },
    model::{
        claims::{Choice, Claims, Makes, Slot, Target, UpdateMode, Write},
        dial::{End, Measure, UNLIMITED},
        finding::{Doubt, Finding, Findings},
        object::Object,
        view::{Content, Origin},
    },
    values::{Quantity, text::counted},
};

/// Without a written maximum, so many come on top of the minimum.
const DEFAULT_MAX_JOBS: i64 = 100;

pub struct ScaledJob<'a> {
    object: Object<'a>,
    job: Field<'a>,
    env_source: Field<'a>,
    pub is_paused: bool,
    pub triggers: Vec<Trigger<'a>>,
    /// Each trigger as it is written.
    trigger_list: Field<'a>,
    min: Effective<'a, i64>,
    max: Effective<'a, i64>,
    pub polling_seconds: Option<i64>,
    pub strategy: Strategy<'a>,
}

impl<'a> ScaledJob<'a> {
    pub fn read(object: &Object<'a>, inputs: &Inputs<'a>, reader: &mut Reader) -> Self {
        record!(reader, object.spec() => {
            job: "jobTargetRef",
            trigger_list: "triggers",
            min: "minReplicaCount",
            max: "maxReplicaCount",
            polling: "pollingInterval",
            successes: "successfulJobsHistoryLimit",
            failures: "failedJobsHistoryLimit",
            old_rollout: "rolloutStrategy",
            rollout: "rollout",
            env_source: "envSourceContainerName",
            strategy: "scalingStrategy",
        });
        let is_paused = annotations::read_job_pause(object, reader);
        reader.text(env_source);
        read_job(job, is_paused, reader);
        // Only newer releases have these words and ranges in their schema. The older ones fall back to a default.
        let doubt_values = |finding: &mut Finding| {
            if [&UNKNOWN_VALUE, &VALUE_OUT_OF_RANGE].contains(&finding.rule) {
                finding.doubt = Some(Doubt::Version("KEDA"));
            }
        };
        let (min, max, polling_seconds, strategy) = reader.amending(doubt_values, |reader| {
            record!(reader, rollout => { rollout_strategy: "strategy", propagation: "propagationPolicy" });
            for field in [old_rollout, rollout_strategy] {
                reader.choice(field, &["gradual", "immediate"]);
            }
            reader.choice(propagation, &["foreground", "background"]);
            for field in [successes, failures] {
                reader.integer(field, 0..=MAX_INT32);
            }
            let min = Effective::or_default(min, reader.integer(min, 0..=MAX_INT32), 0);
            let max = Effective::or_default(
                max,
                reader.integer(max, 1..=MAX_INT32),
                DEFAULT_MAX_JOBS + min.value.unwrap_or(0),
            );
            (
                min,
                max,
                reader.integer(polling, 1..=MAX_INT32).or(DEFAULT_POLLING_SECONDS),
                Strategy::read(strategy, reader),
            )
        });
        let usage = TriggerUse { holder: TriggerHolder::ScaledJob, is_paused, feeds_formula: false };
        let items = reader.required_list(trigger_list, "there is nothing to scale on");
        let triggers = items.map(|item| Trigger::read(item, usage, inputs, reader)).collect();
        Self {
            object: *object,
            job,
            env_source,
            is_paused,
            triggers,
            trigger_list,
            min,
            max,
            polling_seconds,
            strategy,
        }
    }

    fn pod_spec(&self) -> Field<'a> {
        self.job.get("template").get("spec")
    }

    fn claims(&self) -> Option<Claims> {
        // It stands in for its Jobs, which have no name yet.
        let own = SCALED_JOB.named(self.object.known_name()?);
        let field = self.job.path();
        let target =
            Target { kind: own.kind.clone().into(), choice: Choice::Named(own.name.clone()), field: field.clone() };
        let mut claims = Claims { selects_pods: false, ..Claims::new(target) };
        let mode = if self.is_paused { UpdateMode::Paused } else { UpdateMode::Sets };
        let min = Effective { value: self.limits().map(|limits| limits.standing), ..self.min };
        claims.writes.push(Write {
            slot: Slot::Replicas,
            mode,
            field,
            min: min.bound(),
            max: Effective { value: self.most_jobs(), ..self.max }.bound(),
        });
        let parallel = integer(self.job.get("parallelism")).unwrap_or(1);
        let pods_each = integer(self.job.get("completions")).map_or(parallel, |completions| parallel.min(completions));
        claims.makes = Some(Box::new(Makes { autoscaler: own, pod: read_pod(self.pod_spec()), pods_each }));
        if !self.is_paused {
            add_demands(&self.triggers, self.env_source, &mut claims);
        }
        Some(claims)
    }

    pub fn limits(&self) -> Option<JobLimits> {
        Some(JobLimits::new(self.min.value?, self.max.value?))
    }

    fn most_jobs(&self) -> Option<i64> {
        self.limits().map(JobLimits::most)
    }
}

/// What would keep the API server from taking the Job. The rest of its spec is not our business.
fn read_job(job: Field, is_paused: bool, reader: &mut Reader) {
    let effect = "no Job can be made";
    reader.map(job);
    if !reader.require(job, effect) || !reader.require(job.get("template"), effect) {
        return;
    }
    reader.amending(
        |finding| finding.waits_for_resume = is_paused,
        |reader| {
            let pod = job.get("template").get("spec");
            if reader.require(pod, effect) && pod.value() == Value::Map {
                _ = reader.required_list(pod.get("containers"), effect);
                // KEDA fills in an empty one.
                if let Some(policy) = reader.text(pod.get("restartPolicy")).non_empty().known() {
                    reader.one_of(pod.get("restartPolicy"), policy, &["Never", "OnFailure"]);
                }
            }
        },
    );
}

impl Autoscaler for ScaledJob<'_> {
    fn check(&self, findings: &mut Findings) {
        if let Some((finding, max)) = min_above_max(self.min, self.max, self.min.field).zip(self.max.value) {
            let message = format!(
                "the minimum is above the maximum, so KEDA keeps {} running, and load may add that many again",
                counted(max as usize, "job")
            );
            findings.add(Finding { message, ..finding }.with_doubt(Doubt::Tolerated));
        }
        let start = findings.as_slice().len();
        trigger::check_all(&self.triggers, TriggerHolder::ScaledJob, findings);
        findings.amend_since(start, |finding| finding.waits_for_resume = self.is_paused);
        let effect = if trigger::are_all_resources(&self.triggers) { ", so no load ever starts a job" } else { "" };
        for item in self.trigger_list.items() {
            if let Some(skipped @ ("cpu" | "memory")) = item.get("type").text() {
                let message = format!("a ScaledJob skips a {skipped} trigger{effect}");
                findings.add(Finding::new(
                    &INEFFECTIVE_SETTING,
                    item.get("type"),
                    message,
                    "scale on a queue or a query",
                ));
            }
        }
        self.strategy.check(self.trigger_list, findings);
    }

    fn content(&self) -> Content {
        self.claims().into()
    }

    fn controls(&self, _: Origin) -> Vec<Control<'_>> {
        let place = Place::new(self.object.root, &[Turn::Key("spec")], "maxReplicaCount");
        let room = Quantity::whole(self.min.value.unwrap_or(0).max(1))..=UNLIMITED;
        let dial = Dial { room, ..Dial::integer(place, self.most_jobs(), "KEDA") };
        vec![Control::Bound { measure: Measure::Replicas, end: End::Max, dial }]
    }

    fn explain(&self, question: &Question) -> Explanation {
        job_explain::explain(self, question)
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        status::of_scaled_job(self.is_paused, status)
    }

    fn measures_own_pod(&self) -> bool {
        true
    }
}
