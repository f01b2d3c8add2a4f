//! The shapes of names, in references and in an object's own metadata.

use indoc::indoc;

use super::reader::Reader;
use crate::{
    document::Field,
    model::{
        finding::{Doubt, Finding, Findings},
        object::Object,
        rule::{Reach, Rule, Severity},
    },
    values::{names, text::quoted},
};

pub static MALFORMED_NAME: Rule = Rule {
    id: "malformed-name",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A name or an `apiVersion` is too long, or is not written as Kubernetes requires.",
    why: "No object can have such a name, so a target is never found, or an HPA or Revision cannot be created. A \
        ScaledObject's name must fit in 63 characters. A longer name for its HPA is a warning, since only KEDA's \
        webhook refuses it. A Knative template's name must start with the name of its Service or Configuration and a \
        dash. In a file, an object's own malformed name is a warning, since a script may still replace it.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          advanced:
            horizontalPodAutoscalerConfig: {name: Web_HPA}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          advanced:
            horizontalPodAutoscalerConfig: {name: web-hpa}
    "},
};

/// Tells whether `text` is a version, or a group and a version.
pub fn check_api_version(field: Field, text: &str, findings: &mut Findings) -> bool {
    let is_valid = text.bytes().filter(|byte| *byte == b'/').count() < 2;
    if !is_valid {
        let message = format!("{} is not a valid apiVersion, so the object cannot be looked up", quoted(text));
        findings.add(Finding::new(&MALFORMED_NAME, field, message, "write group/version, such as apps/v1"));
    } else if text.ends_with('/') {
        let message = format!("{} has no version, and some autoscalers need one", quoted(text));
        let finding = Finding::new(&MALFORMED_NAME, field, message, "write group/version, such as apps/v1");
        findings.add(finding.with_doubt(Doubt::Tolerated));
    }
    is_valid
}

/// Tells whether an object could have this name.
pub fn check_name(field: Field, text: &str, findings: &mut Findings) -> bool {
    let is_valid = names::is_path_segment(text);
    if !is_valid {
        let message = format!("no object can have the name {}, so the target will never be found", quoted(text));
        findings.add(Finding::new(&MALFORMED_NAME, field, message, "write only the name, without a kind or a slash"));
    }
    is_valid
}

/// What the API server refuses in any object's metadata. It does so before it calls us, so this is for files.
/// It runs after the family's rules, and leaves out the fields that those have reported.
pub fn check_metadata(object: &Object, findings: &mut Findings) {
    let mut reader = Reader::default();
    let metadata = reader.map(object.metadata);
    let name = metadata.get("name");
    let text = if metadata.get("generateName").is_written() {
        reader.text(name).non_empty().known()
    } else {
        reader.required_text(name, "the API server refuses the object")
    };
    if let Some(text) = text.filter(|text| !names::is_dns_subdomain(text)) {
        let message = format!("the API server refuses the name {}", quoted(text));
        let finding = Finding::new(&MALFORMED_NAME, name, message, "use lower-case letters, digits, dashes and dots");
        reader.add(finding.with_doubt(Doubt::Unseen("whether a script replaces it first")));
    }
    reader.string_map(metadata.get("labels"));
    reader.string_map(metadata.get("annotations"));
    if !reader.findings.as_slice().is_empty() {
        let reported: foldhash::HashSet<String> = findings.as_slice().iter().map(|it| it.field.to_string()).collect();
        findings.extend(reader.findings.into_iter().filter(|finding| !reported.contains(finding.field.as_str())));
    }
}
