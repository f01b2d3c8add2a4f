//! The type of an unquoted YAML scalar, as kubectl decides it.

use std::borrow::Cow;

use super::Shape;

/// Returns the shape and, for a number, the JSON that kubectl would send.
pub fn resolve(plain: &str) -> (Shape, Cow<'_, str>) {
    let shape = match plain {
        "" | "~" | "null" | "Null" | "NULL" => return (Shape::Null, "".into()),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Shape::True,
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Shape::False,
        _ => return number(plain).map_or((Shape::Text, plain.into()), |json| (Shape::Number, json)),
    };
    (shape, plain.into())
}

fn number(plain: &str) -> Option<Cow<'_, str>> {
    if !plain.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) {
        return None;
    }
    if !plain.starts_with('0') && plain.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(plain.into());
    }
    let plain = plain.replace('_', "");
    let float = || plain.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value.to_string());
    integer(&plain).map(|value| value.to_string()).or_else(float).map(Cow::from)
}

/// Go's integer syntax, in which a leading zero means octal.
fn integer(plain: &str) -> Option<i128> {
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    // Rust would take a second sign.
    if digits.starts_with('+') {
        return None;
    }
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if plain.starts_with('-') { -value } else { value })
}
