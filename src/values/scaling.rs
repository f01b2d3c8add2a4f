//! Multiplies a quantity by a factor, for `explain --factor` and `--quota-share`.

use std::{fmt, str::FromStr};

use super::{
    Name, Quantity,
    decimal::{self, Decimal},
    quantity::Notation,
};

/// A ratio of zero or more. It stays as written, so that no digit is lost to floating point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor(Name);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a number that is not negative, such as 0.8 or 1.5")]
pub struct FactorError;

impl Factor {
    /// Multiplies exactly, then rounds down to the resource's step: `1m` of cpu, `1M` or `1Mi` of memory, else 1.
    /// `None` means that the value is negative or the product too large.
    pub fn scale(&self, value: Quantity, resource: &str) -> Option<Quantity> {
        let step = match resource {
            "cpu" => Quantity::millis(1),
            "memory" if value.notation == Notation::Binary => Quantity::mebibytes(1),
            "memory" => Quantity::whole(1_000_000),
            _ => Quantity::whole(1),
        };
        let product = i128::try_from(self.decimal()?.times(value.nanos.try_into().ok()?)?.floor).ok()?;
        Some(Quantity { nanos: product - product % step.nanos, notation: value.notation })
    }

    /// For the model of a controller that counts in floating point.
    pub fn approximate(&self) -> f64 {
        self.0.parse().unwrap_or(f64::INFINITY)
    }

    pub fn cmp_to_one(&self) -> std::cmp::Ordering {
        let product = self.decimal().and_then(|decimal| decimal.times(1));
        product.map_or(std::cmp::Ordering::Greater, |product| (product.floor, !product.is_exact).cmp(&(1, false)))
    }

    pub fn is_zero(&self) -> bool {
        self.decimal()
            .and_then(|decimal| decimal.times(1))
            .is_some_and(|product| product.floor == 0 && product.is_exact)
    }

    fn decimal(&self) -> Option<Decimal<'_>> {
        let (number, suffix) = Decimal::split(&self.0)?;
        Some(if suffix.is_empty() { number } else { number.shifted(decimal::exponent(suffix)?) })
    }
}

impl FromStr for Factor {
    type Err = FactorError;

    fn from_str(text: &str) -> Result<Self, FactorError> {
        let factor = Self(text.into());
        if factor.decimal().is_some() { Ok(factor) } else { Err(FactorError) }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
