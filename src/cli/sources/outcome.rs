//! The results of all sets, and what could not be read.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use super::member::Member;
use crate::{
    cli::{
        input::{Problem, Remarks, Skip},
        output::tell,
        render::{Gap, Unexamined},
    },
    values::text::counted,
};

/// A note names so many of the files that were skipped.
const MAX_EXAMPLES: usize = 3;

pub struct Outcome<T> {
    /// One for each set.
    pub results: Vec<T>,
    pub files: usize,
    pub problems: Vec<Problem>,
    /// What could not be seen of a live cluster, as sentences.
    pub cluster_gaps: Vec<String>,
    tree_gaps: Vec<Gap>,
    skipped: BTreeMap<Skip, Vec<Arc<str>>>,
}

impl<T> Default for Outcome<T> {
    fn default() -> Self {
        Self {
            results: Vec::new(),
            files: 0,
            problems: Vec::new(),
            cluster_gaps: Vec::new(),
            tree_gaps: Vec::new(),
            skipped: BTreeMap::new(),
        }
    }
}

impl<T> Outcome<T> {
    /// `members` are those that the file gave.
    pub(super) fn add_file(&mut self, Remarks { name, problems, skip }: Remarks, members: &[Member]) {
        self.problems.extend(problems);
        if skip == Some(Skip::Template) {
            self.tree_gaps.extend(Gap::of_skipped_template(Path::new(&*name), members.iter().map(|it| it.kind)));
        }
        match skip {
            Some(skip) => self.skipped.entry(skip).or_default().push(name),
            None => self.files += 1,
        }
    }

    pub(super) fn with_result(self, result: T) -> Self {
        Self { results: vec![result], ..self }
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        self.results.extend(other.results);
        self.files += other.files;
        self.problems.extend(other.problems);
        self.cluster_gaps.extend(other.cluster_gaps);
        self.tree_gaps.extend(other.tree_gaps);
        other.skipped.into_iter().for_each(|(skip, names)| self.skipped.entry(skip).or_default().extend(names));
        self
    }

    pub(super) fn with_gaps(mut self, gaps: Vec<Gap>) -> Self {
        self.tree_gaps.extend(gaps);
        self
    }

    pub fn unexamined(&self) -> Unexamined {
        Unexamined::of(&self.tree_gaps)
    }

    /// Says on standard error what was not read.
    pub fn tell_gaps(&self) {
        for (sentence, paths) in Gap::group(&self.tree_gaps) {
            let names: Vec<_> = paths.into_iter().map(Path::to_string_lossy).collect();
            tell("note", &format!("{}: {sentence}", names.join(", ")));
        }
        for (skip, names) in &self.skipped {
            let (noun, advice) = skip.describe();
            let more = (names.len() > MAX_EXAMPLES).then_some("...");
            let examples =
                names.iter().map(|name| &**name).take(MAX_EXAMPLES).chain(more).collect::<Vec<_>>().join(", ");
            tell("note", &format!("skipped {} ({examples}); {advice}", counted(names.len(), noun)));
        }
        self.cluster_gaps.iter().for_each(|gap| tell("note", gap));
        self.problems.iter().for_each(|problem| tell("error", &format!("cannot read {problem}")));
    }
}
