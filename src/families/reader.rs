//! Typed reads of a field. Each reports what is wrong with the field and lets the caller go on.
//!
//! A read gives a [`Given`], so that a value at fault reaches no further rule and one mistake gives one finding.

mod faults;
mod given;
mod numbers;
mod structure;

pub use faults::{
    MISSING_FIELD, UNKNOWN_FIELD, UNKNOWN_VALUE, VALUE_OUT_OF_RANGE, WRONG_TYPE, missing, out_of_range, stray_key,
    unknown_field, unknown_value, unnamed_key,
};
pub use given::Given;
pub use numbers::{MALFORMED_DURATION, MALFORMED_NUMBER, MALFORMED_QUANTITY};
pub(super) use structure::record;
pub use structure::{MAX_INT32, Reader, whole_number};
