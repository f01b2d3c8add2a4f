//! What simplescale's controller makes of a factor.
//!
//! It follows `simpleautoscaler/autoscaler.go`, `simpleautoscaler/handler.go` and `QuantityMultiplicative` of
//! simplescale at 7457e9f, which were read and not run. That controller never reads a policy's `mode`.

use super::{path::PolicyPath, policy::Policy};
use crate::{
    families::explanation::MEBIBYTE,
    values::{Factor, Quantity},
};

#[derive(Clone, Copy)]
pub enum Outcome {
    Written(Quantity),
    /// The factor is 0.
    Ignored,
    /// The field is a number, and this product does not print as a plain integer.
    Unwritable(Quantity),
}

impl Outcome {
    /// What the field holds afterwards.
    pub fn value(self, current: Quantity) -> Quantity {
        if let Self::Written(next) = self { next } else { current }
    }
}

pub fn apply(policy: &Policy, current: Quantity, factor: &Factor) -> Option<Outcome> {
    let (min, max) = policy.min.effective().value.zip(policy.max.effective().value)?;
    if factor.is_zero() {
        return Some(Outcome::Ignored);
    }
    let product = if current.to_string().ends_with('i') {
        Quantity::mebibytes((factor.approximate() * current.approximate() / MEBIBYTE) as i64)
    } else {
        Quantity::millis((factor.approximate() * (current.approximate() * 1000.0).round()) as i64)
    };
    let next = if product < min { min } else { product.min(max) };
    let is_unwritable = policy.path == Some(PolicyPath::Replicas) && next.to_string().parse::<i64>().is_err();
    Some(if is_unwritable { Outcome::Unwritable(next) } else { Outcome::Written(next) })
}
