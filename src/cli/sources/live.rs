//! Sets that are judged in a live cluster.

use std::io::{self, IsTerminal, Write};

use super::{
    outcome::Outcome,
    set::{self, Decoded, Purpose, Set},
};
use crate::{
    cli::{
        input::{File, Problem},
        output::tell,
    },
    cluster::{Access, Cluster, Snapshot},
    engine::Engine,
    families::Kind,
    model::{kind::Scope, object::Object},
    values::text::counted,
};

/// What is to be judged.
#[derive(Clone, Copy)]
pub enum LiveSelection<'a> {
    /// What the cluster holds.
    Stored,
    /// Each of these sets, laid over the cluster.
    Files(&'a [Vec<File>]),
}

pub fn run<T>(
    engine: &Engine,
    selection: LiveSelection,
    namespace: Option<&str>,
    purpose: Purpose,
    work: impl Fn(&Set) -> T,
) -> anyhow::Result<Outcome<T>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let client = runtime.block_on(async { Cluster::find(&Access::default()).await?.client() })?;
    let default_namespace = namespace.unwrap_or(client.default_namespace());
    let scope = match selection {
        LiveSelection::Stored => namespace,
        LiveSelection::Files(sets) => only_namespace(sets, default_namespace),
    };
    let mut progress = Progress::default();
    let snapshot = runtime.block_on(Snapshot::take(&client, engine, scope, |kind, count| progress.show(kind, count)));
    drop(progress);
    let Snapshot { mut view, objects, forbidden } = snapshot?;

    let mut outcome = Outcome::default();
    for (kind, cause) in forbidden {
        match kind.api.scope {
            Scope::OneObject { name, .. } => {
                tell("note", &format!("{name} is not readable, so its defaults are assumed"))
            }
            Scope::Namespaced => outcome.problems.push(Problem { file: "<cluster>".into(), position: None, cause }),
        }
    }
    match selection {
        LiveSelection::Stored => {
            let stored = objects.iter().map(|(kind, document)| Decoded {
                kind,
                object: Object::new(document.root(), None),
                document,
                file: None,
            });
            outcome.add(set::lay_over(&mut view, engine, stored, purpose, &work), &[]);
        }
        LiveSelection::Files(sets) => {
            for files in sets {
                let objects = set::objects_of(files, Some(default_namespace));
                outcome.add(set::lay_over(&mut view, engine, objects, purpose, &work), files);
            }
        }
    }
    Ok(outcome)
}

/// Files that stay in one namespace need no right to read the others.
fn only_namespace<'a>(sets: &'a [Vec<File>], default: &'a str) -> Option<&'a str> {
    let objects = sets.iter().flat_map(|files| set::objects_of(files, Some(default)));
    let mut used =
        objects.filter(|it| it.kind.api.scope == Scope::Namespaced).map(|it| it.object.namespace_or_default());
    let first = used.next().unwrap_or(default);
    used.all(|other| other == first).then_some(first)
}

/// One line on a terminal, which is cleared when this is dropped.
#[derive(Default)]
struct Progress {
    /// The kind and the hundreds of objects that the line shows.
    shown: Option<(&'static str, usize)>,
}

impl Progress {
    fn show(&mut self, kind: &Kind, count: usize) {
        let step = Some((kind.api.plural, count / 100));
        if std::mem::replace(&mut self.shown, step) != step {
            Self::write(&format!("Reading {} ({} so far)", kind.api.plural, counted(count, "object")));
        }
    }

    fn write(line: &str) {
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "\r\x1b[K{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        Self::write("");
    }
}
