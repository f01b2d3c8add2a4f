//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Fingerprints, Identity, Located, UNREADABLE, portable_path};
use crate::cli::input::Problem;

pub fn write(out: &mut dyn Write, findings: &[Located], problems: &[Problem]) -> io::Result<()> {
    let mut fingerprints = Fingerprints::default();
    let mut issues = Vec::<Value>::new();
    for Problem { file, position, cause } in problems {
        let path = portable_path(file);
        issues.push(json!({
            "check_name": UNREADABLE,
            "description": cause,
            "severity": "blocker",
            "fingerprint": fingerprints.next(&path),
            "location": {"path": path, "lines": {"begin": position.map_or(1, |position| position.line)}},
        }));
    }
    for located in findings {
        // GitLab drops an issue that has no path.
        let (path, line) = match &located.location {
            Some(location) => (portable_path(&location.file_name()), location.position.line),
            None => (located.path_in_cluster(), 1),
        };
        issues.push(json!({
            "check_name": located.ruling.finding.rule.id,
            "description": located.sentence(),
            "severity": if located.ruling.is_error() { "major" } else { "minor" },
            "fingerprint": fingerprints.next(Identity::of(located)),
            "location": {"path": path, "lines": {"begin": line}},
        }));
    }
    serde_json::to_writer_pretty(&mut *out, &issues)?;
    writeln!(out)
}
