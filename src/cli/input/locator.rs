//! Turns byte offsets into lines, columns and excerpts.

use std::ops::Range;

use crate::{model::finding::Finding, values::text::one_line};

/// An excerpt has at most this many bytes before its mark, in it, and after it. Minified JSON is one long line.
const EXCERPT_PART_BYTES: usize = 120;

/// Both count from 1, and the column in characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A source line, safe to print, and the bytes of it to mark.
pub struct Excerpt {
    pub text: String,
    pub mark: Range<usize>,
}

impl Excerpt {
    /// Whether the line holds no value but a plain number, or one that the message quotes anyway.
    pub fn shows_no_more_than(&self, finding: &Finding) -> bool {
        let Some((key, value)) = self.text.split_once(':') else { return false };
        let (key, value) =
            (key.trim_start_matches([' ', '-']).trim_matches('"'), value.trim_matches([' ', ',', '"', '\'']));
        let is_count = !key.contains('/')
            && !finding.field.as_str().contains("metadata")
            && value.len() < 6
            && value.parse::<i32>().is_ok();
        let is_quoted = finding.message.contains(&format!("\"{value}\""));
        key.chars().all(|it| it.is_ascii_alphanumeric() || "./-_".contains(it))
            && (["", "{", "["].contains(&value) || is_count || is_quoted)
    }
}

/// Moves forward through a text, so that rising offsets cost one pass in all.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, position: Position { line: 1, column: 1 } }
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let bytes = self.text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', &bytes[self.offset..offset]).map(|at| self.offset + at);
        let mut line_start = self.offset;
        for at in breaks.filter(|at| !bytes[*at..].starts_with(b"\r\n")) {
            self.position = Position { line: self.position.line + 1, column: 1 };
            line_start = at + 1;
        }
        self.position.column += self.text[line_start..offset].chars().count();
        self.offset = offset;
        self.position
    }

    pub fn excerpt(&self, mark: Range<usize>) -> Excerpt {
        let boundary = |offset: usize| self.text.floor_char_boundary(offset);
        let start = boundary(mark.start);
        let before = &self.text[boundary(start.saturating_sub(EXCERPT_PART_BYTES))..start];
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let rest =
            self.text[start..boundary(start + 2 * EXCERPT_PART_BYTES)].split(['\n', '\r']).next().unwrap_or_default();
        let (marked, after) = rest.split_at(rest.floor_char_boundary(mark.len().min(EXCERPT_PART_BYTES)));
        let [before, marked, after] =
            [before, marked, after].map(|part| one_line(&part.replace('\t', " ")).into_owned());
        Excerpt { mark: before.len()..before.len() + marked.len(), text: before + &marked + &after }
    }
}
