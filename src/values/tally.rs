//! A multiset, for pairing old faults with new ones.

use std::hash::Hash;

/// Counts equal keys, so that each can be taken out as often as it was put in.
pub struct Tally<K>(foldhash::HashMap<K, usize>);

impl<K: Hash + Eq> Tally<K> {
    /// False if none is left.
    pub fn take(&mut self, key: &K) -> bool {
        match self.0.get_mut(key) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

impl<K: Hash + Eq> FromIterator<K> for Tally<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut counts = foldhash::HashMap::default();
        keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
        Self(counts)
    }
}
