//! What `scalegate explain` says about one object.

use serde_json::{Map, Value};

use crate::{model::view::Neighbourhood, values::Factor};

/// What the user asks, and what is known around the object.
pub struct Question<'a> {
    pub neighbourhood: &'a Neighbourhood<'a>,
    /// `explain --factor`.
    pub factor: Option<&'a Factor>,
}

#[derive(Debug, Default)]
pub struct Explanation {
    /// Whole sentences.
    pub lines: Vec<String>,
    pub what_if: Option<Table>,
    /// The family's keys in the JSON output.
    pub details: Map<String, Value>,
}

/// The first row is the heading.
pub type Table = Vec<Vec<String>>;

impl Explanation {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn detail(&mut self, key: &str, value: impl Into<Value>) {
        self.details.insert(key.into(), value.into());
    }
}

/// Shows a value, or a question mark for one that is faulty or still a placeholder.
pub fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "?".into(), |value| value.to_string())
}
