//! `check --fix` and `--diff`: makes the edits that have one right answer, and no other change.

mod anchors;
mod certainty;
mod diff;
mod edit;
mod encoding;

use std::{fs, path::PathBuf, sync::Arc};

use anchors::Anchors;
use anyhow::{Context, ensure};
pub use diff::write_diff;
use edit::Edit;
use foldhash::HashSet;

use super::{
    input::{File, Reading, Written},
    replace_file::replace_file,
    sources::Set,
};
use crate::{
    document,
    model::{finding::Finding, object::Object, view::Origin},
};

/// A key that is put right may uncover a fault below it. No object nests its faults this deep.
const MAX_ROUNDS: usize = 32;

/// One file, before and after its edits.
pub struct Repair {
    pub file: Arc<str>,
    /// Without links, so that two names of one file are one.
    path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
    pub cures: Vec<Cure>,
}

/// A finding that an edit cured.
pub struct Cure {
    finding: Finding,
    /// Counts from 0. No edit adds or removes a line.
    line: usize,
    may_hold_secrets: bool,
}

/// A file's text before or after a round of edits.
struct Version {
    text: String,
    objects: Vec<Written>,
}

/// The repairs of a set's files. Nothing is written yet.
pub fn plan(set: &Set) -> Vec<Repair> {
    let mut seen = HashSet::default();
    set.members
        .iter()
        .filter(|member| member.report.rulings().iter().any(|ruling| ruling.finding.fix.is_some()))
        .filter(|member| !member.is_read(Reading::Rendered))
        .filter_map(|member| member.file.as_ref())
        .filter(|file| seen.insert(&file.name))
        .filter_map(|file| Repair::of(file, set))
        .collect()
}

/// Several sets may hold one file, and a link gives it a second name.
pub fn keep_one_for_each_file(repairs: &mut Vec<Repair>) {
    let mut seen = HashSet::default();
    repairs.retain(|repair| seen.insert(repair.path.clone()));
}

impl Repair {
    fn of(file: &File, set: &Set) -> Option<Self> {
        let path = fs::canonicalize(&*file.name).ok().filter(|path| path.is_file())?;
        let before = fs::read(&path).ok()?;
        // Standard input has a name too, but is not what a file of that name holds.
        if document::decode(&before).ok()? != file.text {
            return None;
        }
        let mut repair = Self { file: Arc::clone(&file.name), path, after: before.clone(), before, cures: Vec::new() };
        let mut version = Version::of(file, file.text.clone());
        for _ in 0..MAX_ROUNDS {
            let Some(next) = repair.edit(file, &version, set) else { break };
            version = next;
        }
        (!repair.cures.is_empty()).then_some(repair)
    }

    /// Makes one round of edits, if there are any and the result reads as it should.
    fn edit(&mut self, file: &File, version: &Version, set: &Set) -> Option<Version> {
        let anchors = Anchors::of(&version.text);
        let mut plans: Vec<_> = version
            .objects
            .iter()
            .map(|written| {
                let (kind, root) = (written.kind, written.root());
                // The object as it is written, without what a guardrail gives it.
                let report =
                    set.engine.inspect(kind, &Object::new(root, None), kind.settings_in(set.view), Origin::File).report;
                let findings = report.into_rulings().into_iter().map(|ruling| ruling.finding);
                (root, edit::edits_of(root, findings, &version.text, &anchors))
            })
            .collect();
        loop {
            let mut edits: Vec<&Edit> = plans.iter().flat_map(|(_, edits)| edits).collect();
            edits.sort_by_key(|edit| edit.range.start);
            edits.first()?;
            let changes = edits.iter().map(|edit| (edit.range.clone(), edit.text.as_str()));
            let bytes = encoding::splice(&self.after, &version.text, changes)?;
            let edited = Version::of(file, document::decode(&bytes).ok()?);
            if edited.objects.len() != plans.len() {
                return None;
            }
            let mut is_sound = true;
            for ((root, edits), result) in plans.iter_mut().zip(&edited.objects) {
                if edit::intended(*root, edits) != Some(result.root().to_json()) {
                    // An object that changed without an edit of its own leaves nothing to withdraw.
                    edits.first()?;
                    edits.clear();
                    is_sound = false;
                }
            }
            if is_sound {
                self.record(version, plans.into_iter().map(|(_, edits)| edits));
                self.after = bytes;
                return Some(edited);
            }
        }
    }

    fn record<'a>(&mut self, version: &Version, edits_by_object: impl Iterator<Item = Vec<Edit<'a>>>) {
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', version.text.as_bytes()).collect();
        // The items of a list may share a line.
        let by_document = version.objects.chunk_by(|a, b| Arc::ptr_eq(&a.document, &b.document));
        let secrecy = by_document.flat_map(|objects| {
            let document = &objects[0].document;
            let has_secret = document.root().get("items").items().any(|item| item.kind() == Some("Secret"));
            std::iter::repeat_n(has_secret || objects.iter().any(|it| it.kind.may_hold_secrets), objects.len())
        });
        for (edits, may_hold_secrets) in edits_by_object.zip(secrecy) {
            self.cures.extend(edits.into_iter().map(|edit| Cure {
                line: line_ends.partition_point(|end| *end < edit.range.start),
                finding: edit.finding,
                may_hold_secrets,
            }));
        }
        self.cures.sort_by_key(|cure| cure.line);
    }

    pub fn write(&self) -> anyhow::Result<()> {
        let write = || {
            ensure!(fs::read(&self.path)? == self.before, "it changed while it was checked");
            Ok(replace_file(&self.path, &self.after)?)
        };
        write().with_context(|| format!("cannot fix {}", self.file))
    }
}

impl Version {
    fn of(file: &File, text: String) -> Self {
        Self { objects: file.objects_in(&text), text }
    }
}
