//! From a key to the slots of the entries that have it.

use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, quality::RandomState};

/// It stores a short hash in place of each key, so every reader checks the entries that it is given.
#[derive(Clone, Debug, Default)]
pub struct Index {
    hasher: RandomState,
    /// Most keys, such as names, have one entry.
    single: HashMap<u32, u32>,
    /// Sorted.
    several: HashMap<u32, Vec<u32>>,
}

impl Index {
    pub fn slots(&self, key: impl Hash) -> &[u32] {
        let hash = self.hash(key);
        let several = || self.several.get(&hash).map_or(&[][..], Vec::as_slice);
        self.single.get(&hash).map_or_else(several, std::slice::from_ref)
    }

    pub fn insert(&mut self, key: impl Hash, slot: u32) {
        let hash = self.hash(key);
        if let Some(slots) = self.several.get_mut(&hash) {
            if let Err(at) = slots.binary_search(&slot) {
                slots.insert(at, slot);
            }
        } else if let Some(other) = self.single.insert(hash, slot).filter(|other| *other != slot) {
            self.single.remove(&hash);
            self.several.insert(hash, vec![slot.min(other), slot.max(other)]);
        }
    }

    pub fn remove(&mut self, key: impl Hash, slot: u32) {
        let hash = self.hash(key);
        if self.single.get(&hash) == Some(&slot) {
            self.single.remove(&hash);
        } else if let Some(slots) = self.several.get_mut(&hash)
            && let Ok(at) = slots.binary_search(&slot)
        {
            slots.remove(at);
            if slots.is_empty() {
                self.several.remove(&hash);
            }
        }
    }

    fn hash(&self, key: impl Hash) -> u32 {
        self.hasher.hash_one(key) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_finds_each_of_its_slots_once_and_in_order() {
        let mut index = Index::default();
        [7, 7, 3, 5, 3].into_iter().for_each(|slot| index.insert("web", slot));
        assert_eq!(index.slots("web"), [3, 5, 7]);
        [5, 9, 7].into_iter().for_each(|slot| index.remove("web", slot));
        assert_eq!(index.slots("web"), [3]);
        index.remove("web", 3);
        assert!(index.single.is_empty() && index.several.is_empty());
    }
}
