//! Encodes an answer as an AdmissionReview, within what the API server passes on.

use std::sync::LazyLock;

use base64::{
    Engine as _,
    engine::{Simd, general_purpose::PAD},
};
use serde::Serialize;

use super::review::Answer;
use crate::{
    engine::Ruling,
    model::rule::Severity,
    values::text::{counted, quoted, shortened},
};

const MAX_CAUSES: usize = 100;
/// Clients other than kubectl show only the status message.
const MAX_ERRORS_IN_MESSAGE: usize = 10;
/// Once a request's warnings pass 4,096 bytes, the API server cuts each to 256 and drops the later ones.
const MAX_WARNING_BYTES: usize = 256;
const MAX_WARNINGS_BYTES: usize = 4096 - MAX_WARNING_BYTES;

#[derive(Serialize)]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Status<'a> {
    status: &'a str,
    code: u16,
    reason: &'a str,
    message: String,
    details: Details<'a>,
}

#[derive(Serialize)]
struct Details<'a> {
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    causes: Vec<Cause<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    reason: &'a str,
    field: &'a str,
    message: String,
}

static BASE64: LazyLock<Simd> = LazyLock::new(|| Simd::standard(PAD));

impl Answer {
    pub fn encode(&self) -> Vec<u8> {
        let allowed = !self.report.has_errors();

        let response = Response {
            uid: &self.header.uid,
            allowed,
            status: (!allowed).then(|| self.refusal()),
            warnings: warnings(self),
        };
        let mut json = Vec::with_capacity(512 + self.patch.as_ref().map_or(0, |patch| patch.len() / 3 * 4));
        // The envelope and base64 need no escaping. They are most of a usual reply, so they go past the serializer.
        for part in [r#"{"apiVersion":""#, self.header.version, r#"","kind":"AdmissionReview","response":"#] {
            json.extend_from_slice(part.as_bytes());
        }
        // Strings, booleans and maps with string keys always serialize.
        _ = serde_json::to_writer(&mut json, &response);
        if let Some(patch) = &self.patch {
            json.pop();
            json.extend_from_slice(br#","patchType":"JSONPatch","patch":""#);
            json.extend_from_slice(BASE64.encode(patch).as_bytes());
            json.extend_from_slice(br#""}"#);
        }
        json.push(b'}');
        json
    }

    /// The same shape as the API server's own refusal, which kubectl prints as a list.
    fn refusal(&self) -> Status<'_> {
        let (header, errors) = (&self.header, || self.report.with(Severity::Error));
        let total = errors().count();
        let shown = if total > MAX_CAUSES { MAX_CAUSES - 1 } else { total };
        let mut causes: Vec<(&str, String)> = errors()
            .take(shown)
            .map(|error| {
                let finding = &error.finding;
                (finding.field.as_str(), format!("[{}] {}; {}", finding.rule.id, error.message(), finding.help))
            })
            .collect();

        let mut summary: Vec<String> =
            causes.iter().take(MAX_ERRORS_IN_MESSAGE).map(|(field, text)| format!("{field}: {text}")).collect();
        summary.extend(errors().nth(summary.len()).map(|next| left_out(next, total - summary.len())));
        causes.extend(errors().nth(shown).map(|next| (next.finding.field.as_str(), left_out(next, total - shown))));
        let causes = causes.into_iter().map(|(field, message)| Cause { reason: "FieldValueInvalid", field, message });
        Status {
            status: "Failure",
            code: 422,
            reason: "Invalid",
            message: format!("{} {} is invalid: {}", header.kind, quoted(&header.name), summary.join(" * ")),
            details: Details { group: &header.group, kind: &header.kind, name: &header.name, causes: causes.collect() },
        }
    }
}

fn warnings(answer: &Answer) -> Vec<String> {
    let report = &answer.report;
    let (mut lines, mut bytes) = (Vec::new(), 0);
    for warning in report.with(Severity::Warning) {
        let finding = &warning.finding;
        let mut line = format!(
            "[{}] {}: {}",
            finding.rule.id,
            shortened(finding.field.as_str(), MAX_WARNING_BYTES / 2),
            warning.message()
        );
        if line.len() + 2 + finding.help.len() <= MAX_WARNING_BYTES {
            line.extend(["; ", &finding.help]);
        }
        let line = shortened(&line, MAX_WARNING_BYTES).into_owned();
        bytes += line.len();
        if bytes > MAX_WARNINGS_BYTES {
            let total = report.with(Severity::Warning).count();
            lines.push(left_out(warning, total - lines.len()));
            break;
        }
        lines.push(line);
    }
    lines
}

/// Stands for `count` findings, of which `first` is the first.
fn left_out(first: &Ruling, count: usize) -> String {
    format!(
        "[{}] and {}; `scalegate check` lists them",
        first.finding.rule.id,
        counted(count, &format!("more {}", first.severity()))
    )
}
