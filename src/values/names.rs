//! The shapes of Kubernetes names.

/// The longest DNS label, and the longest label value.
pub const MAX_LABEL_LENGTH: usize = 63;
const MAX_SUBDOMAIN_LENGTH: usize = 253;

pub fn is_dns_label(name: &str) -> bool {
    name.len() <= MAX_LABEL_LENGTH && has_label_shape(name)
}

pub fn is_dns_subdomain(name: &str) -> bool {
    name.len() <= MAX_SUBDOMAIN_LENGTH && name.split('.').all(has_label_shape)
}

pub fn is_label_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

pub fn is_label_value(value: &str) -> bool {
    let is_mark = |it: char| matches!(it, '-' | '_' | '.');
    value.len() <= MAX_LABEL_LENGTH
        && value.chars().all(|it| it.is_ascii_alphanumeric() || is_mark(it))
        && !value.starts_with(is_mark)
        && !value.ends_with(is_mark)
}

/// Whether the name can stand in a URL path, which is all that an object reference must meet.
pub fn is_path_segment(name: &str) -> bool {
    !matches!(name, "." | "..") && !name.contains(['/', '%'])
}

/// Splits `apps/v1` into group and version. The core group is empty.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

pub fn md5_hex(text: &str) -> String {
    use md5::Digest;
    hex::encode(md5::Md5::digest(text))
}

fn has_label_shape(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('-')
        && !name.ends_with('-')
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
