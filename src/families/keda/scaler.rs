//! What one trigger type reads and asks for. `scalers.txt` holds the facts, and describes their format.

use foldhash::HashMap;

use super::form::Form;
use crate::{model::finding::Doubt, values::text::listed};

pub const OTHER_KEDA: Doubt = Doubt::Version("KEDA");
pub const FROM_ENV: &str = "FromEnv";

#[derive(Clone, Default)]
pub struct Scaler {
    pub keys: Vec<Key>,
    /// Every spelling that has a meaning in the metadata.
    pub spellings: HashMap<String, (KeyId, Source)>,
    /// Keys that start so are the user's own.
    pub open_prefix: Option<&'static str>,
    pub ignores_metric_type: bool,
    pub required: Vec<KeyId>,
    pub targets: Vec<Guarded<Target>>,
    pub activations: Vec<Guarded<KeyId>>,
    pub conditions: Vec<Guarded<Condition>>,
    /// For each condition, the keys without which it cannot count. Most triggers lack them.
    pub prerequisites: Vec<KeySet>,
}

/// A place in [`Scaler::keys`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeyId(pub usize);

/// Some of a scaler's keys.
#[derive(Clone, Copy, Default)]
pub struct KeySet(u64);

#[derive(Clone, Default)]
pub struct Key {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub form: Form,
    /// In the order in which KEDA looks.
    pub sources: Vec<Source>,
    pub required: Option<Versions>,
    pub default: Option<&'static str>,
    pub words: Vec<&'static str>,
    pub is_removed: bool,
    pub is_secret: bool,
    /// Those that refuse a value of another form.
    pub strict_on: Versions,
    /// An older version also takes numbers that are no JSON.
    pub was_lenient: bool,
    /// An older version also reads it from the environment.
    pub had_variable: bool,
    /// A pod identity does not stand in for it.
    pub is_beyond_identity: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Metadata,
    Authentication,
    Environment,
}

/// The supported versions of KEDA on which a fact holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Versions {
    #[default]
    All,
    Newest,
}

/// A fact that counts where all of its tests hold.
#[derive(Clone)]
pub struct Guarded<T> {
    pub fact: T,
    pub tests: Vec<Test>,
    pub versions: Versions,
}

#[derive(Clone, Copy)]
pub enum Target {
    Key(KeyId),
    Fixed(&'static str),
}

#[derive(Clone)]
pub enum Condition {
    NeedsOneOf(Vec<KeyId>),
    Refuses(KeyId),
    Bound(KeyId, Bound, f64),
    Multiple { key: KeyId, of: KeyId },
}

#[derive(Clone, Copy)]
pub enum Bound {
    Above,
    AtLeast,
    AtMost,
}

#[derive(Clone)]
pub struct Test {
    pub key: KeyId,
    pub question: Question,
    pub is_negated: bool,
}

#[derive(Clone)]
pub enum Question {
    IsSet,
    IsOneOf(Vec<&'static str>),
    Contains(&'static str),
}

impl Scaler {
    pub fn key(&self, id: KeyId) -> &Key {
        &self.keys[id.0]
    }

    pub fn find(&self, name: &str) -> Option<KeyId> {
        self.keys.iter().position(|key| key.names().any(|known| known == name)).map(KeyId)
    }

    /// Such as `host`, or `one of host and address`.
    pub fn one_of(&self, ids: &[KeyId]) -> String {
        let names: Vec<&str> = ids.iter().map(|id| self.key(*id).name).collect();
        format!("{}{}", if names.len() > 1 { "one of " } else { "" }, listed(&names, "and"))
    }

    /// Such as ` when sasl is plaintext`, or nothing.
    pub fn when(&self, tests: &[Test]) -> String {
        let describe = |test: &Test| {
            let (name, not) = (self.key(test.key).name, if test.is_negated { " not" } else { "" });
            match &test.question {
                Question::IsSet => format!("{name} is{not} set"),
                Question::IsOneOf(words) => format!("{name} is{not} {}", listed(words, "or")),
                Question::Contains(part) if test.is_negated => format!("{name} has no \"{part}\""),
                Question::Contains(part) => format!("{name} has \"{part}\""),
            }
        };
        let clauses: Vec<String> = tests.iter().map(describe).collect();
        if clauses.is_empty() { String::new() } else { format!(" when {}", listed(&clauses, "and")) }
    }
}

impl KeySet {
    /// The most keys that one scaler may have.
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn with(self, id: KeyId) -> Self {
        Self(self.0 | 1 << id.0)
    }

    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl Key {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn comes_from(&self, source: Source) -> bool {
        self.sources.contains(&source)
    }

    /// Where a user may put it.
    pub fn places(&self) -> Vec<String> {
        let place = |source: &Source| match source {
            Source::Metadata => "metadata".into(),
            Source::Authentication => "a TriggerAuthentication".into(),
            Source::Environment => format!("{}{FROM_ENV}", self.name),
        };
        self.sources.iter().map(place).collect()
    }
}

impl Versions {
    pub fn doubt(self) -> Option<Doubt> {
        (self == Self::Newest).then_some(OTHER_KEDA)
    }
}

impl Bound {
    pub fn admits(self, value: f64, limit: f64) -> bool {
        match self {
            Self::Above => value > limit,
            Self::AtLeast => value >= limit,
            Self::AtMost => value <= limit,
        }
    }

    pub fn describe(self, limit: f64) -> String {
        match self {
            Self::Above => format!("above {limit}"),
            Self::AtLeast => format!("at least {limit}"),
            Self::AtMost => format!("at most {limit}"),
        }
    }
}
