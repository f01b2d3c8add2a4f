//! What a tree holds that was not examined.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use super::{program::Failure, signs};
use crate::{families::Kind, values::text::counted};

pub enum Gap {
    /// An overlay, a chart, or a chart with one values file.
    NotRendered(PathBuf, Failure),
    /// A chart that was rendered without some of its dependencies.
    PartlyRendered(PathBuf, Failure),
    /// A chart's template with so many autoscalers, which no values file turns on.
    SwitchedOff(PathBuf, usize),
    /// A template with so many autoscalers, which nothing rendered.
    Template(usize),
    DanglingLink(PathBuf),
    /// A kustomization's or a chart's own file, named on the command line.
    NamedAsFile(PathBuf),
}

/// The counts for a summary.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Unexamined {
    pub switched_off: usize,
    pub in_templates: usize,
    pub not_rendered: usize,
    pub dangling_links: usize,
}

impl Gap {
    /// `None` if the template shows no autoscaler beside the objects that could be read of it.
    pub fn of_skipped_template(file: &Path, read: impl Iterator<Item = &'static Kind>) -> Option<Self> {
        let read = read.filter(|kind| signs::is_counted(kind)).count();
        let count = signs::autoscalers_in(&signs::text_of(file)).count().saturating_sub(read);
        (count > 0).then_some(Self::Template(count))
    }

    /// Each sentence for a note, with the paths that it is about.
    pub fn group(gaps: &[Self]) -> BTreeMap<String, Vec<&Path>> {
        let mut groups = BTreeMap::<_, Vec<&Path>>::new();
        for gap in gaps {
            let (sentence, path) = match gap {
                Self::NotRendered(path, failure) => (format!("not rendered, because {failure}"), path),
                Self::PartlyRendered(path, failure) => (format!("rendered only in part, because {failure}"), path),
                Self::SwitchedOff(path, _) => {
                    ("switched off by the chart's values; name a file that turns it on with --values".into(), path)
                }
                Self::DanglingLink(path) => ("a link to a file that does not exist".into(), path),
                Self::NamedAsFile(path) => {
                    ("not rendered, because it is named as a file; name its folder".into(), path)
                }
                // The note on skipped files names it.
                Self::Template(..) => continue,
            };
            groups.entry(sentence).or_default().push(path);
        }
        groups
    }
}

impl Unexamined {
    pub fn of(gaps: &[Gap]) -> Self {
        let mut counts = Self::default();
        for gap in gaps {
            match gap {
                Gap::NotRendered(..) | Gap::PartlyRendered(..) => counts.not_rendered += 1,
                Gap::SwitchedOff(_, count) => counts.switched_off += count,
                Gap::Template(count) => counts.in_templates += count,
                Gap::DanglingLink(_) => counts.dangling_links += 1,
                // As a rule `*.yaml` named it, along with the files that it lists.
                Gap::NamedAsFile(_) => {}
            }
        }
        counts
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Unexamined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let builds = if self.not_rendered == 1 { "overlay or chart" } else { "overlays or charts" };
        let parts = [
            (self.switched_off, format!("{} switched off by chart values", counted(self.switched_off, "autoscaler"))),
            (self.in_templates, format!("{} in templates", counted(self.in_templates, "autoscaler"))),
            (self.not_rendered, format!("{} unrendered {builds}", self.not_rendered)),
            (self.dangling_links, counted(self.dangling_links, "dangling link")),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
        f.write_str(&parts.join(", "))
    }
}
