//! RecommendationScaleFactor: its defaults and its rules.

use super::defaulted::{Defaulted, zero_means_unset};
use crate::{
    document::Field,
    families::{
        names::check_api_version,
        patch::Patch,
        reader::{Given, MAX_INT32, Reader, missing, out_of_range, record},
    },
    model::{finding::Finding, object::Object},
    values::Factor,
};

/// Where the recommender writes the factor.
pub const PUBLISHED_AT: &str = "status.scaleFactor";
const DEFAULT_DESIRED_VALUE: &str = "50";
const DEFAULT_COOLDOWN: &str = "30s";
const DEFAULT_MIN_SCOPE: i64 = 20;

pub struct ScaleFactor<'a> {
    pub spec: Field<'a>,
    pub query: Option<&'a str>,
    pub desired_value: Defaulted<'a>,
    pub cooldown: Defaulted<'a>,
    min_scope_field: Field<'a>,
    written_min_scope: Given<i64>,
    pub published: Option<Factor>,
}

impl<'a> ScaleFactor<'a> {
    pub fn read(object: &Object<'a>, reader: &mut Reader) -> Self {
        record!(reader, object.spec() => {
            query_field: "query",
            reference: "ref",
            desired_value: "desiredValue",
            cooldown: "cooldown",
            min_scope: "minScope",
        });
        let effect = "there is nothing to measure";
        let query = reader.required_text(query_field, effect);
        if query.is_some_and(|query| query.trim().is_empty()) {
            reader.add(missing(query_field, effect));
        }
        let desired =
            reader.text(desired_value).non_empty().known().and_then(|text| reader.parse_float(desired_value, text));
        if desired.is_some_and(|value| !value.is_finite() || value <= 0.0) {
            reader
                .add(out_of_range(desired_value, "a finite number above 0, since the query's result is divided by it"));
        }
        read_reference(reference, reader);
        let factor = Self {
            spec: object.spec(),
            query,
            desired_value: Defaulted::new(desired_value, DEFAULT_DESIRED_VALUE),
            cooldown: Defaulted::read_duration(cooldown, DEFAULT_COOLDOWN, reader),
            min_scope_field: min_scope,
            written_min_scope: reader.integer(min_scope, 0..=MAX_INT32),
            published: object.root.get("status").get("scaleFactor").literal().parse().ok(),
        };
        reader.findings.extend(factor.zero_finding());
        factor
    }

    pub fn min_scope(&self) -> Option<i64> {
        self.written_min_scope.or(0).map(|scope| if scope == 0 { DEFAULT_MIN_SCOPE } else { scope })
    }

    pub fn fill_gaps(&self, patch: &mut Patch) {
        // Without a spec there is no query either, and validation refuses the object.
        if self.spec.is_absent() {
            return;
        }
        for setting in [self.desired_value, self.cooldown] {
            if let Some(fill) = setting.fill {
                patch.add(setting.field, fill);
            }
        }
        if self.written_min_scope.or(0) == Some(0) {
            patch.add_curing(self.min_scope_field, DEFAULT_MIN_SCOPE, self.zero_finding());
        }
    }

    fn zero_finding(&self) -> Option<Finding> {
        (self.written_min_scope == Given::Known(0)).then(|| zero_means_unset(self.min_scope_field, DEFAULT_MIN_SCOPE))
    }
}

fn read_reference(reference: Field, reader: &mut Reader) {
    if !reference.is_written() {
        return;
    }
    record!(reader, reference => { api_version: "apiVersion", kind: "kind", name: "name" });
    if let Some(text) = reader.text(api_version).known() {
        check_api_version(api_version, text, &mut reader.findings);
    }
    // Go clients send a reference of empty strings when they have none, and the CRD takes that.
    for part in [kind, name] {
        reader.require(part, "the CRD refuses the reference");
        reader.text(part);
    }
}
