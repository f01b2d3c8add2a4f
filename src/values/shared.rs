//! Stores once what thousands of objects repeat: label keys, field paths, requests, bounds.

use std::{
    any::Any,
    cell::RefCell,
    hash::{BuildHasher, Hash},
    ops::Deref,
    sync::{Arc, Weak},
};

use foldhash::{HashSet, fast::FixedState};

use super::Name;

/// A shorter name needs no allocation, and a longer one is unlikely to come again.
const SHARED_LENGTHS: std::ops::RangeInclusive<usize> = 24..=128;
/// Of names, and of other values. What is forgotten and does repeat is soon back.
const MAX_REMEMBERED: usize = 4096;

/// A value with its hash.
type Remembered = Option<(u64, Weak<dyn Any + Send + Sync>)>;

thread_local! {
    static RECENT_NAMES: RefCell<HashSet<Name>> = RefCell::default();
    /// A value's hash chooses two places. It takes that of the value with fewer holders.
    static RECENT_VALUES: RefCell<Vec<[Remembered; 2]>> = RefCell::new(vec![[None, None]; MAX_REMEMBERED]);
}

/// The same as `Name::new`, but an equal string that this thread made lately lends its allocation.
pub fn shared_name(text: &str) -> Name {
    if !SHARED_LENGTHS.contains(&text.len()) {
        return text.into();
    }
    RECENT_NAMES.with_borrow_mut(|recent| {
        recent.get(text).cloned().unwrap_or_else(|| {
            if recent.len() == MAX_REMEMBERED {
                recent.clear();
            }
            let name = Name::new(text);
            recent.insert(name.clone());
            name
        })
    })
}

/// Replaces a value by one that this thread saw lately, if that is equal and has the same hash. A type whose equal
/// values can be spelt differently, as `1Ki` and `1024` are, hashes its spelling, and so keeps it.
pub fn share<T: Hash + PartialEq + Send + Sync + 'static>(value: &mut Arc<T>) {
    RECENT_VALUES.with_borrow_mut(|recent| {
        let hash = FixedState::default().hash_one(&**value);
        let places = &mut recent[hash as usize % MAX_REMEMBERED];
        let alike = places.iter().flatten().filter(|(known_hash, _)| *known_hash == hash);
        let holders = |place: &&mut Remembered| place.as_ref().map(|(_, known)| known.strong_count());
        if let Some(known) = alike.filter_map(|(_, known)| known.upgrade()?.downcast().ok()).find(|it| it == value) {
            *value = known;
        } else if let Some(place) = places.iter_mut().min_by_key(holders) {
            *place = Some((hash, Arc::<T>::downgrade(value)));
        }
    });
}

/// A list for what the view keeps. It takes one word, and equal lists can be stored once.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct List<T>(Option<Arc<Vec<T>>>);

impl<T: Clone> List<T> {
    pub fn push(&mut self, item: T) {
        self.extend([item]);
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flat_map(Arc::make_mut)
    }

    pub fn truncate(&mut self, length: usize) {
        if self.len() > length {
            *self = self[..length].to_vec().into();
        }
    }

    /// Readies the list to be kept for long.
    pub fn share(&mut self)
    where
        T: Hash + PartialEq + Send + Sync + 'static,
    {
        let Some(items) = &mut self.0 else { return };
        if items.capacity() > items.len() {
            // Shrinking it in place would leave a small hole in the heap behind each list.
            *items = Arc::new(items.to_vec());
        }
        share(items);
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self((!items.is_empty()).then(|| Arc::new(items)))
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Clone> Extend<T> for List<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        match &mut self.0 {
            Some(earlier) => Arc::make_mut(earlier).extend(items),
            None => *self = items.into_iter().collect(),
        }
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Quantity;

    #[test]
    fn equal_amounts_keep_their_own_spelling() {
        let mut amounts = ["1Ki", "1024"].map(|text| Arc::new(text.parse::<Quantity>().unwrap()));
        amounts.iter_mut().for_each(share);
        assert_eq!(amounts.map(|amount| amount.to_string()), ["1Ki", "1024"]);
    }

    #[test]
    fn equal_lists_are_stored_once_and_a_change_to_one_leaves_the_other() {
        let [mut first, mut second] = [(); 2].map(|()| List::from(vec![1, 2]));
        first.share();
        second.share();
        assert_eq!(first.as_ptr(), second.as_ptr());
        second.push(3);
        assert_eq!((&*first, &*second), (&[1, 2][..], &[1, 2, 3][..]));
    }
}
