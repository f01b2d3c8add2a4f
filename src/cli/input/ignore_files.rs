//! The `.ignore` and `.gitignore` files that hold in a folder.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::document;

/// Each list has the outermost file first. One person's own ignore lists are not among them, since they would give
/// that person another result than CI gets.
#[derive(Clone, Default)]
pub struct IgnoreFiles {
    of_git: Vec<Arc<IgnoreFile>>,
    /// These overrule git's.
    plain: Vec<Arc<IgnoreFile>>,
}

struct IgnoreFile {
    path: PathBuf,
    /// Compiling a long list takes milliseconds, and many are never asked.
    patterns: OnceLock<Gitignore>,
}

impl IgnoreFiles {
    /// Those above a folder that the user named. All paths here are absolute.
    pub fn above(folder: &Path) -> Self {
        let Some(top) = top_of(folder) else { return Self::default() };
        let parents: Vec<&Path> = folder.ancestors().skip(1).take_while(|parent| parent.starts_with(&top)).collect();
        let enter = |files: Self, parent: &&Path| files.with_those_in(parent, |name| parent.join(name).exists());
        let files = parents.iter().rev().fold(Self::default(), enter);
        // With `out/*`, git is to ignore the whole folder. Whoever names it wants it checked all the same.
        if files.ignore(&folder.join("any"), false) { Self::default() } else { files }
    }

    /// `holds` tells whether the folder has an entry of that name.
    pub fn with_those_in(mut self, folder: &Path, holds: impl Fn(&str) -> bool) -> Self {
        // For git, nothing above the top of a repository counts.
        if holds(".git") {
            self.of_git.clear();
        }
        for (name, files) in [(".gitignore", &mut self.of_git), (".ignore", &mut self.plain)] {
            let path = holds(name).then(|| folder.join(name)).filter(|path| path.is_file());
            files.extend(path.map(|path| Arc::new(IgnoreFile { path, patterns: OnceLock::new() })));
        }
        self
    }

    /// The innermost file that mentions the path decides.
    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let files = self.of_git.iter().chain(&self.plain).rev();
        let mut verdicts = files.map(|file| file.patterns().matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

impl IgnoreFile {
    fn patterns(&self) -> &Gitignore {
        self.patterns.get_or_init(|| self.compile().unwrap_or_else(Gitignore::empty))
    }

    fn compile(&self) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new(self.path.parent()?);
        for line in document::decode(fs::read(&self.path).ok()?).ok()?.lines() {
            // To git, braces are letters like any other, and a bad line is none of its concern.
            _ = builder.add_line(None, &line.replace('{', "[{]").replace('}', "[}]"));
        }
        builder.build().ok()
    }
}

/// The top of a folder's repository. An unpacked archive has none, so there it is the current folder.
fn top_of(folder: &Path) -> Option<PathBuf> {
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    repository.map(Path::to_owned).or_else(|| env::current_dir().ok())
}
