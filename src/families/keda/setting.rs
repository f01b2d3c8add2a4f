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
        Value::Text(text) => Given::Known(text.trim()).non_empty(),
        _ => Given::Unknown,
    }
}

pub fn required_setting<'a>(field: Field<'a>, reader: &mut Reader) -> Option<&'a str> {
    if setting(field).is_absent() {
        reader.add(missing(field, NO_HPA));
    }
    setting(field).known()
}
