//! What a family gives the engine.

use std::sync::Arc;

use super::{
    defaults::Defaults,
    dials::Control,
    explanation::{Explanation, Question},
    patch::Patch,
    reader::Reader,
    status::Status,
};
use crate::{
    model::{
        finding::Findings,
        kind::{ApiKind, Reference},
        object::Object,
        rule::Rule,
        view::{Content, Origin, View},
    },
    values::{Labels, names::split_api_version, text::MAX_SLIP_LETTERS},
};

pub struct Family {
    pub title: &'static str,
    pub kinds: &'static [Kind],
    pub rules: &'static [&'static Rule],
}

pub struct Kind {
    pub api: &'static ApiKind,
    pub read: Read,
    pub intake: Intake,
    pub validation: Validation,
    /// The kind whose one object configures this kind.
    pub settings: Option<&'static ApiKind>,
    /// It only serves autoscalers, so it is not counted as one, and has no account in `explain`.
    pub is_auxiliary: bool,
    /// People write passwords into it, so a report must not show its lines freely.
    pub may_hold_secrets: bool,
    /// No other project has a kind of this name, so the name alone tells what a manifest means.
    pub has_unique_name: bool,
    /// Served versions beside the watched one.
    pub other_versions: &'static [&'static str],
    /// Each `apiVersion` that the kind once had.
    pub removed_versions: &'static [&'static str],
    /// Those of the removed versions that had other fields. Their objects still compete, and are not judged.
    pub reshaped_versions: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Read {
    /// Into a typed model.
    Autoscaler(ReadAutoscaler),
    /// Straight into what the view keeps, for a kind of any other role.
    Content(fn(&Object, &mut Reader) -> Content),
}

type ReadAutoscaler = for<'a> fn(&Object<'a>, Inputs<'a>, &mut Reader) -> Box<dyn Autoscaler + 'a>;

/// How objects of a kind reach us. Each way includes those above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intake {
    /// In files only. A cluster has too many of them, or they change too often, for what they add.
    Files,
    Watched,
    /// The API server also sends us their writes.
    Reviewed,
}

/// Who else keeps a bad object of the kind from doing harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Validation {
    /// Its own project validates it, or at least survives it.
    #[default]
    AlsoItsOwners,
    /// Nobody does, and one bad object stops the controller for all. So its errors hold whoever writes it.
    OursAlone,
}

/// What a read may consult beside the object.
pub struct Inputs<'a> {
    pub kind: &'static ApiKind,
    pub defaults: &'a Defaults,
    /// The trigger types that the user's build of KEDA adds.
    pub extra_trigger_types: &'a [String],
    /// The data of the kind's settings object, if we see it.
    pub settings: Option<Labels>,
    pub extent: Extent,
}

/// How much of the model will be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Only its defaults. A read may leave as unknown what no default depends on, which makes `/mutate` quicker.
    Defaults,
}

/// An autoscaler's typed model. The read has reported each field that is faulty on its own.
pub trait Autoscaler: Send + Sync {
    /// Runs the rules that compare its fields.
    fn check(&self, findings: &mut Findings);

    /// What the view keeps of it: as a rule, its claims.
    fn content(&self) -> Content;

    fn explain(&self, question: &Question) -> Explanation;

    /// What it is doing now, as sentences, with the most pressing first.
    fn describe_status(&self, _status: &Status) -> Vec<String> {
        Vec::new()
    }

    /// Its bounds and windows, for the guardrails. An object from a file has not met the API server's defaults yet.
    fn controls(&self, _origin: Origin) -> Vec<Control<'_>> {
        Vec::new()
    }

    fn add_defaults(&self, _patch: &mut Patch) {}

    /// Whether it measures a pod that it holds itself, so that the rules about workloads have work without a view.
    fn measures_own_pod(&self) -> bool {
        false
    }
}

impl Kind {
    pub(super) const fn autoscaler(api: &'static ApiKind, read: ReadAutoscaler) -> Self {
        Self { has_unique_name: true, ..Self::new(api, Read::Autoscaler(read)) }
    }

    pub(super) const fn content(api: &'static ApiKind, read: fn(&Object, &mut Reader) -> Content) -> Self {
        Self::new(api, Read::Content(read))
    }

    const fn new(api: &'static ApiKind, read: Read) -> Self {
        Self {
            api,
            read,
            intake: Intake::Reviewed,
            validation: Validation::AlsoItsOwners,
            settings: None,
            is_auxiliary: false,
            may_hold_secrets: false,
            has_unique_name: false,
            other_versions: &[],
            removed_versions: &[],
            reshaped_versions: &[],
        }
    }

    /// The data that configures this kind, if there is any and the view holds it.
    pub fn settings_in(&self, view: &View) -> Option<Labels> {
        view.settings(self.settings?)
    }

    /// Whether a name that is not this kind's may be a slip for it, as `HorizontalPodAutoScaler` is.
    pub fn may_be_misspelt_as(&self, written: &str) -> bool {
        let [own, written] = [self.api.kind, written].map(str::as_bytes);
        let in_lower_case = <[u8]>::to_ascii_lowercase;
        self.has_unique_name
            // Every document of a tree is asked, and the distance is costly.
            && own.len().abs_diff(written.len()) <= MAX_SLIP_LETTERS
            && own.first().map(u8::to_ascii_lowercase) == written.first().map(u8::to_ascii_lowercase)
            && strsim::generic_levenshtein(&in_lower_case(own), &in_lower_case(written)) <= MAX_SLIP_LETTERS
    }

    /// Its group, and those in which it once was served.
    pub fn groups(&self) -> impl Iterator<Item = &'static str> {
        let earlier = self.removed_versions.iter().map(|removed| split_api_version(removed).0);
        std::iter::once(self.api.group).chain(earlier)
    }

    pub fn serves(&self, api_version: &str) -> bool {
        let (group, version) = split_api_version(api_version);
        group == self.api.group && (version == self.api.version || self.other_versions.contains(&version))
    }
}

/// The object's owner, if it is of a kind whose controller makes such objects.
pub(super) fn maker_among(object: &Object, makers: &[&ApiKind]) -> Option<Arc<Reference>> {
    let mut owners = object.owner_references().map(|reference| reference.owner);
    owners.find(|owner| makers.iter().any(|kind| kind.is(&owner.kind))).map(Arc::new)
}
