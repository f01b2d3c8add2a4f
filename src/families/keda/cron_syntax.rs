//! The cron syntax that KEDA takes: that of Go's robfig/cron with five fields. Other dialects take more.

use crate::values::text::quoted;

struct Unit {
    name: &'static str,
    first: u32,
    last: u32,
    /// Names for `first` and onward.
    words: &'static [&'static str],
}

const UNITS: [Unit; 5] = [
    Unit { name: "minute", first: 0, last: 59, words: &[] },
    Unit { name: "hour", first: 0, last: 23, words: &[] },
    Unit { name: "day of the month", first: 1, last: 31, words: &[] },
    Unit {
        name: "month",
        first: 1,
        last: 12,
        words: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    },
    Unit { name: "day of the week", first: 0, last: 6, words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] },
];

/// The error says what is wrong.
pub fn check(expression: &str) -> Result<(), String> {
    let has_zone = expression.starts_with("TZ=") || expression.starts_with("CRON_TZ=");
    let fields = expression.split_whitespace().skip(has_zone.into());
    let count = fields.clone().count();
    if count != UNITS.len() {
        return Err(format!("it needs 5 fields and has {count}"));
    }
    for (field, unit) in fields.zip(&UNITS) {
        if let Some(range) = field.split(',').find(|range| !range.is_empty() && !unit.takes(range)) {
            return Err(format!("{} is not a valid {} ({} to {})", quoted(range), unit.name, unit.first, unit.last));
        }
    }
    Ok(())
}

impl Unit {
    fn takes(&self, range: &str) -> bool {
        let (span, step) = range.split_once('/').unwrap_or((range, "1"));
        let (low, high) = span.split_once('-').unwrap_or((span, span));
        let is_ordered = || self.value(low).zip(self.value(high)).is_some_and(|(low, high)| low <= high);
        step.parse::<u64>().is_ok_and(|step| step > 0) && (matches!(low, "*" | "?") || is_ordered())
    }

    fn value(&self, text: &str) -> Option<u32> {
        let word = (self.first..).zip(self.words).find(|(_, word)| word.eq_ignore_ascii_case(text));
        word.map(|(value, _)| value)
            .or_else(|| text.parse().ok())
            .filter(|value| (self.first..=self.last).contains(value))
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn five_field_expressions_pass() {
        for expression in ["0 8 * * 1-5", "*/15 0-6,22 ? JAN-mar Mon", "5/10  08 1 12 0", "CRON_TZ=UTC 0 8 * * *"] {
            assert_eq!(check(expression), Ok(()), "{expression}");
        }
    }

    #[test]
    fn other_dialects_are_refused() {
        for expression in
            ["@daily", "0 0 8 * * *", "0 24 * * *", "0 8 * * 7", "0 8 L * *", "0 8 * * 5-1", "*/0 * * * *"]
        {
            assert!(check(expression).is_err(), "{expression}");
        }
    }
}
