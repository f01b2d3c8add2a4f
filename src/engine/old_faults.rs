//! Tells the faults that an update keeps from those that it brings.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet, fast::RandomState};

use super::{
    circumstances::Circumstances,
    config::Config,
    report::Report,
    severity::{Verdict, decide},
};
use crate::model::finding::{Finding, Findings};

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
    let (mut spare, mut old_places) = (HashMap::<u64, usize>::default(), HashSet::default());
    for finding in old.into_iter().filter(was_error) {
        *spare.entry(fault(&finding)).or_default() += 1;
        old_places.insert(place(&finding));
    }
    let mut take = |finding: &Finding| match spare.get_mut(&fault(finding)) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    };

    // Those that stayed in place go first, so that the refusal points at the one that was added.
    report.reconsider_errors(|finding, circumstances| {
        circumstances.is_old_fault = old_places.contains(&place(finding)) && take(finding);
    });
    report.reconsider_errors(|finding, circumstances| circumstances.is_old_fault = take(finding));
}
