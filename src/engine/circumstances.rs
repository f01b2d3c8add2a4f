//! What surrounds a finding, beside the finding itself and the config file.

use std::sync::Arc;

use crate::{
    families::Validation,
    model::{
        finding::Finding,
        kind::Reference,
        metadata::DeployTool,
        rule::Reach,
        view::{Entry, Origin},
    },
};

/// When an object is judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Occasion {
    /// It lies in a file or in a cluster.
    #[default]
    AtRest,
    Create,
    Update,
}

/// The default is an ordinary object at rest, which nothing excuses.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    pub occasion: Occasion,
    /// The config file exempts its namespace.
    pub is_exempt: bool,
    pub is_being_deleted: bool,
    /// It, or its rival, lists the rule in `scalegate/ignore`.
    pub is_ignored: bool,
    pub validation: Validation,
    pub controller: Option<Arc<Reference>>,
    pub has_restore_label: bool,
    /// The stored object has this fault too.
    pub is_old_fault: bool,
    pub rival: RivalState,
    /// The tool that deploys it and its rival as one unit.
    pub shared_release: Option<DeployTool>,
    /// The route or the server refuses nothing.
    pub is_warn_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RivalState {
    /// It is there, or the finding has none.
    #[default]
    Present,
    /// It may be on its way out or never arrive, for this reason.
    Passing(&'static str),
    /// A live read shows that it is deleted.
    Gone,
}

impl RivalState {
    pub const BEING_DELETED: Self = Self::Passing("the other object is being deleted");
    pub const IN_ANOTHER_FILE: Self = Self::Passing("if both files are deployed");
}

impl Circumstances {
    /// What the objects' metadata tell of a finding about `subject`.
    pub(super) fn of(finding: &Finding, subject: &Entry) -> Self {
        let (metadata, rival) = (&subject.metadata, finding.rival.as_deref());
        if finding.rule.reach == Reach::Policy {
            return Self { is_being_deleted: metadata.is_being_deleted, ..Self::default() };
        }
        Self {
            is_being_deleted: metadata.is_being_deleted,
            is_ignored: metadata.ignores(finding.rule)
                || rival.is_some_and(|rival| rival.metadata.ignores(finding.rule)),
            controller: metadata.controller.clone(),
            has_restore_label: metadata.has_restore_label,
            rival: match rival {
                Some(rival) if rival.metadata.is_being_deleted => RivalState::BEING_DELETED,
                Some(rival) if subject.origin == Origin::File && rival.origin == Origin::Cluster => {
                    RivalState::Passing("the other object is in the cluster, not in these files")
                }
                _ => RivalState::Present,
            },
            shared_release: rival.and_then(|rival| metadata.shared_release(&rival.metadata)),
            ..Self::default()
        }
    }
}
