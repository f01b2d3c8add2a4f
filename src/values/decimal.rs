//! Exact multiplication by a decimal literal of any length.

/// The digits of an unsigned literal such as `12.50`, and a power of ten.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

/// A product cut to a whole number.
pub struct Product {
    pub floor: u128,
    pub is_exact: bool,
}

impl<'a> Decimal<'a> {
    /// Reads the literal that starts `text` and returns what follows it. It needs one digit.
    pub fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let (whole, rest) = split_digits(text);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        (!whole.is_empty() || !fraction.is_empty()).then_some((Self { whole, fraction, exponent: 0 }, rest))
    }

    /// The same digits times ten to the power `places`.
    pub fn shifted(self, places: i64) -> Self {
        Self { exponent: self.exponent.saturating_add(places), ..self }
    }

    /// Takes time in proportion to the digits, whatever the exponent. `None` is an overflow.
    pub fn times(self, multiplier: u128) -> Option<Product> {
        // Nearly every amount is a small whole number, and the general way takes five times as long.
        if let ("", Ok(whole), Ok(places @ 0..=19)) =
            (self.fraction, self.whole.parse::<u64>(), self.exponent.try_into())
        {
            let floor = (u128::from(whole) * u128::from(10_u64.pow(places))).checked_mul(multiplier)?;
            return Some(Product { floor, is_exact: true });
        }
        let digits = || self.whole.bytes().chain(self.fraction.bytes()).map(|digit| u128::from(digit - b'0'));
        let count = self.whole.len() + self.fraction.len();
        let point = (self.whole.len() as i64).saturating_add(self.exponent);
        let before_point = point.clamp(0, count as i64) as usize;

        let mut whole =
            digits().take(before_point).try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add(digit))?;
        if whole != 0 && point > count as i64 {
            whole = whole.checked_mul(10u128.checked_pow(u32::try_from(point - count as i64).ok()?)?)?;
        }

        // Long multiplication from the last digit. After 39 zeros a u128 has nothing left to carry.
        let leading_zeros = std::iter::repeat_n(0, point.saturating_neg().clamp(0, 39) as usize);
        let (mut carry, mut is_exact) = (0u128, true);
        for digit in digits().rev().take(count - before_point).chain(leading_zeros) {
            let sum = digit.checked_mul(multiplier)?.checked_add(carry)?;
            is_exact &= sum % 10 == 0;
            carry = sum / 10;
        }
        Some(Product { floor: whole.checked_mul(multiplier)?.checked_add(carry)?, is_exact })
    }
}

/// Reads a suffix such as `e3` or `E-2`.
pub fn exponent(suffix: &str) -> Option<i64> {
    suffix.strip_prefix(['e', 'E'])?.parse().ok()
}

/// Splits off the leading ASCII digits.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Splits off one leading sign, and tells whether it was a minus.
pub fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}
