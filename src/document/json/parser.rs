//! Jiter, with a quick way past what no rule reads.
//!
//! Managed fields and kubectl's copy of the manifest are most of a stored object. Jiter checks every token that it
//! skips, which took half the time of decoding a review. The API server's JSON needs no such check.

use std::ops::{Deref, DerefMut, Range};

use jiter::{Jiter, Peek};
use wide::u8x32;

use crate::{document::SyntaxError, values::text::is_escaped};

/// So many bytes are compared at once.
const BLOCK: usize = 32;

pub struct Parser<'a> {
    json: &'a [u8],
    jiter: Jiter<'a>,
    /// Where in `json` Jiter's own input starts.
    base: usize,
}

impl<'a> Parser<'a> {
    pub fn new(json: &'a [u8]) -> Self {
        Self { json, jiter: Jiter::new(json), base: 0 }
    }

    /// What is yet to be read.
    pub fn rest(&self) -> &'a [u8] {
        self.json.get(self.base + self.jiter.current_index()..).unwrap_or_default()
    }

    /// Gives an error of this parser its offset in the whole text.
    pub fn locate(&self, error: SyntaxError) -> SyntaxError {
        SyntaxError { offset: self.base + error.offset, ..error }
    }

    /// Goes past the value that starts with `first`, and looks only for its end.
    pub fn skip_unchecked(&mut self, first: Peek) -> Result<(), SyntaxError> {
        let start = self.base + self.jiter.current_index();
        let end = match first {
            Peek::String => end_of_string(self.json, start + 1),
            Peek::Array => end_of_brackets(self.json, start, *b"[]"),
            Peek::Object => end_of_brackets(self.json, start, *b"{}"),
            _ => None,
        };
        match end {
            Some(end) => (self.jiter, self.base) = (Jiter::new(&self.json[end..]), end),
            // Jiter also says what is wrong with a value that has no end.
            None => self.jiter.known_skip(first)?,
        }
        Ok(())
    }
}

impl<'a> Deref for Parser<'a> {
    type Target = Jiter<'a>;

    fn deref(&self) -> &Jiter<'a> {
        &self.jiter
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.jiter
    }
}

/// The place after the closing quote. `inside` is any place in the string.
pub fn end_of_string(json: &[u8], mut inside: usize) -> Option<usize> {
    while inside < json.len() {
        match quotes_in_block(json, inside) {
            0 => inside += BLOCK,
            quotes => return Some(inside + quotes.trailing_zeros() as usize + 1),
        }
    }
    None
}

/// Brackets of the other shape pair up among themselves, so they need no count.
fn end_of_brackets(json: &[u8], start: usize, [open, close]: [u8; 2]) -> Option<usize> {
    let (mut depth, mut outside) = (1, start + 1);
    while depth > 0 {
        let bracket = outside + memchr::memchr2(open, close, json.get(outside..)?)?;
        if has_odd_quotes(json, outside..bracket) {
            outside = end_of_string(json, bracket)?;
        } else {
            depth += if json[bracket] == open { 1 } else { -1 };
            outside = bracket + 1;
        }
    }
    Some(outside)
}

fn has_odd_quotes(json: &[u8], range: Range<usize>) -> bool {
    let in_block = |start: usize| quotes_in_block(json, start) << BLOCK.saturating_sub(range.end - start);
    let unpaired = range.clone().step_by(BLOCK).fold(0, |unpaired, start| unpaired ^ in_block(start));
    unpaired.count_ones() % 2 == 1
}

/// One bit for each byte from `start` on, set where a quote opens or closes a string.
#[inline(always)]
fn quotes_in_block(json: &[u8], start: usize) -> u32 {
    let window = start.checked_sub(2).and_then(|before| json.get(before..)?.first_chunk::<{ BLOCK + 2 }>());
    let Some(window) = window else { return quotes_one_by_one(json, start) };
    let is = |byte: u8, back: usize| {
        let block = window[2 - back..].first_chunk().copied().unwrap_or_default();
        u8x32::from_array(block).simd_eq(u8x32::splat(byte))
    };
    let (quotes, escaped) = (is(b'"', 0), is(b'\\', 1));
    // After two backslashes, a quote needs a longer look back.
    if (quotes & escaped & is(b'\\', 2)).any() {
        quotes_one_by_one(json, start)
    } else {
        (quotes & !escaped).to_bitmask()
    }
}

#[cold]
fn quotes_one_by_one(json: &[u8], start: usize) -> u32 {
    let quotes = memchr::memchr_iter(b'"', json.get(start..json.len().min(start + BLOCK)).unwrap_or_default());
    quotes.filter(|place| !is_escaped(json, start + place)).map(|place| 1 << place).sum()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
    use serde_json::Value;

    use super::*;

    fn text() -> impl Strategy<Value = String> {
        let characters = prop::sample::select(&['"', '\\', '\\', '[', ']', '{', '}', ',', 'a', 'é'][..]);
        vec(characters, 0..90).prop_map(String::from_iter)
    }

    fn value() -> impl Strategy<Value = Value> {
        prop_oneof![text().prop_map(Value::from), Just(Value::from(7))].prop_recursive(4, 24, 4, |inner| {
            let map = vec((text(), inner.clone()), 0..4).prop_map(Value::from_iter);
            prop_oneof![vec(inner, 0..4).prop_map(Value::from), map]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_skip_ends_where_the_value_does(skipped in value(), following in value()) {
            let rest = format!(",{following}]");
            let json = format!("{skipped}{rest}");
            let mut parser = Parser::new(json.as_bytes());
            let first = parser.peek().unwrap();
            parser.skip_unchecked(first).unwrap();
            prop_assert_eq!(parser.rest(), rest.as_bytes());
        }
    }

    #[test]
    fn a_value_without_an_end_is_an_error_at_its_place_in_the_whole_text() {
        let json = br#"["skipped",{"a":"}"#;
        let mut parser = Parser::new(json);
        parser.next_array().unwrap();
        parser.skip_unchecked(Peek::String).unwrap();
        parser.array_step().unwrap();
        let error = parser.skip_unchecked(Peek::Object).unwrap_err();
        assert_eq!(parser.locate(error).offset, json.len());
    }
}
