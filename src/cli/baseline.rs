//! The findings that a repository has accepted for now. This is a stored format.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{
    input::{Problem, Reading},
    replace_file::replace_file,
    report::{Identity, Located, Subject, portable_path},
    sources::Set,
};
use crate::model::rule::Severity;

const VERSION: u32 = 1;

/// How many findings of each identity and severity are accepted. Each render may have that many, so that an overlay
/// gets the same result alone as beside the others.
#[derive(Default)]
pub struct Baseline(BTreeMap<(Identity, Severity), Allowance>);

#[derive(Default)]
struct Allowance {
    count: usize,
    /// By the name of the render, which is empty for files that are read as they are.
    used: HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    severity: Severity,
    count: usize,
}

impl Baseline {
    /// This and `take` need the findings of each render apart, since their objects may differ in name.
    pub fn of(findings: &[Located]) -> Self {
        let mut baseline = Self::default();
        for located in findings {
            let allowance = baseline.0.entry((Identity::of(located), located.ruling.severity())).or_default();
            *allowance.used_by(located) += 1;
        }
        for allowance in baseline.0.values_mut() {
            *allowance = Allowance::of(allowance.most_used());
        }
        baseline
    }

    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let bytes = fs::read(path)?;
            let Header { version } = serde_json::from_slice(&bytes)?;
            ensure!(version == VERSION, "it has version {version}, and this scalegate reads version {VERSION}");
            let Stored { findings } = serde_json::from_slice(&bytes)?;
            Ok(Self(findings.into_iter().map(|it| ((it.identity, it.severity), Allowance::of(it.count))).collect()))
        };
        read().with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    /// One sorted line for each entry, so that a diff shows just what came and went.
    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        // After `--write-baseline *.yaml`, the path is a manifest. A baseline with a merge conflict is no JSON.
        let old = path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default();
        ensure!(
            old.trim_ascii().is_empty() || memchr::memmem::find(&old, br#""findings""#).is_some(),
            "{} exists and is not a baseline; name another file, or remove it first",
            path.display()
        );
        let entries = self.0.iter().map(|((identity, severity), allowance)| Entry {
            identity: identity.clone(),
            severity: *severity,
            count: allowance.count,
        });
        let lines = entries.map(|entry| Ok(format!("\n    {}", serde_json::to_string(&entry)?)));
        let lines = lines.collect::<serde_json::Result<Vec<_>>>()?.join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{lines}\n  ]\n}}\n");
        replace_file(path, text.as_bytes()).with_context(|| format!("cannot write the baseline {}", path.display()))
    }

    /// Uses up one accepted finding, if there is one. An accepted error covers a warning, but not the reverse.
    pub fn take(&mut self, located: &Located) -> bool {
        let identity = Identity::of(located);
        [located.ruling.severity(), Severity::Error].into_iter().any(|severity| {
            let Some(allowance) = self.0.get_mut(&(identity.clone(), severity)) else { return false };
            let (count, used) = (allowance.count, allowance.used_by(located));
            (*used < count).then(|| *used += 1).is_some()
        })
    }

    /// The entries that were not used up, although the run looked where they point.
    pub fn stale<'a>(&'a self, examined: &'a Examined) -> impl Iterator<Item = &'a Identity> {
        let unused = self.0.iter().filter(|(_, it)| it.most_used() < it.count).map(|((identity, _), _)| identity);
        unused.filter(|identity| examined.covers(identity))
    }
}

impl Allowance {
    fn of(count: usize) -> Self {
        Self { count, used: HashMap::default() }
    }

    fn most_used(&self) -> usize {
        self.used.values().copied().max().unwrap_or(0)
    }

    fn used_by(&mut self, located: &Located) -> &mut usize {
        self.used.entry(located.shown_by.concat()).or_default()
    }
}

/// What a run looked at. Of anything else it cannot say that a finding is gone.
#[derive(Default)]
pub struct Examined {
    /// Each with its file, or `None` in the cluster.
    objects: HashSet<(Option<String>, Subject)>,
    /// Their findings point at their sources, which only a finding names.
    rendered: HashSet<Subject>,
    /// Those that were read whole.
    files: HashSet<String>,
    /// The paths on the command line.
    roots: Vec<PathBuf>,
}

impl Examined {
    pub fn of(set: &Set) -> Self {
        let mut examined = Self::default();
        for member in set.members {
            let subject = Subject::of(&member.entry);
            let Some(file) = &member.file else {
                examined.objects.insert((None, subject));
                continue;
            };
            match file.reading {
                Reading::Loose | Reading::Joined => {
                    let name = portable_path(&file.name);
                    // Standard input holds other objects each time.
                    if Path::new(&name).is_file() {
                        examined.files.insert(name.clone());
                    }
                    examined.objects.insert((Some(name), subject));
                }
                Reading::Rendered => _ = examined.rendered.insert(subject),
                // What an overlay makes of it was not seen.
                Reading::Raw => {}
            }
        }
        examined
    }

    pub fn under(roots: &[PathBuf]) -> Self {
        Self {
            roots: roots.iter().map(|root| portable_path(&root.to_string_lossy()).into()).collect(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, other: Self) {
        self.objects.extend(other.objects);
        self.rendered.extend(other.rendered);
        self.files.extend(other.files);
    }

    /// Takes back the files that were read only in part.
    pub fn leave_out(&mut self, problems: &[Problem]) {
        problems.iter().for_each(|problem| _ = self.files.remove(&portable_path(&problem.file)));
    }

    fn covers(&self, identity: &Identity) -> bool {
        let covers_file = |file: &String| {
            let path = Path::new(file);
            let is_deleted = || path.extension().is_some() && !path.exists();
            let is_below_root = self.roots.iter().any(|root| path.starts_with(root));
            self.files.contains(file) || (is_below_root && (self.rendered.contains(&identity.subject) || is_deleted()))
        };
        self.objects.contains(&(identity.file.clone(), identity.subject.clone()))
            || identity.file.as_ref().is_some_and(covers_file)
    }
}
