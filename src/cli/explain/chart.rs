//! A surge's steps as bars.

use std::io::{self, Write};

use crate::families::{Step, Timeline, span};

const BAR_WIDTH: i64 = 40;
/// Of more steps, the chart shows some at even distances, with the first and the last.
const MAX_STEPS: usize = 12;

pub fn write(out: &mut dyn Write, timeline: &Timeline) -> io::Result<()> {
    let Timeline { steps, from, needed, .. } = timeline;
    let Some(last) = steps.last() else { return Ok(()) };
    let shown: Vec<Step> = match steps.len() {
        ..=MAX_STEPS => steps.clone(),
        count => (0..MAX_STEPS).map(|row| steps[row * (count - 1) / (MAX_STEPS - 1)]).collect(),
    };
    let mut rows = vec![("before".to_owned(), *from, "█")];
    rows.extend(shown.iter().map(|step| (span(step.seconds), step.replicas, "█")));
    if last.replicas != *needed {
        rows.push(("needed".into(), *needed, "░"));
    }
    let most = rows.iter().map(|(_, count, _)| *count).fold(1, i64::max);
    let digits = most.to_string().len();
    writeln!(out)?;
    for (label, count, block) in rows {
        let length = if most <= BAR_WIDTH { count } else { (count * BAR_WIDTH + most - 1) / most };
        writeln!(out, "{}", format!("    {label:>6}  {count:>digits$}  {}", block.repeat(length as usize)).trim_end())?;
    }
    if shown.len() < steps.len() {
        writeln!(out, "    These are {} of {} steps; --format json has all.", shown.len(), steps.len())?;
    }
    writeln!(out)
}
