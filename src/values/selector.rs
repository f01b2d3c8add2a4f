//! Labels and label selectors.

use std::sync::Arc;

use super::{List, Name, share, shared_name};

/// Pairs sorted by key. A clone shares them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(Arc<[Arc<Label>]>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Label {
    key: Name,
    value: Name,
}

impl Labels {
    pub fn get(&self, key: &str) -> Option<&str> {
        let at = self.0.binary_search_by(|label| label.key.as_str().cmp(key)).ok()?;
        Some(&self.0[at].value)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|label| (label.key.as_str(), label.value.as_str()))
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Labels {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        let label = |(key, value)| Arc::new(Label { key: shared_name(key), value: shared_name(value) });
        let mut labels: Vec<_> = pairs.into_iter().map(label).collect();
        labels.iter_mut().for_each(share);
        labels.sort_unstable();
        Self(labels.into())
    }
}

/// Matches labels that meet all its requirements, so an empty one matches everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    /// Its `matchLabels`. As a rule they are a workload's own, and are then stored once.
    pub labels: Labels,
    pub expressions: List<Requirement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: Name,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    In(Box<[Name]>),
    NotIn(Box<[Name]>),
    Exists,
    DoesNotExist,
}

impl From<Labels> for Selector {
    fn from(labels: Labels) -> Self {
        Self { labels, expressions: List::default() }
    }
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.expressions.is_empty()
    }

    /// All that it asks for, in one form.
    pub fn requirements(&self) -> impl Iterator<Item = Requirement> {
        let equals =
            |label: &Arc<Label>| Requirement { key: label.key.clone(), test: Test::In([label.value.clone()].into()) };
        self.labels.0.iter().map(equals).chain(self.expressions.iter().cloned())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        // A label that is stored once is found by its address.
        let has = |label: &Arc<Label>| {
            labels.0.iter().take(8).any(|other| Arc::ptr_eq(label, other))
                || labels.get(&label.key) == Some(&label.value)
        };
        self.labels.0.iter().all(has)
            && self.expressions.iter().all(|Requirement { key, test }| {
                let value = labels.get(key);
                let is_among = |values: &[Name]| value.is_some_and(|value| values.iter().any(|listed| listed == value));
                match test {
                    Test::In(values) => is_among(values),
                    Test::NotIn(values) => !is_among(values),
                    Test::Exists => value.is_some(),
                    Test::DoesNotExist => value.is_none(),
                }
            })
    }

    /// A measure of the work that one match takes.
    pub fn size(&self) -> usize {
        let values = |requirement: &Requirement| match &requirement.test {
            Test::In(values) | Test::NotIn(values) => values.len().max(1),
            Test::Exists | Test::DoesNotExist => 1,
        };
        (self.labels.len() + self.expressions.iter().map(values).sum::<usize>()).max(1)
    }

    /// The requirements that an index of label pairs can answer: a key, and the values that it may have.
    pub fn choices(&self) -> impl Iterator<Item = (&str, &[Name])> {
        let pairs = self.labels.0.iter().map(|label| (label.key.as_str(), std::slice::from_ref(&label.value)));
        pairs.chain(self.expressions.iter().filter_map(|requirement| match &requirement.test {
            Test::In(values) => Some((requirement.key.as_str(), &**values)),
            _ => None,
        }))
    }
}
