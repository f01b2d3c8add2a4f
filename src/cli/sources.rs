//! Gives `check` and `explain` each set of objects with its view: from files, the cluster, or files over the cluster.

mod elsewhere;
mod files;
mod live;
mod member;
mod outcome;
mod set;

use std::path::PathBuf;

use anyhow::ensure;
use live::LiveSelection;
pub use live::{StoredView, Unnamed};
use member::Inspector;
pub use member::{Decoded, Member, Purpose};
pub use outcome::Outcome;
pub use set::Set;

use super::{
    cluster_arguments::ClusterArguments,
    engine_arguments::EngineArguments,
    input::{self, Exclusions, Grouping, Tree},
    output::tell,
    render::{RenderArguments, Wanted},
};
use crate::{cluster::Access, engine::Engine};

#[derive(clap::Args)]
pub struct SourceArguments {
    /// Files, folders to walk, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read the live cluster too, as if the files were applied; without a path, read only the cluster
    #[arg(long)]
    cluster: bool,
    /// Treat all folders as deployed together, not each on its own
    #[arg(long)]
    together: bool,
    /// The namespace for objects that have none; without a path, the only namespace to read
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// Leave out the files and folders that match, as in .gitignore; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    render: RenderArguments,
    #[command(flatten)]
    access: ClusterArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

impl SourceArguments {
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn reads_cluster(&self) -> bool {
        self.cluster
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        let engine = self.engine.engine()?;
        engine.config.warnings().for_each(|warning| tell("warning", &warning));
        Ok(engine)
    }

    pub fn stored_view(&self, engine: &Engine, unnamed: Unnamed) -> anyhow::Result<StoredView> {
        live::stored_view(engine, &self.access.access(), self.namespace.as_deref(), unnamed)
    }

    pub fn for_each_set<T: Send>(
        &self,
        purpose: Purpose,
        work: impl Fn(&Set) -> T + Sync,
    ) -> anyhow::Result<Outcome<T>> {
        ensure!(self.cluster || !self.paths.is_empty(), "name a file, a folder, - for standard input, or --cluster");
        let access = self.access.access();
        ensure!(self.cluster || access == Access::default(), "--context and --kubeconfig need --cluster");
        let (engine, namespace) = (self.engine()?, self.namespace.as_deref());
        let wanted = if self.cluster && purpose == Purpose::Check { Wanted::All } else { Wanted::WithAutoscalers };
        let plan = self.render.plan(Tree::find(&self.paths, &Exclusions::new(&self.exclude)?), wanted, namespace)?;
        let sets = input::group(plan.inputs, if self.together { Grouping::OneSet } else { Grouping::ByFolder });
        let inspector = Inspector { engine: &engine, namespace, purpose };
        let outcome = if self.cluster {
            let selection = if self.paths.is_empty() { LiveSelection::Stored } else { LiveSelection::Files(&sets) };
            live::run(inspector, &access, selection, work)?
        } else {
            files::run(inspector, &sets, work)
        };
        Ok(outcome.with_gaps(plan.gaps))
    }
}
