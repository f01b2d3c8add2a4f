//! Reads JSON into a document.

mod parser;

use jiter::{Jiter, JiterError, Peek};
pub use parser::{Parser, end_of_string};

use super::{
    Document, Shape, Span, SyntaxError,
    builder::{Author, Builder, Kept},
};

/// The most values that one object may hold. Of a larger one from the API server, only so many are kept.
pub const MAX_VALUES: usize = 300_000;
/// What is kept even past that limit, in the top two levels: enough to tell which object it is, and whether it is on
/// its way out.
const IDENTITY_KEYS: [&str; 7] =
    ["apiVersion", "kind", "metadata", "name", "namespace", "resourceVersion", "deletionTimestamp"];

/// Reads the parser's next value as an object from the API server, and leaves the parser after it.
pub fn read_object(parser: &mut Parser, source_bytes: usize) -> Result<Document, SyntaxError> {
    JsonReader { builder: Builder::new(Author::ApiServer, source_bytes), max_values: MAX_VALUES }.document(parser)
}

/// Reads a whole object from the API server. `None` if it nests too deep.
pub fn read_stored(json: &[u8]) -> Option<Document> {
    read_object(&mut Parser::new(json), json.len()).ok()
}

/// The `spec.replicas` of an object from the API server, without the cost of reading the rest.
pub fn stored_replicas(json: &[u8]) -> Option<i32> {
    let mut parser = Parser::new(json);
    for key in ["spec", "replicas"] {
        let mut is_found = parser.next_object().ok()?? == key;
        while !is_found {
            skip_entries(&mut parser).ok()?;
            is_found = parser.next_key().ok()?? == key;
        }
    }
    str::from_utf8(parser.next_number_bytes().ok()?).ok()?.parse().ok()
}

/// Skips a value. If it is a map, that goes entry by entry, since the list of managed fields is dense with braces.
fn skip_entries(parser: &mut Parser) -> Result<(), SyntaxError> {
    let first = parser.peek()?;
    if first != Peek::Object {
        return parser.skip_unchecked(first);
    }
    let mut has_entry = parser.next_object_bytes()?.is_some();
    while has_entry {
        let first = parser.peek()?;
        parser.skip_unchecked(first)?;
        has_entry = parser.next_key_bytes()?.is_some();
    }
    Ok(())
}

/// Reads a file of one or more JSON values. Of each that may be an object, only what `keep` makes of it stays in memory.
pub fn read_file<T>(text: &str, keep: impl Fn(Document) -> Option<T>) -> Result<Vec<T>, SyntaxError> {
    let mut parser = Parser::new(text.as_bytes());
    let mut kept = Vec::new();
    while parser.finish().is_err() {
        if may_be_object(&mut Jiter::clone(&parser))? {
            let reader = JsonReader { builder: Builder::new(Author::Person, 2048), max_values: usize::MAX };
            kept.extend(keep(reader.document(&mut parser)?));
        } else {
            parser.next_skip()?;
        }
    }
    Ok(kept)
}

/// Whether the next value has one of the keys that make a Kubernetes object, or a list of them.
fn may_be_object(parser: &mut Jiter<'_>) -> Result<bool, JiterError> {
    let mut next_key = if parser.peek()? == Peek::Object { parser.known_object()? } else { None };
    while let Some(key) = next_key {
        if matches!(key, "apiVersion" | "kind") {
            return Ok(true);
        }
        parser.next_skip()?;
        next_key = parser.next_key()?;
    }
    Ok(false)
}

struct JsonReader {
    builder: Builder,
    max_values: usize,
}

impl JsonReader {
    fn document(mut self, parser: &mut Parser) -> Result<Document, SyntaxError> {
        let first = parser.peek()?;
        self.value(parser, first)?;
        Ok(self.builder.finish())
    }

    fn skip(&self, parser: &mut Parser, first: Peek) -> Result<(), SyntaxError> {
        match self.builder.author {
            Author::ApiServer => parser.skip_unchecked(first),
            Author::Person => Ok(parser.known_skip(first)?),
        }
    }

    fn has_room(&self) -> bool {
        self.builder.len() <= self.max_values
    }

    fn has_room_for(&self, key: &str) -> bool {
        // The count stops a sender who repeats these keys.
        self.has_room()
            || (self.builder.depth() <= 2
                && IDENTITY_KEYS.contains(&key)
                && self.builder.len() - self.max_values <= 2 * IDENTITY_KEYS.len())
    }

    fn value(&mut self, parser: &mut Parser, first: Peek) -> Result<(), SyntaxError> {
        let start = parser.current_index();
        let (shape, text) = match first {
            Peek::String => (Shape::Text, self.builder.store(parser.known_str()?)),
            Peek::Object => return self.map(parser, start),
            Peek::Array => return self.list(parser, start),
            Peek::Null => (parser.known_null().map(|()| Shape::Null)?, Span::default()),
            Peek::True | Peek::False => match parser.known_bool(first)? {
                true => (Shape::True, self.builder.store("true")),
                false => (Shape::False, self.builder.store("false")),
            },
            _ => (Shape::Number, self.builder.store(&String::from_utf8_lossy(parser.known_number_bytes(first)?))),
        };
        self.builder.scalar(shape, text, start..parser.current_index());
        Ok(())
    }

    fn map(&mut self, parser: &mut Parser, start: usize) -> Result<(), SyntaxError> {
        self.builder.open(Shape::Map, start..start + 1)?;
        let mut next_key = parser.known_object()?;
        while let Some(key) = next_key {
            let kept = if self.has_room_for(key) { self.builder.kept_under(key) } else { Kept::Nothing };
            if kept == Kept::Nothing {
                let first = parser.peek()?;
                self.skip(parser, first)?;
            } else {
                self.builder.key(key);
                self.builder.ensure_room(parser.current_index())?;
                match parser.peek()? {
                    first @ (Peek::Object | Peek::Array) if kept == Kept::Scalar => self.skip(parser, first)?,
                    first => self.value(parser, first)?,
                }
            }
            next_key = parser.next_key()?;
        }
        self.builder.close();
        Ok(())
    }

    fn list(&mut self, parser: &mut Parser, start: usize) -> Result<(), SyntaxError> {
        self.builder.open(Shape::List, start..start + 1)?;
        let mut next_item = parser.known_array()?;
        while let Some(first) = next_item {
            if self.has_room() {
                self.builder.ensure_room(parser.current_index())?;
                self.value(parser, first)?
            } else {
                self.skip(parser, first)?
            }
            next_item = parser.array_step()?;
        }
        self.builder.close();
        Ok(())
    }
}

impl From<JiterError> for SyntaxError {
    fn from(error: JiterError) -> Self {
        Self { cause: error.error_type.to_string(), offset: error.index }
    }
}
