//! Kubernetes resource quantities, such as `250m` and `1.5Gi`.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

use super::decimal::{self, Decimal};

pub(super) const NANOS_PER_UNIT: i128 = 1_000_000_000;
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 upward, in steps of a thousand.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An exact amount. It compares by value, and prints in the suffix family that it was written in.
#[derive(Clone, Copy, Debug)]
// An i128's own alignment would pad every structure that holds a quantity.
#[repr(Rust, packed(4))]
pub struct Quantity {
    pub(super) nanos: i128,
    pub(super) notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Decimal,
    Binary,
    Exponent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuantityError {
    #[error("it does not start with a number")]
    NoNumber,
    #[error("Kubernetes does not know that suffix")]
    UnknownSuffix,
    #[error("it is above 10^29")]
    TooLarge,
}

impl Quantity {
    pub const ZERO: Self = Self::whole(0);

    pub const fn whole(units: i64) -> Self {
        Self { nanos: units as i128 * NANOS_PER_UNIT, notation: Notation::Decimal }
    }

    pub const fn millis(millis: i64) -> Self {
        Self { nanos: millis as i128 * 1_000_000, notation: Notation::Decimal }
    }

    pub const fn mebibytes(count: i64) -> Self {
        Self { nanos: (count as i128 * NANOS_PER_UNIT) << 20, notation: Notation::Binary }
    }

    pub fn is_multiple_of(self, step: Self) -> bool {
        self.nanos.checked_rem(step.nanos) == Some(0)
    }

    /// The value as an integer, if it is one.
    pub fn to_whole(self) -> Option<i64> {
        self.is_multiple_of(Self::whole(1)).then(|| i64::try_from(self.nanos / NANOS_PER_UNIT).ok()).flatten()
    }

    /// Prints a number of pods as people write it: `4000`, where the canonical form is `4k`.
    pub fn as_count(self) -> String {
        if self.is_multiple_of(Self::whole(1)) { (self.nanos / NANOS_PER_UNIT).to_string() } else { self.to_string() }
    }

    /// For the models of controllers that count in floating point.
    pub fn approximate(self) -> f64 {
        self.nanos as f64 / NANOS_PER_UNIT as f64
    }

    pub fn saturating_add(self, other: Self) -> Self {
        let notation = if self == Self::ZERO { other.notation } else { self.notation };
        Self { nanos: self.nanos.saturating_add(other.nanos), notation }
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self { nanos: self.nanos.saturating_sub(other.nanos), ..self }
    }

    /// Multiplies by `part / whole`, and rounds down to a thousandth. `None` if that overflows or `whole` is no amount.
    pub fn in_proportion(self, part: Self, whole: Self) -> Option<Self> {
        const NANOS_PER_MILLI: i128 = NANOS_PER_UNIT / 1000;
        let millis = |quantity: Self| quantity.nanos / NANOS_PER_MILLI;
        let product = millis(self).checked_mul(millis(part))?.checked_div(millis(whole))?;
        Some(Self { nanos: product.checked_mul(NANOS_PER_MILLI)?, ..self })
    }

    pub fn without_fraction(self) -> Self {
        Self { nanos: self.nanos - self.nanos % NANOS_PER_UNIT, ..self }
    }

    /// Rounds toward zero.
    pub fn divided_by(self, divisor: u32) -> Self {
        Self { nanos: self.nanos / i128::from(divisor.max(1)), ..self }
    }

    pub fn saturating_mul(self, count: i64) -> Self {
        Self { nanos: self.nanos.saturating_mul(count.into()), ..self }
    }
}

impl From<i64> for Quantity {
    fn from(units: i64) -> Self {
        Self::whole(units)
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    /// Follows Go: rounds away from zero to a nano, and caps binary values at 2^63-1.
    /// Unlike Go, it refuses text without a digit instead of reading it as zero.
    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let (is_negative, unsigned) = decimal::split_sign(text);
        let (number, suffix) = Decimal::split(unsigned).ok_or(QuantityError::NoNumber)?;
        let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
        let (notation, places, multiplier) = if let Some(step) = position(&DECIMAL_SUFFIXES) {
            (Notation::Decimal, 3 * step as i64, 1)
        } else if let Some(step) = position(&BINARY_SUFFIXES) {
            (Notation::Binary, 9, 1 << (10 * step))
        } else {
            (Notation::Exponent, decimal::exponent(suffix).ok_or(QuantityError::UnknownSuffix)?.saturating_add(9), 1)
        };
        let nanos = number
            .shifted(places)
            .times(multiplier)
            .and_then(|product| i128::try_from(product.floor.saturating_add((!product.is_exact).into())).ok());
        let nanos = match notation {
            Notation::Binary => nanos.unwrap_or(i128::MAX).min(Self::whole(i64::MAX).nanos),
            _ => nanos.filter(|nanos| *nanos <= 10i128.pow(38)).ok_or(QuantityError::TooLarge)?,
        };
        Ok(Self { nanos: if is_negative { -nanos } else { nanos }, notation })
    }
}

/// The canonical form, which the API server stores.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reduce = |mut value: i128, base: i128, suffixes: &[&'static str]| {
            let mut step = 0;
            while value % base == 0 && step + 1 < suffixes.len() {
                value /= base;
                step += 1;
            }
            (value, step, suffixes[step])
        };
        let (nanos, units) = (self.nanos, self.nanos / NANOS_PER_UNIT);
        if nanos == 0 {
            return f.write_str("0");
        }
        if self.notation == Notation::Binary && nanos % NANOS_PER_UNIT == 0 && units.abs() >= 1024 {
            let (value, _, suffix) = reduce(units, 1024, &BINARY_SUFFIXES);
            return write!(f, "{value}{suffix}");
        }
        let (value, step, suffix) = reduce(nanos, 1000, &DECIMAL_SUFFIXES);
        if self.notation == Notation::Exponent && !suffix.is_empty() {
            return write!(f, "{value}e{}", 3 * step as i64 - 9);
        }
        write!(f, "{value}{suffix}")
    }
}

impl serde::Serialize for Quantity {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        { self.nanos }.cmp(&{ other.nanos })
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

/// For [`super::share`] alone. It tells equal amounts apart, so a quantity is no key for a hash map.
impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.nanos, self.notation as u8).hash(state);
    }
}
