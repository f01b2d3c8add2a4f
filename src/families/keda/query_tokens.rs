//! Splits a Prometheus query into words, strings and single signs.

use super::formula_tokens::string_length;
use crate::values::ByteSet;

static IN_WORD: ByteSet = ByteSet::alphanumeric_and(b"_:.").and_non_ascii();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a keyword, a number or a duration.
    Word(&'a str),
    /// Without its quotes.
    String(&'a str),
    UnclosedString,
    /// MetricsQL lets a name hold any character after a backslash.
    Escape,
    Sign(u8),
}

impl Token<'_> {
    pub fn is_one_of(self, words: &[&str]) -> bool {
        matches!(self, Self::Word(word) if words.iter().any(|other| other.eq_ignore_ascii_case(word)))
    }
}

/// Leaves out spaces and comments.
#[inline]
pub fn tokens(query: &str) -> impl Iterator<Item = Token<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (next, *query.as_bytes().get(next)?);
            next += 1;
            match first {
                _ if IN_WORD.contains(first) => {
                    next += IN_WORD.count_leading(&query.as_bytes()[next..]);
                    return Some(Token::Word(&query[start..next]));
                }
                b' ' | b'\t' | b'\n' | b'\r' => {}
                b'#' => next += query[next..].find('\n').unwrap_or(query.len() - next),
                b'"' | b'\'' | b'`' => {
                    let length = string_length(&query[start..]);
                    next = length.map_or(query.len(), |length| start + length);
                    return Some(length.map_or(Token::UnclosedString, |_| Token::String(&query[start + 1..next - 1])));
                }
                b'\\' => {
                    next += query[next..].chars().next().map_or(0, char::len_utf8);
                    return Some(Token::Escape);
                }
                _ => return Some(Token::Sign(first)),
            }
        }
    })
}
