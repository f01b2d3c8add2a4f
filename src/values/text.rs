//! Puts users' text into messages safely, and finds what they probably meant.

use std::{borrow::Cow, fmt};

/// Enough for any field path into a pod template.
const MAX_QUOTED_BYTES: usize = 100;
/// A word that differs from another in more letters is more than a slip of the fingers.
pub const MAX_SLIP_LETTERS: usize = 2;

/// Shows a value in double quotes, cut to a readable length.
pub fn quoted(value: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "\"{}\"", one_line(&shortened(value, MAX_QUOTED_BYTES))))
}

/// Shows a name without quotes, cut to a readable length.
pub fn plain(name: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| f.write_str(&one_line(&shortened(name, MAX_QUOTED_BYTES))))
}

/// Cuts `text` to `max_bytes`, and marks the cut.
pub fn shortened(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    format!("{}...", &text[..text.floor_char_boundary(max_bytes.saturating_sub(3))]).into()
}

/// Whether a character is no plain text: it would end a line, steer a terminal, reorder its neighbours, or not show.
/// These are Unicode's controls, its line and paragraph separators, and its default-ignorable and format characters.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{600}'..='\u{605}' | '\u{61c}' | '\u{6dd}' | '\u{70f}' | '\u{890}'..='\u{891}'
            | '\u{8e2}' | '\u{115f}'..='\u{1160}' | '\u{17b4}'..='\u{17b5}' | '\u{180b}'..='\u{180f}'
            | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{110bd}' | '\u{110cd}'
            | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// Escapes every character that is no plain text.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_active) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_active(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// `a, b or c`.
pub fn listed<T: fmt::Display>(items: &[T], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [rest @ .., last] => {
            format!("{} {conjunction} {last}", rest.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A word without its case, dashes and underscores, which do not count in a comparison of spellings.
pub fn bare(word: &str) -> String {
    word.to_ascii_lowercase().replace(['-', '_', ' '], "")
}

/// Whether an odd number of backslashes stands before this place.
pub fn is_escaped(text: &[u8], at: usize) -> bool {
    text[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
}

/// The candidate that `typed` is a slip for, if one is near enough. One slip away from two, it is a slip for neither.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > MAX_QUOTED_BYTES {
        return None;
    }
    let typed = bare(typed);
    let distance = |candidate: &'a str| {
        let other = bare(candidate);
        let shared = typed.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        // A long common start catches other endings: maxReplicas for maxReplicaCount.
        let starts_alike = shared >= 6 && shared + 4 >= typed.len();
        let allowed = typed.len().max(other.len()) / 4;
        // The lengths alone rule most candidates out, and the distance is costly.
        if !starts_alike && typed.len().abs_diff(other.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&typed, &other);
        (starts_alike || distance <= allowed).then_some((distance, candidate))
    };
    let near: Vec<(usize, &str)> = candidates.into_iter().filter_map(distance).collect();
    let &(least, best) = near.iter().min_by_key(|(distance, _)| *distance)?;
    let is_tied = near.iter().any(|(distance, other)| *distance == least && bare(other) != bare(best));
    (least > MAX_SLIP_LETTERS || !is_tied).then_some(best)
}

/// Whether two names of objects differ by a slip of the fingers. `api-v1` and `api-v2` are siblings, and do not.
pub fn is_typo(first: &str, second: &str) -> bool {
    let stem =
        |name: &str| name.split('-').filter(|word| word.len() > 2).collect::<String>().replace(char::is_numeric, "");
    let allowed = match first.len().min(second.len()) {
        ..3 | MAX_QUOTED_BYTES.. => return false,
        3..12 => 1,
        _ => 2,
    };
    first.len().abs_diff(second.len()) <= allowed
        && strsim::osa_distance(first, second) <= allowed
        && stem(first) != stem(second)
}

/// `did you mean "x"?` for a near miss, else the whole choice.
pub fn suggestion(typed: &str, candidates: &[&str]) -> String {
    match nearest(typed, candidates.iter().copied()) {
        Some(near) => did_you_mean(near),
        None => format!("use {}", listed(candidates, "or")),
    }
}

pub fn did_you_mean(near: &str) -> String {
    format!("did you mean {}?", quoted(near))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_found_and_strangers_are_not() {
        let fields = ["minReplicaCount", "maxReplicaCount", "triggers", "cpu"];
        assert_eq!(nearest("maxReplicas", fields), Some("maxReplicaCount"));
        assert_eq!(nearest("trigers", fields), Some("triggers"));
        assert_eq!(nearest("CPU", fields), Some("cpu"));
        assert_eq!(nearest("mixReplicaCount", fields), None);
        assert_eq!(nearest("gpu", fields), None);
    }

    #[test]
    fn every_control_format_and_invisible_character_is_escaped_and_nothing_else() {
        let hidden = regex::Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]").unwrap();
        for c in ('\0'..='\u{1ffff}').chain('\u{e0000}'..='\u{e1000}') {
            let text = c.to_string();
            assert_eq!(one_line(&text) != text, hidden.is_match(&text), "{}", c.escape_unicode());
        }
    }

    #[test]
    fn quoted_text_is_one_short_line() {
        assert_eq!(quoted("a\n\u{1b}[0m\u{202e}é").to_string(), r#""a\n\u{1b}[0m\u{202e}é""#);
        assert!(quoted(&"é".repeat(500)).to_string().len() <= MAX_QUOTED_BYTES + 2);
    }
}
