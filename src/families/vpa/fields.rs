//! Reads of the fields that several parts of a VPA have.

use crate::{
    document::Field,
    families::{
        common_rules::NEEDS_FEATURE_GATE,
        reader::{Given, Reader, out_of_range, unknown_value},
    },
    model::finding::{Doubt, Finding},
    values::Quantity,
};

pub const REFUSED: &str = "the VPA refuses the object";

/// A newer VPA may have more modes, so only a known one in the wrong letter case, or none, is beyond doubt.
pub fn read_mode<T: Copy, const N: usize>(
    field: Field,
    modes: &[(&'static str, T); N],
    reader: &mut Reader,
) -> Given<T> {
    reader.text(field).then(|text| {
        let found = modes.iter().find(|(word, _)| *word == text).map(|(_, mode)| *mode);
        if found.is_none() {
            let words = modes.map(|(word, _)| word);
            let is_slip = text.is_empty() || words.iter().any(|word| word.eq_ignore_ascii_case(text));
            let doubt = (!is_slip).then_some(Doubt::Version("the VPA"));
            reader.add(unknown_value(field, text, &words, &reader.findings).with_doubt(doubt));
        }
        found
    })
}

pub fn check_gate(field: Field, gate: &str, reader: &mut Reader) {
    if field.is_written() {
        let message = format!("the VPA refuses this unless its {gate} feature gate is on");
        reader.add(Finding::new(&NEEDS_FEATURE_GATE, field, message, "turn the gate on, or do without the setting"));
    }
}

/// Reads an amount of a resource. The admission controller refuses one that is finer than a pod can have.
pub fn read_amount(
    resource: &str,
    field: Field,
    webhook_doubt: Option<Doubt>,
    reader: &mut Reader,
) -> Option<Quantity> {
    let value = reader.int_or_string_quantity(field).known()?;
    let allowed = match resource {
        "cpu" if !value.is_multiple_of(Quantity::millis(1)) => "a whole number of millicores",
        "memory" if !value.is_multiple_of(Quantity::whole(1)) => "a whole number of bytes, such as 1126Mi for 1.1Gi",
        _ => return Some(value),
    };
    reader.add(out_of_range(field, allowed).with_doubt(webhook_doubt));
    None
}
