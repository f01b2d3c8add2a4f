//! A value in a trigger's `metadata`, as KEDA's operator reads it.

use crate::{
    document::{Field, Value},
    families::reader::{Given, Reader, missing},
};

pub const NO_HPA: &str = "KEDA makes no HPA";

/// Trimmed, and absent if blank. Its type is already judged.
pub fn setting(field: Field<'_>) -> Given<&str> {
    match field.value() {
        Value::Absent => Given::Absent,
        Value::Text(text) => Given::Known(trimmed(text)).non_empty(),
        _ => Given::Unknown,
    }
}

/// The ends of nearly every value show that it needs no search for Unicode's spaces.
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

pub fn required_setting<'a>(field: Field<'a>, failure: &str, reader: &mut Reader) -> Option<&'a str> {
    if setting(field).is_absent() {
        reader.add(missing(field, failure));
    }
    setting(field).known()
}
