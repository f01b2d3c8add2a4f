//! simplescale's SimpleAutoScaler and RecommendationScaleFactor: the kinds that nothing else defaults or guards.

mod autoscaler;
mod bound;
mod controller;
mod defaulted;
mod dials;
mod explain;
mod factor;
mod factor_object;
mod path;
mod policy;

use autoscaler::SimpleAutoScaler;
use factor::ScaleFactor;
pub use path::PolicyPath;

use super::{
    api_kinds::{SCALE_FACTOR, SIMPLE_AUTOSCALER},
    dials::Control,
    explanation::{Explanation, Question},
    family::{Autoscaler, Family, Inputs, Kind, Validation},
    patch::Patch,
    reader::Reader,
    status::Status,
};
use crate::model::{
    finding::Findings,
    object::Object,
    view::{Content, Origin},
};

pub(super) static FAMILY: Family = Family {
    title: "SimpleAutoScaler and RecommendationScaleFactor",
    kinds: &[
        Kind { validation: Validation::OursAlone, ..Kind::autoscaler(&SIMPLE_AUTOSCALER, read_autoscaler) },
        Kind { validation: Validation::OursAlone, ..Kind::autoscaler(&SCALE_FACTOR, read_factor) },
    ],
    rules: &[
        &path::UNRESOLVABLE_PATH,
        &policy::MEMORY_MAX_TOO_SMALL,
        &policy::POLICY_TYPE_MISMATCH,
        &autoscaler::AMBIGUOUS_TARGET,
        &factor_object::INCOMPLETE_SCALE_FACTOR,
        &factor_object::FOREIGN_SCALE_FACTOR,
        &defaulted::ZERO_MEANS_UNSET,
    ],
};

fn read_autoscaler<'a>(object: &Object<'a>, inputs: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(SimpleAutoScaler::read(object, &inputs, reader))
}

fn read_factor<'a>(object: &Object<'a>, _: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(ScaleFactor::read(object, reader))
}

impl Autoscaler for SimpleAutoScaler<'_> {
    fn check(&self, findings: &mut Findings) {
        self.check_policies(findings);
    }

    fn content(&self) -> Content {
        self.claims().into()
    }

    fn explain(&self, question: &Question) -> Explanation {
        explain::autoscaler(self, question, explain::defaulted_spec(self, self.object.spec()))
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        explain::autoscaler_status(status)
    }

    fn controls(&self, _: Origin) -> Vec<Control<'_>> {
        let mut controls = Vec::with_capacity(3 * self.policies.len());
        self.policies.iter().for_each(|policy| dials::add_controls(policy, &mut controls));
        controls
    }

    fn add_defaults(&self, patch: &mut Patch) {
        self.policies.iter().for_each(|policy| policy.add_defaults(patch));
    }
}

impl Autoscaler for ScaleFactor<'_> {
    /// No two of its fields depend on each other.
    fn check(&self, _: &mut Findings) {}

    fn content(&self) -> Content {
        Content::Factor(self.published.clone())
    }

    fn explain(&self, _: &Question) -> Explanation {
        explain::factor(self, explain::defaulted_spec(self, self.spec))
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        explain::factor_status(status)
    }

    fn add_defaults(&self, patch: &mut Patch) {
        self.fill_gaps(patch);
    }
}
