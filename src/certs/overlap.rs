//! What a change of the CA and a change of the token have in common: old and new both hold for a while.

use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::ResourceExt;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

/// When the present stage of a change was first seen to be in force.
const SINCE_ANNOTATION: &str = "scalegate/overlap-since";

/// Whether the registrations hold what the Secret says they should.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Publication {
    Done,
    Pending,
}

impl Publication {
    pub fn of(attempt: &anyhow::Result<()>) -> Self {
        if attempt.is_ok() { Self::Done } else { Self::Pending }
    }
}

pub fn is_requested(secret: &Secret, annotation: &str) -> bool {
    secret.annotations().get(annotation).is_some_and(|value| value == "true")
}

pub fn since(secret: &Secret) -> Option<OffsetDateTime> {
    OffsetDateTime::parse(secret.annotations().get(SINCE_ANNOTATION)?, &Rfc3339).ok()
}

pub fn set_since(secret: &mut Secret, since: Option<OffsetDateTime>) {
    let annotations = secret.annotations_mut();
    annotations.remove(SINCE_ANNOTATION);
    annotations.extend(since.and_then(|since| Some((SINCE_ANNOTATION.into(), since.format(&Rfc3339).ok()?))));
}

pub fn text(secret: &Secret, key: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&secret.data.as_ref()?.get(key)?.0).into_owned())
}

/// `None` removes the key.
pub fn set_text(secret: &mut Secret, key: &str, text: Option<&str>) {
    let data = secret.data.get_or_insert_default();
    data.remove(key);
    data.extend(text.map(|text| (key.into(), ByteString(text.into()))));
}
