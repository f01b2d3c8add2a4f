//! `startupBoost`: more cpu for a pod that is starting.

use super::fields::{REFUSED, check_gate, read_amount};
use crate::{
    document::Field,
    families::{
        common_rules::CONTRADICTORY_FIELDS,
        reader::{MAX_INT32, Reader, record},
    },
    model::finding::Finding,
};

/// Tells whether there is a boost.
pub fn read_boost(boost: Field, reader: &mut Reader) -> bool {
    record!(reader, boost => { cpu: "cpu" });
    check_gate(boost, "CPUStartupBoost", reader);
    if !cpu.is_written() {
        return false;
    }
    record!(reader, cpu => { boost_type: "type", factor: "factor", quantity: "quantity", duration: "durationSeconds" });
    reader.require(boost_type, REFUSED);
    reader.integer(duration, i32::MIN.into()..=MAX_INT32);
    reader.integer(factor, 1..=MAX_INT32);
    // It is the admission controller that boosts, so it is there.
    read_amount("cpu", quantity, None, reader);
    let types = [("Factor", (factor, quantity)), ("Quantity", (quantity, factor))];
    if let Some((needed, forbidden)) = reader.variant(boost_type, &types).known() {
        reader.require(needed, REFUSED);
        if forbidden.is_written() {
            let message = format!("the boost's type is {}, so {REFUSED}", boost_type.literal());
            reader.add(Finding::new(&CONTRADICTORY_FIELDS, forbidden, message, format!("remove {}", forbidden.key())));
        }
    }
    true
}
