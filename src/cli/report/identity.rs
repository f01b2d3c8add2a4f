//! What tells a finding from the others, from one run to the next. Baselines store it, so it must not change.

use std::{
    env, fmt,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use foldhash::HashMap;
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use super::{Located, cut_name};
use crate::model::{kind::label, view::Entry};

/// It has no line and no list index, which move, and no value or message, which may be secret.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity {
    /// `None` for an object from the cluster.
    pub file: Option<String>,
    #[serde(flatten)]
    pub subject: Subject,
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    field: String,
    /// The other object, in a finding about a pair.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    with: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Subject {
    namespace: String,
    object: String,
}

impl Subject {
    pub fn of(entry: &Entry) -> Self {
        Self::new(&entry.namespace, entry.kind.kind, &entry.name)
    }

    fn new(namespace: &str, kind: &str, name: &str) -> Self {
        Self { namespace: cut_name(namespace).into(), object: label(kind, name) }
    }
}

impl Identity {
    pub fn of(located: &Located) -> Self {
        let finding = &located.ruling.finding;
        let own = Subject::new(&located.namespace, located.kind, &located.name);
        let (subject, field, with) = match finding.rival.as_deref().map(Subject::of) {
            // A conflict is reported at whichever document comes later, and documents move.
            Some(rival) if rival < own => (rival, String::new(), own.object),
            Some(rival) => (own, String::new(), rival.object),
            None => (own, without_odd_keys(&finding.field.without_indexes()), String::new()),
        };
        let file = located.location.as_ref().map(|location| portable_path(location.file_name().as_ref()));
        Self { file, subject, rule: finding.rule.id.into(), field, with }
    }
}

/// A missing space makes `password:hunter2` a key.
fn without_odd_keys(path: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "./-_[]".contains(character);
    match path.find(|character| !is_plain(character)) {
        Some(odd) => format!("{}[?]", &path[..path[..odd].rfind('[').unwrap_or(odd)]),
        None => path.into(),
    }
}

/// One spelling for `./a`, `a` and its absolute path, which holds in another checkout too.
pub fn portable_path(name: &str) -> String {
    static WORKING_FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_dir().ok());
    let path = Path::new(name);
    let path = WORKING_FOLDER.as_ref().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>().to_string_lossy().into()
}

/// Gives each finding of a report a name of its own, by which a code host follows it across commits.
#[derive(Default)]
pub struct Fingerprints(HashMap<String, usize>);

impl Fingerprints {
    pub fn next(&mut self, identity: impl fmt::Display) -> String {
        let identity = identity.to_string();
        let count = self.0.entry(identity.clone()).or_default();
        *count += 1;
        hex::encode(Md5::digest(format!("{identity}\n{count}")))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, subject: Subject { namespace, object }, rule, field, with } = self;
        write!(f, "{rule} of {object}")?;
        for (word, part) in [("with", with), ("at", field), ("in namespace", namespace)] {
            if !part.is_empty() {
                write!(f, " {word} {part}")?;
            }
        }
        file.iter().try_for_each(|file| write!(f, " ({file})"))
    }
}
