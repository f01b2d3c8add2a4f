//! Sets of files that are judged without a cluster.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;

use super::{
    elsewhere::{Elsewhere, Loan, Outline},
    member::{Inspector, Member},
    outcome::Outcome,
    set::{self, Set, Surroundings},
};
use crate::{
    cli::input::{File, Planned},
    document::parallel,
    model::view::{Entry, View},
};

/// In a smaller set, storing equal values once costs time and saves no memory worth having.
const MIN_COMPACTED_BYTES: usize = 256 << 10;

/// Each set is read, judged and dropped in one go, so a tree takes no more memory than its largest sets.
pub fn run<T: Send>(inspector: Inspector, sets: &[Vec<Planned>], work: impl Fn(&Set) -> T + Sync) -> Outcome<T> {
    let judge = |inputs: &[Planned], borrowed: &[Arc<Entry>]| {
        let (mut members, outcome) = read(inspector, inputs);
        let result = set::lay_over(&mut View::default(), Surroundings::Tree(borrowed), inspector, &mut members, &work);
        (outcome.with_result(result), members)
    };
    let alone = parallel::map(sets, |inputs| {
        let (outcome, members) = judge(inputs, &[]);
        (outcome, if sets.len() > 1 { Outline::of(&members) } else { Outline::default() })
    });
    let (mut outcomes, outlines): (Vec<_>, Vec<_>) = alone.into_iter().unzip();

    // Only now is it known which folders take something from others. Those are judged once more.
    let borrowers = Elsewhere::new(&outlines).borrowers();
    let loans = borrowers.iter().flat_map(|borrower| &borrower.loans);
    let lenders: BTreeSet<usize> =
        loans.filter_map(|loan| if let Loan::Dropped { set, .. } = loan { Some(*set) } else { None }).collect();
    let entries_of = |set: &usize| {
        let (members, _) = read::<T>(inspector, &sets[*set]);
        (*set, members.into_iter().map(|member| member.entry).collect::<Vec<_>>())
    };
    let lent: HashMap<_, _> = parallel::map(&Vec::from_iter(lenders), entries_of).into_iter().collect();
    let again = parallel::map(&borrowers, |borrower| {
        let borrowed = borrower.loans.iter().filter_map(|loan| match loan {
            Loan::Kept(entry) => Some(Arc::clone(entry)),
            Loan::Dropped { set, member } => lent.get(set)?.get(*member).cloned(),
        });
        judge(&sets[borrower.set], &borrowed.collect::<Vec<_>>()).0
    });
    borrowers.iter().zip(again).for_each(|(borrower, outcome)| outcomes[borrower.set] = outcome);
    outcomes.into_iter().fold(Outcome::default(), Outcome::joined)
}

/// The members of one set. The outcome has no result yet.
pub fn read<T>(inspector: Inspector, inputs: &[Planned]) -> (Vec<Member>, Outcome<T>) {
    let (mut all, mut outcome) = (Vec::new(), Outcome::default());
    let keep = |file: &Arc<File>, written| {
        let mut member = inspector.member(file, written);
        // The other files may be yet to be read, so they count as being of this one's size.
        if file.text.len().saturating_mul(inputs.len()) >= MIN_COMPACTED_BYTES {
            member.compact();
        }
        member
    };
    let read = |planned: &&Planned| planned.read(keep);
    for (members, remarks) in parallel::map_in_batches(inputs.iter(), read) {
        outcome.add_file(remarks, &members);
        // One file may hold most of the members, and a copy would double them.
        if all.is_empty() { all = members } else { all.extend(members) }
    }
    (all, outcome)
}
