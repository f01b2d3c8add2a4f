//! Tells a fix that only respells what is written from one that guesses what was meant.

use crate::{
    document::Field,
    values::text::{MAX_SLIP_LETTERS, bare},
};

/// A shorter key with two letters wrong is often another word.
const MIN_BYTES_FOR_TWO_SLIPS: usize = 10;

/// Whether `meant` differs from the field's value only in quotes, letter case, padding or a needless sign.
pub fn is_same_value(field: Field, meant: &str) -> bool {
    let written = field.literal().trim();
    // Half of a count is not 50 of it.
    let number = written.strip_suffix(if takes_percentage(field) { "%" } else { "" }).unwrap_or(written);
    written.eq_ignore_ascii_case(meant) || number.strip_suffix(".0").unwrap_or(number) == meant
}

fn takes_percentage(field: Field) -> bool {
    let (key, beside) = (field.key().to_ascii_lowercase(), field.parent());
    match key.as_str() {
        // A scaling policy has its type beside it, and so had a cpu trigger before it got `metricType`.
        "value" => [beside.get("type"), beside.parent().get("metricType")]
            .iter()
            .any(|unit| ["percent", "utilization"].iter().any(|word| unit.literal().eq_ignore_ascii_case(word))),
        "autoscaling.knative.dev/target" => beside.get("autoscaling.knative.dev/metric").literal() == "cpu",
        _ => key.contains("utilization") || key.contains("percent"),
    }
}

/// Whether `written` is a slip of the fingers for `meant`, rather than another setting that looks like it.
pub fn is_same_key(written: &str, meant: &str) -> bool {
    let [written, meant] = [written, meant].map(|key| bare(key.rsplit('/').next().unwrap_or(key)));
    match strsim::osa_distance(&written, &meant) {
        0 | 1 => true,
        // Two letters are also all that parts `min` from `max`.
        2..=MAX_SLIP_LETTERS => {
            written.len() >= MIN_BYTES_FOR_TWO_SLIPS && written.contains("min") == meant.contains("min")
        }
        // The HPA's `maxReplicas` for KEDA's `maxReplicaCount`.
        _ => meant.strip_suffix("count") == Some(written.trim_end_matches('s')),
    }
}
