//! Tells the faults that an update keeps from those that it brings.

use std::hash::BuildHasher;

use foldhash::{HashSet, fast::RandomState};

use super::{
    circumstances::Circumstances,
    config::Config,
    report::Report,
    severity::{Verdict, decide},
};
use crate::{
    model::finding::{Finding, Findings},
    values::Tally,
};

/// Marks each error that the stored object had too. A fault may move within its list, but each old one excuses only
/// one new one.
pub fn mark(report: &mut Report, old: Findings, config: &Config) {
    let hasher = RandomState::default();
    let fault =
        |finding: &Finding| hasher.hash_one((finding.rule.id, finding.field.without_indexes(), &finding.offender));
    let place = |finding: &Finding| hasher.hash_one((fault(finding), finding.field.as_str()));

    // A fault that a pause hid, or that was in doubt, is new when it becomes an error.
    let was_error =
        |finding: &Finding| decide(finding, config.level(finding.rule), &Circumstances::default()) == Verdict::Error;
    let old_errors = old.into_iter().filter(was_error);
    let (faults, old_places): (Vec<u64>, HashSet<u64>) = old_errors.map(|it| (fault(&it), place(&it))).unzip();
    let mut spare: Tally<u64> = faults.into_iter().collect();
    let mut take = |finding: &Finding| spare.take(&fault(finding));
    // Those that stayed in place go first, so that the refusal points at the one that was added.
    report.reconsider_errors(|finding, circumstances| {
        circumstances.is_old_fault = old_places.contains(&place(finding)) && take(finding);
    });
    report.reconsider_errors(|finding, circumstances| circumstances.is_old_fault = take(finding));
}
