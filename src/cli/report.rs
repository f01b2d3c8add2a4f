//! What `check` found, and the formats in which it says so.

mod github;
mod gitlab;
mod identity;
mod json;
mod sarif;
mod text;

use std::{
    borrow::Cow,
    fmt,
    io::{self, Write},
    sync::Arc,
};

use identity::Fingerprints;
pub use identity::{Identity, Subject, portable_path};

use super::{
    input::{Excerpt, Position, Problem},
    render::Unexamined,
};
use crate::{
    engine::Ruling,
    model::kind::{MAX_NAME_BYTES, label},
    values::{
        Name,
        text::{counted, one_line, plain, shortened},
    },
};

/// What stands for a rule id where an input could not be read.
const UNREADABLE: &str = "unreadable";
/// No file has a longer path, but a `# Source:` comment may claim one.
const MAX_PATH_BYTES: usize = 4096;
/// A sentence names so many overlays or values files.
const MAX_SHOWN_BY: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    /// For people
    Text,
    /// For programs
    Json,
    /// Annotations for a GitHub Actions workflow
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitLab's Code Quality report
    Gitlab,
}

pub struct Located {
    pub ruling: Ruling,
    pub kind: &'static str,
    pub namespace: Name,
    pub name: Name,
    /// `None` for an object from the cluster.
    pub location: Option<Location>,
    /// The overlays and values files whose rendered output has the finding. Empty for a file that is read as it is.
    pub shown_by: Vec<String>,
}

pub struct Location {
    pub file: Arc<str>,
    pub position: Position,
    pub excerpt: Option<Excerpt>,
}

#[derive(Default)]
pub struct Summary {
    pub autoscalers: usize,
    pub errors: usize,
    pub warnings: usize,
    pub files: usize,
    pub unreadable: usize,
    /// Parts of a cluster, each of which has a note.
    pub unexamined: usize,
    pub unexamined_in_tree: Unexamined,
    /// Findings that are left out of the report and of the counts above.
    pub in_baseline: usize,
}

pub fn write(
    out: &mut dyn Write,
    format: ReportFormat,
    findings: &[Located],
    problems: &[Problem],
    summary: &Summary,
) -> io::Result<()> {
    match format {
        ReportFormat::Text => text::write(out, findings, summary),
        ReportFormat::Json => json::write(out, findings),
        ReportFormat::Github => github::write(out, findings, problems, summary),
        ReportFormat::Sarif => sarif::write(out, findings, problems, summary),
        ReportFormat::Gitlab => gitlab::write(out, findings, problems),
    }
}

/// Every finding repeats its object's names, so one that no cluster would take is cut.
fn cut_name(name: &str) -> Cow<'_, str> {
    shortened(name, MAX_NAME_BYTES)
}

impl Located {
    /// The object's kind and name and, where no file says which one it is, its namespace.
    fn object(&self) -> String {
        let label = label(self.kind, &self.name);
        if self.location.is_some() || self.namespace.is_empty() {
            return label;
        }
        format!("{label} in namespace {}", plain(&self.namespace))
    }

    /// Stands for the file of an object that has none.
    fn path_in_cluster(&self) -> String {
        let path = format!("{}/{}", plain(&self.namespace), label(self.kind, &self.name));
        path.trim_start_matches('/').into()
    }

    fn shown_by_note(&self) -> Option<String> {
        let (named, others) = self.shown_by.split_at(self.shown_by.len().min(MAX_SHOWN_BY));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        (!named.is_empty()).then(|| format!("shown by {}{more}", one_line(&named.join(", "))))
    }

    /// All of the finding but its rule and its file, on one line.
    fn sentence(&self) -> String {
        let finding = &self.ruling.finding;
        let shown_by = self.shown_by_note().map(|note| format!(" ({note})")).unwrap_or_default();
        format!("{}: {}: {}; {}{shown_by}", self.object(), finding.field, self.ruling.message(), finding.help)
    }
}

impl Location {
    fn file_name(&self) -> Cow<'_, str> {
        shortened(&self.file, MAX_PATH_BYTES)
    }
}

impl Summary {
    pub fn add(&mut self, part: &Self) {
        self.autoscalers += part.autoscalers;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked {}", counted(self.autoscalers, "autoscaler"))?;
        if self.files > 0 {
            write!(f, " in {}", counted(self.files, "file"))?;
        }
        write!(f, ": {}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))?;
        if self.in_baseline > 0 {
            write!(f, "; {} in the baseline", counted(self.in_baseline, "finding"))?;
        }
        if self.unreadable > 0 {
            write!(f, "; {} could not be read", counted(self.unreadable, "input"))?;
        }
        if self.unexamined > 0 {
            write!(f, "; {} of the cluster could not be examined", counted(self.unexamined, "part"))?;
        }
        if !self.unexamined_in_tree.is_empty() {
            write!(f, "; not examined: {}", self.unexamined_in_tree)?;
        }
        f.write_str(".")
    }
}
