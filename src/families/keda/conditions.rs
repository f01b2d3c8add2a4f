//! What a scaler asks of its settings as a whole: required keys, conditions and a usable target.

use super::{
    form::json_number,
    metadata::Metadata,
    scaler::{Condition, Guarded, KeyId, Question, Source, Target, Test, Versions},
    trigger_rules::SETTING_WITHOUT_SOURCE,
};
use crate::{
    document::Field,
    families::{
        common_rules::CONTRADICTORY_FIELDS,
        reader::{Given, MISSING_FIELD, missing, out_of_range},
    },
    model::finding::{Doubt, Finding, Findings},
    values::text::listed,
};

/// Something that the scaler needs and the metadata lacks, which may yet come from outside the object.
pub struct OpenNeed<'a> {
    pub field: Field<'a>,
    /// Such as `host`, or `one of host and address`.
    pub what: String,
    /// Any of these meets it, if the authentication supplies it.
    pub parameters: Vec<&'static str>,
    /// Any of these environment variables meets it. `KEYFromEnv` names them.
    pub variables: Vec<&'a str>,
    pub is_met_by_identity: bool,
}

/// What becomes of a trigger's own target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetUse {
    InHpa,
    /// KEDA divides by it to count jobs.
    CountsJobs,
    /// A formula's target takes its place.
    Unused,
}

pub struct ConditionCheck<'a, 'r> {
    pub metadata: Metadata<'a>,
    pub findings: &'r mut Findings,
    pub open_needs: Vec<OpenNeed<'a>>,
}

