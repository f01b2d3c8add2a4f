//! A policy's `minAllowed` or `maxAllowed`.

use super::defaulted::{Defaulted, is_unset, zero_means_unset};
use crate::{
    document::{Field, Value},
    families::{
        bounds::Effective,
        defaults::{DefaultBound, PolicyType},
        reader::{Reader, out_of_range, whole_number},
    },
    model::{claims::Provenance, finding::Finding},
    values::Quantity,
};

#[derive(Clone, Copy)]
pub struct PolicyBound<'a> {
    pub stored: Defaulted<'a>,
    value: Option<Quantity>,
    provenance: Provenance,
    is_zero: bool,
}

impl<'a> PolicyBound<'a> {
    /// There is no `default` where the policy's type is unknown.
    pub fn read(
        field: Field<'a>,
        policy_type: Option<PolicyType>,
        default: Option<&'a DefaultBound>,
        reader: &mut Reader,
    ) -> Self {
        let written = if is_unset(field) { None } else { reader.quantity(field).known() };
        let is_zero = written == Some(Quantity::ZERO);
        if is_unset(field) || is_zero {
            let stored = Defaulted { field, fill: default.map(|default| default.text.as_str()) };
            let bound =
                Self { stored, value: default.map(|default| default.value), provenance: Provenance::Default, is_zero };
            reader.findings.extend(stored.fill.and_then(|default| bound.zero_finding(default)));
            return bound;
        }
        // The CRD refuses an unquoted decimal, and we are called before it is applied.
        let fill = match field.value() {
            Value::Number(number) if written.is_some() && whole_number(number).is_none() => Some(number),
            _ => None,
        };
        let is_default = default.is_some_and(|default| written == Some(default.value));
        Self {
            stored: Defaulted { field, fill },
            value: written.filter(|value| check_range(field, *value, policy_type, reader)),
            provenance: if is_default { Provenance::EqualsDefault } else { Provenance::Written },
            is_zero,
        }
    }

    pub fn effective(&self) -> Effective<'a, Quantity> {
        Effective { value: self.value, field: self.stored.field, provenance: self.provenance }
    }

    pub fn is_given(&self) -> bool {
        self.provenance != Provenance::Default
    }

    /// The finding for a zero that the default replaces.
    pub fn zero_finding(&self, default: &str) -> Option<Finding> {
        self.is_zero.then(|| zero_means_unset(self.stored.field, default))
    }
}

fn check_range(field: Field, value: Quantity, policy_type: Option<PolicyType>, reader: &mut Reader) -> bool {
    let allowed = if value < Quantity::ZERO {
        "above 0"
    } else if policy_type == Some(PolicyType::Replicas) && value.to_whole().is_none() {
        "a whole number of replicas"
    } else {
        return true;
    };
    reader.add(out_of_range(field, allowed));
    false
}
