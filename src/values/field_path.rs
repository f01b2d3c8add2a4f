//! Where in an object a finding points.

use std::{
    fmt::{self, Write},
    hash::{Hash, Hasher},
};

use super::{
    ByteSet, Name, shared_name,
    text::{one_line, shortened},
};

/// The longest annotation key: a 253-byte prefix, a slash and a 63-byte name.
const MAX_KEY_BYTES: usize = 317;
static IN_PLAIN_KEY: ByteSet = ByteSet::alphanumeric_and(b"-_");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Key(&'a str),
    /// A key of a map whose keys are data, such as labels.
    Entry(&'a str),
    Index(u32),
}

/// A path written as `spec.policy[0].update.mode` or `metadata.annotations[a.b/c]`.
#[derive(Clone, Debug)]
pub struct FieldPath {
    text: Name,
    /// The value in its document, or the nearest ancestor that exists.
    pub node: u32,
}

impl FieldPath {
    pub fn new<'a>(steps: impl IntoIterator<Item = Step<'a>>, node: u32) -> Self {
        let mut text = String::with_capacity(128);
        for step in steps {
            match step {
                Step::Key(key) if is_plain(key) => {
                    if !text.is_empty() {
                        text.push('.');
                    }
                    text.push_str(key);
                }
                Step::Key(key) | Step::Entry(key) => text.extend(["[", &one_line(&shortened(key, MAX_KEY_BYTES)), "]"]),
                Step::Index(index) => _ = write!(text, "[{index}]"),
            }
        }
        Self { text: shared_name(&text), node }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The path with its list indexes left out, which stays the same when a list is reordered.
    pub fn without_indexes(&self) -> String {
        self.text.split_inclusive(['[', ']']).map(|part| if is_index(part) { "]" } else { part }).collect()
    }
}

fn is_plain(key: &str) -> bool {
    (1..=MAX_KEY_BYTES).contains(&key.len()) && key.bytes().all(|byte| IN_PLAIN_KEY.contains(byte))
}

fn is_index(part: &str) -> bool {
    part.strip_suffix(']').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl PartialEq for FieldPath {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Hash for FieldPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
