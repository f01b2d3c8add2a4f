//! Go durations, such as `1m30s`.

use std::{fmt, str::FromStr};

use super::{
    Quantity,
    decimal::{self, Decimal},
};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// A signed span of at most 292 years.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration {
    pub nanos: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DurationError {
    #[error("a number is missing")]
    NoNumber,
    #[error("a number has no unit")]
    NoUnit,
    #[error("the only units are ns, us, ms, s, m and h")]
    UnknownUnit,
    #[error("it is longer than 292 years")]
    TooLong,
}

impl Duration {
    pub const ZERO: Self = Self { nanos: 0 };

    pub const fn seconds(seconds: i32) -> Self {
        Self { nanos: seconds as i64 * NANOS_PER_SECOND }
    }

    /// Rounds toward zero.
    pub fn whole_seconds(self) -> i64 {
        self.nanos / NANOS_PER_SECOND
    }

    pub fn is_whole_seconds(self) -> bool {
        self.nanos % NANOS_PER_SECOND == 0
    }
}

/// As a number of seconds.
impl From<Duration> for Quantity {
    fn from(duration: Duration) -> Self {
        Self { nanos: duration.nanos.into(), ..Self::ZERO }
    }
}

impl From<Quantity> for Duration {
    fn from(seconds: Quantity) -> Self {
        Self { nanos: { seconds.nanos }.clamp(i64::MIN.into(), i64::MAX.into()) as i64 }
    }
}

impl FromStr for Duration {
    type Err = DurationError;

    fn from_str(text: &str) -> Result<Self, DurationError> {
        let (is_negative, mut rest) = decimal::split_sign(text);
        if rest == "0" {
            return Ok(Self::ZERO);
        }
        let mut total = 0i128;
        loop {
            let (number, after) = Decimal::split(rest).ok_or(DurationError::NoNumber)?;
            let unit;
            (unit, rest) = after.split_at(after.bytes().take_while(|byte| !matches!(byte, b'.' | b'0'..=b'9')).count());
            let nanos_per_unit = match unit {
                "ns" => 1,
                // The micro sign and the Greek letter mu.
                "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
                "ms" => 1_000_000,
                "s" => 1_000_000_000,
                "m" => 60_000_000_000,
                "h" => 3_600_000_000_000,
                "" => return Err(DurationError::NoUnit),
                _ => return Err(DurationError::UnknownUnit),
            };
            let nanos = number.times(nanos_per_unit).and_then(|product| u64::try_from(product.floor).ok());
            total += i128::from(nanos.ok_or(DurationError::TooLong)?);
            if rest.is_empty() {
                let nanos = i64::try_from(if is_negative { -total } else { total });
                return Ok(Self { nanos: nanos.map_err(|_| DurationError::TooLong)? });
            }
        }
    }
}

/// The shortest form in hours, minutes and seconds: `1h`, `1m30s`, `0.5s`.
impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.whole_seconds().abs();
        let nanos = (self.nanos % NANOS_PER_SECOND).abs();
        if self.nanos < 0 {
            f.write_str("-")?;
        }
        for (count, unit) in [(seconds / 3600, 'h'), (seconds / 60 % 60, 'm')] {
            if count != 0 {
                write!(f, "{count}{unit}")?;
            }
        }
        match (seconds % 60, nanos) {
            (0, 0) if seconds != 0 => Ok(()),
            (seconds, 0) => write!(f, "{seconds}s"),
            (seconds, nanos) => write!(f, "{seconds}.{}s", format!("{nanos:09}").trim_end_matches('0')),
        }
    }
}