impl<'a> ConditionCheck<'a, '_> {
    /// Returns the target with its place, if it is known and above 0.
    pub fn check_target(&mut self, usage: TargetUse) -> Option<(&'a str, Field<'a>)> {
        let target = self.first_that_counts(&self.metadata.scaler.targets)?;
        let id = match target {
            Target::Fixed(text) => return Some((text, self.metadata.field)),
            Target::Key(id) => id,
        };
        let (key, field) = (self.metadata.scaler.key(id), self.metadata.place(id));
        let fault = match self.metadata.value(id) {
            Given::Known(text) if json_number(text)? > 0.0 => return Some((text, field)),
            _ if usage == TargetUse::Unused => return None,
            Given::Known(_) => out_of_range(field, "above 0"),
            Given::Absent if key.required.is_none() => missing(field, self.metadata.failure),
            _ => return None,
        };
        let doubt = (usage == TargetUse::CountsJobs).then_some(Doubt::Tolerated);
        let doubt = key.strict_on.doubt().or(self.metadata.override_doubt(key)).or(doubt);
        self.findings.add(fault.with_doubt(doubt));
        self.metadata.discard(id);
        None
    }

    /// The value above which the trigger is active.
    pub fn activation(&self) -> Option<&'a str> {
        self.metadata.value(self.first_that_counts(&self.metadata.scaler.activations)?).or("0")
    }

    fn first_that_counts<T: Copy>(&self, facts: &[Guarded<T>]) -> Option<T> {
        for guarded in facts {
            if self.metadata.all_hold(&guarded.tests)? {
                return Some(guarded.fact);
            }
        }
        None
    }

    pub fn check_conditions(&mut self) {
        let scaler = self.metadata.scaler;
        for &id in &scaler.required {
            if self.metadata.entry(id, Source::Metadata).is_none() {
                self.lack(&[id], &[], scaler.key(id).required.unwrap_or_default());
            }
        }
        let keys = self.metadata.keys();
        for (condition, prerequisites) in scaler.conditions.iter().zip(&scaler.prerequisites) {
            if keys.includes(*prerequisites) && self.metadata.all_hold(&condition.tests) == Some(true) {
                self.check(condition);
            }
        }
    }

    fn check(&mut self, Guarded { fact, tests, versions }: &Guarded<Condition>) {
        let (metadata, scaler) = (&self.metadata, self.metadata.scaler);
        let (id, fault) = match *fact {
            Condition::NeedsOneOf(ref ids) => {
                let is_met =
                    |id: &KeyId| metadata.entry(*id, Source::Metadata).is_some() && metadata.is_set(*id) != Some(false);
                if !ids.iter().any(is_met) {
                    self.lack(ids, tests, *versions);
                }
                return;
            }
            Condition::Refuses(id) if metadata.is_set(id) == Some(true) => {
                let name = scaler.key(id).name;
                let message = format!("the scaler refuses {name}{}, so {}", scaler.when(tests), metadata.failure);
                (
                    id,
                    Finding::new(&CONTRADICTORY_FIELDS, metadata.place(id), message, "change or remove one of them")
                        .about(name),
                )
            }
            Condition::Bound(id, bound, limit)
                if metadata.number(id).is_some_and(|value| !bound.admits(value, limit)) =>
            {
                (id, out_of_range(metadata.place(id), &bound.describe(limit)))
            }
            Condition::Multiple { key, of } => match (metadata.number(key), metadata.number(of)) {
                (Some(value), Some(step)) if step > 0.0 && value % step != 0.0 => {
                    let (name, other) = (scaler.key(key).name, scaler.key(of).name);
                    let message =
                        format!("{name} is {value}, which is not a multiple of {other}, so {}", metadata.failure);
                    (
                        key,
                        Finding::new(
                            &CONTRADICTORY_FIELDS,
                            metadata.place(key),
                            message,
                            format!("use a multiple of {step}"),
                        ),
                    )
                }
                _ => return,
            },
            _ => return,
        };
        let doubt = self.doubt(tests, *versions).or(metadata.override_doubt(scaler.key(id)));
        self.findings.add(fault.with_doubt(doubt));
        self.metadata.discard(id);
    }

    fn doubt(&self, tests: &[Test], versions: Versions) -> Option<Doubt> {
        let rests_on_outside = |test: &Test| match test.question {
            Question::IsSet => {
                (self.metadata.given(test.key) == Given::Unknown).then_some(Doubt::Unseen("the variable's value"))
            }
            _ => self.metadata.override_doubt(self.metadata.scaler.key(test.key)),
        };
        versions.doubt().or_else(|| tests.iter().find_map(rests_on_outside))
    }

    /// None of `ids` stands in the metadata.
    fn lack(&mut self, ids: &[KeyId], tests: &[Test], versions: Versions) {
        let (metadata, scaler) = (&self.metadata, self.metadata.scaler);
        let Some(&first) = ids.first() else { return };
        let (field, what) = (metadata.place(first), scaler.one_of(ids));
        let keys = || ids.iter().map(|id| scaler.key(*id));
        if ids.iter().any(|id| metadata.may_come_from_outside(*id)) {
            let variables = ids.iter().filter_map(|id| metadata.entry(*id, Source::Environment));
            // A placeholder may name any variable.
            if let Some(variables) = variables.map(|entry| entry.text).collect() {
                let parameters =
                    keys().filter(|key| key.comes_from(Source::Authentication)).flat_map(|key| key.names());
                let (parameters, is_met_by_identity) =
                    (parameters.collect(), keys().all(|key| !key.is_beyond_identity));
                self.open_needs.push(OpenNeed { field, what, parameters, variables, is_met_by_identity });
            }
            return;
        }
        let message = format!("the scaler needs {what}{}, so {}", scaler.when(tests), metadata.failure);
        let finding = if keys().any(|key| key.comes_from(Source::Authentication)) {
            let key = scaler.key(first);
            let help = format!("supply {} through {}", key.name, listed(&key.places(), "or"));
            Finding::new(&SETTING_WITHOUT_SOURCE, field, message, help)
        } else if ids.len() == 1 && tests.is_empty() {
            missing(field, metadata.failure).with_doubt(versions.doubt())
        } else {
            Finding::new(&MISSING_FIELD, field, message, format!("set {what}")).with_doubt(self.doubt(tests, versions))
        };
        // One absent key is one mistake, however many conditions ask for it.
        let is_repeated = self.findings.as_slice().last().is_some_and(|last| last.field == finding.field);
        if !is_repeated {
            self.findings.add(finding);
        }
    }
}
