//! The template of a Service or Configuration, and the autoscaling fields that people misplace or misspell around it.

use super::annotations::DOMAIN;
use crate::{
    document::Field,
    families::{
        names::MALFORMED_NAME,
        reader::{Given, Reader, UNKNOWN_FIELD, record},
    },
    model::{finding::Finding, object::Object},
    values::{
        names,
        text::{self, quoted},
    },
};

pub const CONCURRENCY_KEY: &str = "containerConcurrency";
const IN_METADATA: &str = "move it to spec.template.metadata";
const IN_SPEC: &str = "move it to spec.template.spec";

/// Returns the template's metadata and spec.
pub fn read_template<'a>(owner_spec: Field<'a>, reader: &mut Reader) -> (Field<'a>, Field<'a>) {
    let point_home = |finding: &mut Finding| match finding.field.as_str() {
        "spec.template.annotations" | "spec.template.labels" | "spec.template.name" => {
            finding.help = IN_METADATA.into()
        }
        "spec.template.containerConcurrency" | "spec.template.containers" => finding.help = IN_SPEC.into(),
        _ => {}
    };
    let (metadata, spec) = reader.amending(point_home, |reader| {
        record!(reader, owner_spec.get("template") => { metadata: "metadata", spec: "spec" });
        (metadata, spec)
    });
    // These maps hold much that is none of our business, so only what looks like autoscaling is judged.
    for map in [owner_spec, spec] {
        report_stray(map.get("annotations"), IN_METADATA, reader);
    }
    report_stray(owner_spec.get("metadata"), "move it to spec.template", reader);
    for map in [owner_spec, metadata].into_iter().chain(spec.get("containers").items()) {
        report_stray(map.get(CONCURRENCY_KEY), IN_SPEC, reader);
    }
    for (key, field) in metadata.entries().filter(|(key, _)| *key != "annotations" && !key.starts_with(DOMAIN)) {
        if let Some(meant) = text::nearest(key, ["annotations"]) {
            reader.add(stray(field, "").meaning_key(Some(meant)));
        }
    }
    (reader.map(metadata), reader.map(spec))
}

/// Reports the slips for `containerConcurrency` among the fields of a Revision's spec.
pub fn check_concurrency_spelling(spec: Field, reader: &mut Reader) {
    // `containers` starts alike, and is no slip.
    for (key, field) in spec.entries().filter(|(key, _)| ![CONCURRENCY_KEY, "containers", "container"].contains(key)) {
        if key.to_ascii_lowercase().contains("concur")
            || (key.len() > 12 && text::nearest(key, [CONCURRENCY_KEY]).is_some())
        {
            reader.add(stray(field, "").meaning_key(Some(CONCURRENCY_KEY)));
        }
    }
}

fn report_stray(field: Field, help: &'static str, reader: &mut Reader) {
    if field.is_written() {
        reader.add(stray(field, help));
    }
}

fn stray(field: Field, help: &'static str) -> Finding {
    Finding::new(
        &UNKNOWN_FIELD,
        field,
        format!("{} is not a known field here, so it has no effect", quoted(field.key())),
        help,
    )
}

/// The name of the Revision that the template describes.
pub fn read_revision_name(owner: &Object, field: Field, reader: &mut Reader) -> Option<String> {
    let name = match reader.text(field).non_empty() {
        Given::Absent => {
            let generation: u32 = owner.metadata.get("generation").literal().parse().unwrap_or(1);
            return Some(child_name(owner.known_name()?, &format!("-{generation:05}")));
        }
        given => given.known()?,
    };
    if let Some(owner) = owner.known_name()
        && !name.strip_prefix(owner).is_some_and(|rest| rest.starts_with('-'))
    {
        let message = format!(
            "{} does not start with the name of its Service or Configuration, so Knative refuses it",
            quoted(name)
        );
        let help = format!("start it with {}, or leave it out", quoted(&format!("{owner}-")));
        reader.add(Finding::new(&MALFORMED_NAME, field, message, help));
    }
    Some(name.into())
}

/// Knative's rule for a derived name: if it is too long, a hash of the parent replaces the parent's end.
pub fn child_name(parent: &str, suffix: &str) -> String {
    const HASH_LENGTH: usize = 32;
    let room = names::MAX_LABEL_LENGTH.saturating_sub(suffix.len());
    if parent.len() <= room {
        return [parent, suffix].concat();
    }
    [&parent[..parent.floor_char_boundary(room.saturating_sub(HASH_LENGTH))], &names::md5_hex(parent), suffix].concat()
}
