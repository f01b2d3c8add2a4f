//! Text that a later step of a pipeline will replace.

use crate::values::ByteSet;

/// `%C3%A9` is an encoded letter, so a name between two marks is longer than that.
const MIN_MARKED_NAME: usize = 3;

static STARTS_A_FORM: ByteSet = ByteSet::of(b"${<_%#[");

/// The forms that envsubst, Flux, kustomize and quoted template actions leave: `${A}`, `$(A)`, `$A` and `{{ a }}`.
/// Those that people fill in with sed or by hand: `<NAME>`, `__NAME__` and `%NAME%`. And Azure Pipelines' `#{NAME}#`,
/// ERB's `<%= a %>`, and a value that SOPS has encrypted.
#[inline]
pub fn has_placeholder(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.iter().enumerate().any(|(at, byte)| STARTS_A_FORM.contains(*byte) && starts_at(bytes, at))
}

#[inline(never)]
fn starts_at(bytes: &[u8], at: usize) -> bool {
    match &bytes[at..] {
        [b'$', b'{' | b'(' | b'A'..=b'Z' | b'_', ..] | [b'{', b'{', ..] | [b'<', b'%', ..] => true,
        [b'$', b'a'..=b'z', rest @ ..] => at == 0 && rest.iter().all(is_word_byte),
        [b'#', b'{', ..] => true,
        [b'[', ..] => at == "ENC".len() && bytes.starts_with(b"ENC[AES256_GCM,"),
        [b'<', rest @ ..] => {
            let mut after_words = rest.iter().skip_while(|byte| byte.is_ascii_alphanumeric() || b"_-. ".contains(byte));
            rest.first().is_some_and(u8::is_ascii_alphabetic) && after_words.next() == Some(&b'>')
        }
        // In the middle of a word, two underscores separate the parts of a .NET setting.
        [b'_', b'_', rest @ ..] if !bytes[..at].last().is_some_and(is_word_byte) => {
            let name = leading_name(rest);
            name.len() > 2 && name.ends_with(b"__")
        }
        rest => starts_with_percent_name(rest),
    }
}

/// Whether a key's value is one that YAML takes for a comment: `#{NAME}#`, or ytt's `#@ data.values.name`.
pub fn stands_in_comment(after_key: &str) -> bool {
    let value = after_key.trim_start_matches(' ').strip_prefix(':').unwrap_or_default().trim_start_matches(' ');
    value.starts_with("#{") || value.starts_with("#@ ")
}

pub fn starts_with_percent_name(bytes: &[u8]) -> bool {
    let [b'%', rest @ ..] = bytes else { return false };
    let length = leading_name(rest).len();
    length >= MIN_MARKED_NAME && rest.get(length) == Some(&b'%')
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Capitals only, since `__name__` is a label of Prometheus.
fn leading_name(bytes: &[u8]) -> &[u8] {
    if !bytes.first().is_some_and(u8::is_ascii_uppercase) {
        return &[];
    }
    &bytes[..bytes.iter().take_while(|byte| is_word_byte(byte) && !byte.is_ascii_lowercase()).count()]
}
