//! SARIF 2.1.0, which GitHub's code scanning and many editors read.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Fingerprints, Identity, Located, Summary, portable_path};
use crate::{
    cli::input::{Position, Problem},
    model::rule::Rule,
};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(out: &mut dyn Write, findings: &[Located], problems: &[Problem], summary: &Summary) -> io::Result<()> {
    let rules: BTreeMap<&str, &Rule> =
        findings.iter().map(|located| located.ruling.finding.rule).map(|rule| (rule.id, rule)).collect();
    let mut fingerprints = Fingerprints::default();
    let results: Vec<Value> = findings.iter().map(|located| result(located, &mut fingerprints)).collect();
    let unreadable = problems.iter().map(|Problem { file, position, cause }| {
        json!({"level": "error", "message": message(cause), "locations": [in_file(file, *position)]})
    });
    // It says what was not examined.
    let summary = json!({"level": "note", "message": message(&summary.to_string())});
    let mut log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "scalegate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(describe).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": problems.is_empty(),
                "toolExecutionNotifications": unreadable.chain([summary]).collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
        }],
    });
    // `json!` would copy them.
    log["runs"][0]["results"] = results.into();
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn describe(Rule { id, severity, what, why, bad, good, .. }: &Rule) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": what},
        "fullDescription": {"text": why},
        "help": {
            "text": format!("{what}\n\n{why}\n\nBad:\n{bad}\nGood:\n{good}"),
            "markdown": format!("{what}\n\n{why}\n\n```yaml\n# bad\n{bad}```\n\n```yaml\n# good\n{good}```"),
        },
        "defaultConfiguration": {"level": severity},
    })
}

fn result(located: &Located, fingerprints: &mut Fingerprints) -> Value {
    let location = match &located.location {
        Some(location) => in_file(&location.file_name(), Some(location.position)),
        None => json!({"logicalLocations": [{"fullyQualifiedName": located.path_in_cluster(), "kind": "resource"}]}),
    };
    json!({
        "ruleId": located.ruling.finding.rule.id,
        "level": located.ruling.severity(),
        "message": message(&located.sentence()),
        "locations": [location],
        "partialFingerprints": {"scalegate/v1": fingerprints.next(Identity::of(located))},
    })
}

/// In SARIF, `[text](target)` is a link, which a manifest's text must not become.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn in_file(file: &str, position: Option<Position>) -> Value {
    let path = portable_path(file);
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED_IN_URI));
    let mut location = json!({"artifactLocation": {"uri": uri}});
    if let Some(Position { line, column }) = position {
        location["region"] = json!({"startLine": line, "startColumn": column});
    }
    json!({"physicalLocation": location})
}
