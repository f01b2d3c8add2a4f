//! Rewrites what strict YAML forbids, and people's tools accept. Every byte keeps its offset.

use super::placeholder::starts_with_percent_name;

/// Stands for the `%` of a bare `%NAME%`, with which no YAML value may start.
pub const PERCENT_STAND_IN: char = '$';

/// Each rewrite costs another parse, so a document gets only so many.
pub const MAX_REWRITES: usize = 16;

/// `error` is the offset at which the parser gave up. `None` if there is nothing to rewrite.
pub fn rewritten(text: &str, error: usize) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    // kubectl needs no space before a comment that follows a quote, a comma, a block's header or `---`.
    let comment = if text.starts_with("---#") { "---".len() } else { error };
    if let Some(rest @ [b'#', ..]) = bytes.get_mut(comment..) {
        rest.iter_mut().take_while(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
    }
    for at in memchr::memchr3_iter(b'|', b'>', b'%', text.as_bytes()) {
        let before = text[..at].trim_ascii_end();
        let gap = before.len()..at;
        if text.as_bytes()[at] != b'%' {
            // kubectl lets the header of a block stand below its key, at the same indent.
            if before.ends_with(':') && is_block_header(&text[at + 1..]) {
                bytes[gap].fill(b' ');
            }
        } else if !gap.is_empty() && before.ends_with([':', '-', ',']) && starts_with_percent_name(&bytes[at..]) {
            bytes[at] = PERCENT_STAND_IN as u8;
        }
    }
    String::from_utf8(bytes).ok().filter(|rewritten| rewritten != text)
}

fn is_block_header(after_indicator: &str) -> bool {
    let rest = after_indicator.trim_start_matches(|it: char| it.is_ascii_digit() || "+- ".contains(it));
    rest.starts_with(['\n', '\r', '#'])
}
