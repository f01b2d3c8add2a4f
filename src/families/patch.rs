//! The defaults that a family fills in.

use json_patch::{AddOperation, PatchOperation, jsonptr::PointerBuf};
use serde_json::Value;

use crate::{document::Field, model::finding::Finding, values::Step};

#[derive(Debug, Default)]
pub struct Patch {
    /// Each with the finding that it cures, if the user should hear of it. Validation comes too late to see that one.
    additions: Vec<(AddOperation, Option<Box<Finding>>)>,
}

impl Patch {
    /// Sets a field whose parent exists.
    pub fn add(&mut self, field: Field, value: impl Into<Value>) {
        self.add_curing(field, value, None);
    }

    pub fn add_curing(&mut self, field: Field, value: impl Into<Value>, finding: Option<Finding>) {
        let mut path = PointerBuf::new();
        for step in field.steps() {
            match step {
                Step::Key(key) | Step::Entry(key) => path.push_back(key),
                Step::Index(index) => path.push_back(index as usize),
            }
        }
        self.additions.push((AddOperation { path, value: value.into() }, finding.map(Box::new)));
    }

    /// The JSON patch. `may_cure` sees each finding that an operation would cure, and may veto that operation.
    pub fn into_json_patch(self, mut may_cure: impl FnMut(Finding) -> bool) -> json_patch::Patch {
        let allowed = self.additions.into_iter().filter_map(|(operation, finding)| {
            finding.is_none_or(|finding| may_cure(*finding)).then_some(PatchOperation::Add(operation))
        });
        json_patch::Patch(allowed.collect())
    }
}
