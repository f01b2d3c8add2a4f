//! Finds the few guardrails that may match, so that a review does not try hundreds.

use std::{collections::BTreeSet, hash::BuildHasher};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::matchers::{Candidate, Matchers};
use crate::values::{Selector, names};

/// Something that an autoscaler must have for a guardrail to match.
#[derive(Clone, Copy, Hash)]
enum Sign<'a> {
    Prefix(&'a str),
    Suffix(&'a str),
    Label(&'a str, &'a str),
    NamespaceLabel(&'a str, &'a str),
    /// The guardrail is filed by its namespace's labels, and so is a candidate whenever those are unknown.
    UnknownNamespaceLabels,
    Anything,
}

/// Positions in the list of guardrails, by the hash of a sign. Whoever asks tests each one in full.
#[derive(Clone, Debug, Default)]
pub struct Index {
    buckets: HashMap<u64, Vec<usize>>,
    prefix_lengths: BTreeSet<usize>,
    suffix_lengths: BTreeSet<usize>,
    len: usize,
}

impl Index {
    /// Files the next guardrail under whichever of its conditions the fewest others share.
    pub fn push(&mut self, matchers: &Matchers) {
        fn pairs<'a>(
            selector: &'a Selector,
            sign: fn(&'a str, &'a str) -> Sign<'a>,
        ) -> impl Iterator<Item = Vec<Sign<'a>>> {
            selector.choices().map(move |(key, values)| values.iter().map(|value| sign(key, value)).collect())
        }
        let globs = || matchers.namespaces.iter();
        let by_name = [
            globs().map(|it| Sign::Prefix(it.prefix())).collect(),
            globs().map(|it| Sign::Suffix(it.suffix())).collect(),
        ];
        let conditions = (by_name.into_iter().filter(|signs: &Vec<Sign>| !signs.is_empty()))
            .chain(pairs(&matchers.selector, Sign::Label))
            .chain(pairs(&matchers.namespace_selector, Sign::NamespaceLabel));
        let crowd = |sign: &Sign| match sign {
            Sign::Prefix("") | Sign::Suffix("") => self.len + 1,
            sign => self.bucket(*sign).len(),
        };
        let mut signs = conditions.min_by_key(|signs| signs.iter().map(crowd).max()).unwrap_or(vec![Sign::Anything]);
        if matches!(signs.first(), Some(Sign::NamespaceLabel(..))) {
            signs.push(Sign::UnknownNamespaceLabels);
        }
        for sign in signs {
            match sign {
                Sign::Prefix(text) => _ = self.prefix_lengths.insert(text.len()),
                Sign::Suffix(text) => _ = self.suffix_lengths.insert(text.len()),
                _ => {}
            }
            let hash = self.buckets.hasher().hash_one(sign);
            self.buckets.entry(hash).or_default().push(self.len);
        }
        self.len += 1;
    }

    /// In the order of the list.
    pub fn candidates(&self, Candidate { namespace, namespace_labels, labels }: Candidate) -> SmallVec<[usize; 16]> {
        if !names::is_dns_label(namespace) {
            return (0..self.len).collect();
        }
        let end = namespace.len();
        let signs = (self.prefix_lengths.range(..=end).map(|length| Sign::Prefix(&namespace[..*length])))
            .chain(self.suffix_lengths.range(..=end).map(|length| Sign::Suffix(&namespace[end - length..])))
            .chain(labels.iter().map(|(key, value)| Sign::Label(key, value)))
            .chain(
                namespace_labels.iter().flat_map(|it| it.iter()).map(|(key, value)| Sign::NamespaceLabel(key, value)),
            )
            .chain(namespace_labels.is_none().then_some(Sign::UnknownNamespaceLabels))
            .chain([Sign::Anything]);
        let mut found = SmallVec::new();
        signs.for_each(|sign| found.extend_from_slice(self.bucket(sign)));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn bucket(&self, sign: Sign) -> &[usize] {
        self.buckets.get(&self.buckets.hasher().hash_one(sign)).map_or(&[], Vec::as_slice)
    }
}
