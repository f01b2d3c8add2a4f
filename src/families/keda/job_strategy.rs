//! A ScaledJob's `scalingStrategy`: how many of the jobs that the load asks for are started.

use indoc::indoc;

use super::job_controller::JobRule;
use crate::{
    document::Field,
    families::{
        common_rules::INEFFECTIVE_SETTING,
        explanation::{Explanation, decimal},
        reader::{Given, MAX_INT32, Reader, missing, record},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::{go, text::quoted},
};

pub static JOB_STRATEGY_STARVES: Rule = Rule {
    id: "job-strategy-starves",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A ScaledJob uses the default scaling strategy with a trigger that does not count the messages in progress.",
    why: "The default strategy subtracts the running jobs from the queue's length, assuming that their messages are \
        still counted. If they are not, ten running jobs and ten waiting messages start no new job. The triggers \
        concerned are azure-queue with `visibleonly`, aws-sqs-queue with `scaleOnInFlight: \"false\"` and rabbitmq \
        with `excludeUnacknowledged`.",
    bad: indoc! {"
        kind: ScaledJob
        spec:
          triggers:
          - metadata: {queueLengthStrategy: visibleonly} # of an azure-queue
    "},
    good: indoc! {"
        kind: ScaledJob
        spec:
          scalingStrategy: {strategy: accurate}
          triggers:
          - metadata: {queueLengthStrategy: visibleonly} # of an azure-queue
    "},
};

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Default,
    Custom,
    Accurate,
    Eager,
}

pub struct Strategy<'a> {
    /// As it is written.
    choice: Given<Choice>,
    deduction: Given<i64>,
    deduction_field: Field<'a>,
    percentage: Given<&'a str>,
    percentage_field: Field<'a>,
    combination: Given<&'static str>,
}

impl<'a> Strategy<'a> {
    pub fn read(field: Field<'a>, reader: &mut Reader) -> Self {
        record!(reader, field => {
            choice: "strategy",
            deduction_field: "customScalingQueueLengthDeduction",
            percentage_field: "customScalingRunningJobPercentage",
            conditions: "pendingPodConditions",
            combination: "multipleScalersCalculation",
        });
        reader.list(conditions).for_each(|condition| _ = reader.text(condition));
        let choices = [
            ("default", Choice::Default),
            ("custom", Choice::Custom),
            ("accurate", Choice::Accurate),
            ("eager", Choice::Eager),
        ];
        Self {
            choice: reader.variant(choice, &choices),
            deduction: reader.integer(deduction_field, -MAX_INT32..=MAX_INT32),
            deduction_field,
            percentage: reader.text(percentage_field),
            percentage_field,
            combination: reader.choice(combination, &["max", "min", "avg", "sum"]),
        }
    }

    /// The one that KEDA uses. A custom one without a readable percentage is the default.
    fn effective(&self) -> Option<Choice> {
        match (self.choice.or(Choice::Default)?, self.percentage) {
            (Choice::Custom, Given::Unknown) => None,
            (Choice::Custom, percentage) if percentage.known().and_then(go::parse_float).is_none() => {
                Some(Choice::Default)
            }
            (choice, _) => Some(choice),
        }
    }

    pub fn rule(&self) -> Option<JobRule> {
        Some(match self.effective()? {
            Choice::Default => JobRule::Default,
            Choice::Accurate => JobRule::Accurate,
            Choice::Eager => JobRule::Eager,
            Choice::Custom => JobRule::Custom {
                deduction: self.deduction.or(0)?,
                share_of_running: go::parse_float(self.percentage.known()?)?,
            },
        })
    }

    pub fn check(&self, triggers: Field, findings: &mut Findings) {
        match (self.choice.or(Choice::Default), self.effective()) {
            (Some(Choice::Custom), Some(Choice::Default)) => {
                let fault = self
                    .percentage
                    .known()
                    .map_or("it is missing".into(), |text| format!("{} is not a number", quoted(text)));
                let message = format!("{fault}, so KEDA uses the default strategy in place of the custom one");
                findings.add(Finding::new(
                    &INEFFECTIVE_SETTING,
                    self.percentage_field,
                    message,
                    "write a fraction such as \"0.5\"",
                ));
            }
            (_, Some(Choice::Custom)) if self.deduction.is_absent() => {
                findings
                    .add(missing(self.deduction_field, "an older operator crashes").with_doubt(Doubt::Version("KEDA")));
            }
            (Some(choice), _) if choice != Choice::Custom => {
                let unused = [self.deduction_field, self.percentage_field].into_iter().find(|field| field.is_written());
                let message = "only the custom strategy reads this";
                findings.extend(unused.map(|field| {
                    Finding::new(&INEFFECTIVE_SETTING, field, message, "remove it, or set strategy to custom")
                }));
            }
            _ => {}
        }
        if self.effective() == Some(Choice::Default) {
            findings.extend(triggers.items().filter_map(leaves_out_work_in_progress).map(|field| {
                let message = "this trigger does not count messages in progress, yet the default strategy subtracts the running jobs, so new messages wait";
                Finding::new(&JOB_STRATEGY_STARVES, field, message, "set scalingStrategy.strategy to accurate")
            }));
        }
    }

    pub fn explain(&self, triggers: usize, explanation: &mut Explanation) {
        if triggers > 1 {
            explanation.say(match self.combination.or("max") {
                Some("min") => "The active trigger with the lowest value counts.",
                Some("avg") => "The average of the active triggers counts.",
                Some("sum") => "The active triggers are added up.",
                Some(_) => "The active trigger with the highest value counts.",
                None => "It is not known how the triggers are combined.",
            });
        }
        explanation.say(match self.rule() {
            Some(JobRule::Default) => "Starts that many, less the jobs that have not finished.".into(),
            Some(JobRule::Accurate) => "Starts that many, less the jobs whose pods are still pending.".into(),
            Some(JobRule::Eager) => "Starts that many at each look, until the maximum is reached.".into(),
            Some(JobRule::Custom { deduction, share_of_running }) => {
                let share = decimal(share_of_running);
                format!("Starts that many, less {deduction}, and less {share} for each job that has not finished.")
            }
            None => "Its strategy is not known.".into(),
        });
    }
}

/// The setting by which a trigger counts only the messages that wait.
fn leaves_out_work_in_progress(trigger: Field) -> Option<Field> {
    let metadata = trigger.get("metadata");
    let is = |key, value| {
        Some(metadata.get(key)).filter(|field| field.text().and_then(|text| go::parse_bool(text.trim())) == Some(value))
    };
    match trigger.get("type").text()? {
        "azure-queue" => {
            Some(metadata.get("queueLengthStrategy")).filter(|field| field.text().map(str::trim) == Some("visibleonly"))
        }
        "aws-sqs-queue" => is("scaleOnInFlight", false),
        "rabbitmq" => is("excludeUnacknowledged", true),
        _ => None,
    }
}
