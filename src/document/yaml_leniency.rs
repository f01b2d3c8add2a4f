//! Rewrites what strict YAML forbids, and people's tools accept. Every byte keeps its offset.

use std::borrow::Cow;

use super::placeholder::starts_with_percent_name;

/// Stands for the `%` of a bare `%NAME%` or for a lone `-`, with which no YAML value may start.
const FIRST_BYTE_STAND_IN: u8 = b'$';

/// Each rewrite costs another parse, so a document gets only so many.
pub const MAX_REWRITES: usize = 16;

/// `error` is the offset at which the parser gave up. `None` if there is nothing to rewrite.
pub fn rewritten(text: &str, error: usize) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    let error = if text.starts_with("---#") { "---".len() } else { error };
    match bytes.get_mut(error..)? {
        // kubectl needs no space before a comment that follows a quote, a comma, a block's header or `---`.
        rest @ [b'#', ..] => rest.iter_mut().take_while(|byte| !b"\n\r".contains(byte)).for_each(|byte| *byte = b' '),
        [dash @ b'-', b',' | b']' | b'}', ..] => *dash = FIRST_BYTE_STAND_IN,
        [b'"', rest @ ..] => replace_escaped_apostrophes(rest),
        _ => {}
    }
    for at in memchr::memchr3_iter(b'|', b'>', b'%', text.as_bytes()) {
        let before = text[..at].trim_ascii_end();
        if text.as_bytes()[at] != b'%' {
            // kubectl lets the header of a block stand below its key, at the same indent.
            if is_block_header(&text[at + 1..])
                && text[before.len()..at].contains(['\n', '\r'])
                && let key = without_last_comments(before)
                && key.ends_with(':')
            {
                bytes[key.len()..at].fill(b' ');
            }
        } else if before.len() < at && before.ends_with([':', '-', ',']) && starts_with_percent_name(&bytes[at..]) {
            bytes[at] = FIRST_BYTE_STAND_IN;
        }
    }
    // Between brackets, kubectl lets tabs indent.
    for at in memchr::memmem::find_iter(text.as_bytes(), "\n\t").map(|line_end| line_end + 1) {
        let content = text[at..].trim_start_matches(['\t', ' ']);
        let is_blank = content.starts_with(['\n', '\r']);
        if !is_blank && (text[..at].trim_ascii_end().ends_with(['[', '{', ',']) || content.starts_with([']', '}'])) {
            bytes[at..text.len() - content.len()].fill(b' ');
        }
    }
    String::from_utf8(bytes).ok().filter(|rewritten| rewritten != text)
}

/// A scalar without the stand-ins of a rewrite. `written` is its text in the file.
pub fn restored<'a>(value: &'a str, written: &str) -> Cow<'a, str> {
    match (written.as_bytes(), value.as_bytes()) {
        ([first @ (b'%' | b'-'), ..], [FIRST_BYTE_STAND_IN, ..]) => format!("{}{}", *first as char, &value[1..]).into(),
        ([b'"', ..], _) if value.contains('\0') && written.contains("\\'") => value.replace('\0', "'").into(),
        _ => value.into(),
    }
}

/// kubectl takes `\'` in double quotes. No escape of YAML's gives an apostrophe in two bytes, so `\0` stands in.
fn replace_escaped_apostrophes(after_quote: &mut [u8]) {
    let mut bytes = after_quote.iter_mut();
    while let Some(byte) = bytes.next().filter(|byte| **byte != b'"') {
        if *byte == b'\\'
            && let Some(escaped @ b'\'') = bytes.next()
        {
            *escaped = b'0';
        }
    }
}

fn is_block_header(after_indicator: &str) -> bool {
    let rest = after_indicator.trim_start_matches(|it: char| it.is_ascii_digit() || "+- ".contains(it));
    rest.starts_with(['\n', '\r', '#'])
}

fn without_last_comments(mut text: &str) -> &str {
    loop {
        let (above, line) = text.split_at(text.rfind(['\n', '\r']).map_or(0, |end| end + 1));
        if !line.trim_start().starts_with('#') {
            return text[..above.len() + line.find(" #").unwrap_or(line.len())].trim_ascii_end();
        }
        text = above.trim_ascii_end();
    }
}
