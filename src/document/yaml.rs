//! Reads YAML into documents as kubectl does: split at `---` lines, YAML 1.1 scalars, anchors and merge keys.

use std::{borrow::Cow, ops::Range};

use granit_parser::{Event, Parser, ScalarStyle};

use super::{
    Document, Shape, SyntaxError,
    builder::{Author, Builder},
    placeholder, yaml_leniency, yaml_scalar,
};

/// Aliases may repeat this many values in a file, and one more for each byte of it.
pub const ALIAS_ALLOWANCE: usize = 1_000_000;
const KEY_IS_NO_TEXT: &str = "a key must be plain text";

/// Reads every document of a stream. A broken one does not hide the others.
pub fn read_file(text: &str) -> Vec<Result<Document, SyntaxError>> {
    let alias_share = alias_share(text);
    split_documents(text).map(|part| read_document(text, part.start, &text[part], alias_share)).collect()
}

/// Each document's part of [`ALIAS_ALLOWANCE`].
pub(super) fn alias_share(text: &str) -> usize {
    ALIAS_ALLOWANCE / split_documents(text).count().max(1)
}

/// Each part but the first holds its `---` line.
pub(super) fn split_documents(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_separator = move |at: &usize| {
        *at > 0
            && matches!(bytes[at - 1], b'\n' | b'\r')
            && bytes.get(at + 3).is_none_or(|next| next.is_ascii_whitespace() || *next == b'#')
    };
    let separators = memchr::memmem::find_iter(bytes, "---").filter(is_separator);
    separators.map(Some).chain([None]).scan(0, move |start, separator| {
        let end = separator.map_or(text.len(), |separator| {
            // A directive such as `%YAML 1.1` belongs to the document after it.
            let lines_above = text[*start..separator].split_inclusive('\n').rev();
            separator - lines_above.take_while(|line| line.starts_with('%')).map(str::len).sum::<usize>()
        });
        Some(std::mem::replace(start, end)..end)
    })
}

/// `yaml` stands for the text of the file from `start` on.
pub(super) fn read_document(file: &str, start: usize, yaml: &str, alias_share: usize) -> Result<Document, SyntaxError> {
    let parse = |yaml: &str, is_rewritten: bool| -> Result<Document, SyntaxError> {
        let mut reader = YamlReader {
            file,
            is_rewritten,
            key_end: 0,
            builder: Builder::new(Author::Person, yaml.len() * 4),
            frames: Vec::with_capacity(16),
            anchors: foldhash::HashMap::default(),
            anchored_texts: foldhash::HashMap::default(),
            alias_allowance: yaml.len() + alias_share,
        };
        let offset = |marker: &granit_parser::Marker| start + marker.byte_offset().unwrap_or_default();
        let mut parser = Parser::new_from_str(yaml);
        // An event with its span is 256 bytes, so it is borrowed where the parser left it.
        while let Some(parsed) = &parser.next_event() {
            match parsed {
                Ok((event, span)) => reader.event(event, offset(&span.start)..offset(&span.end))?,
                Err(error) => return Err(SyntaxError { cause: error.info(), offset: offset(error.marker()) }),
            }
        }
        Ok(reader.builder.finish())
    };
    let mut yaml = Cow::from(yaml);
    for _ in 0..yaml_leniency::MAX_REWRITES {
        match parse(&yaml, matches!(yaml, Cow::Owned(_))) {
            Ok(document) => return Ok(document),
            Err(error) => yaml = yaml_leniency::rewritten(&yaml, error.offset - start).ok_or(error)?.into(),
        }
    }
    parse(&yaml, true)
}

/// What an open map or list expects next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Frame {
    Item,
    Key,
    Value,
    /// The value of a `<<` key, which will be this node.
    Merge(u32),
}

struct YamlReader<'a> {
    file: &'a str,
    /// The parser reads a rewritten copy of the file.
    is_rewritten: bool,
    /// Where the latest key ends in the file.
    key_end: usize,
    builder: Builder,
    frames: Vec<Frame>,
    anchors: foldhash::HashMap<usize, u32>,
    /// The anchored scalars, for an alias that stands as a key.
    anchored_texts: foldhash::HashMap<usize, String>,
    alias_allowance: usize,
}

impl YamlReader<'_> {
    fn event(&mut self, event: &Event<'_>, source: Range<usize>) -> Result<(), SyntaxError> {
        let offset = source.start;
        self.builder.ensure_room(offset)?;
        let fault = |cause: &str| Err(SyntaxError { cause: cause.into(), offset });
        let wants_key = self.frames.last() == Some(&Frame::Key);
        match *event {
            // Text copied from a web page. As YAML it is valid, and means something else.
            Event::Scalar { ref value, .. } if wants_key && value.starts_with('\u{a0}') => {
                fault("the indentation is not plain spaces")
            }
            Event::Scalar { ref value, style, anchor_id, .. } if wants_key => {
                let value = self.scalar_text(value, anchor_id, &source);
                let is_merge = value == "<<" && matches!(style, ScalarStyle::Plain { .. });
                self.key(&value, if is_merge { Frame::Merge(self.builder.len() as u32) } else { Frame::Value }, source);
                Ok(())
            }
            Event::Alias { anchor_id, .. } if wants_key => {
                let Some(key) = self.anchored_texts.get(&anchor_id).cloned() else { return fault(KEY_IS_NO_TEXT) };
                self.charge(key.len(), offset)?;
                self.key(&key, Frame::Value, source);
                Ok(())
            }
            Event::MappingStart { .. } | Event::SequenceStart { .. } if wants_key => fault(KEY_IS_NO_TEXT),
            Event::DocumentStart { .. } if self.builder.len() > 0 => {
                fault("a second document needs a `---` line before it")
            }
            Event::Scalar { ref value, style, anchor_id, ref tag, .. } => {
                let value = self.scalar_text(value, anchor_id, &source);
                let is_typed = match tag.as_ref().and_then(|tag| tag.core_suffix()) {
                    Some(suffix) => matches!(suffix, "int" | "float" | "bool" | "null"),
                    None => matches!(style, ScalarStyle::Plain { .. }),
                };
                let (shape, text) =
                    if is_typed { yaml_scalar::resolve(&value) } else { (Shape::Text, (&*value).into()) };
                let shape =
                    if shape == Shape::Null && self.has_value_in_comment() { Shape::Placeholder } else { shape };
                self.anchor(anchor_id);
                let text = self.builder.store(&text);
                self.builder.scalar(shape, text, source);
                self.value_ends(offset)
            }
            Event::MappingStart { anchor_id, .. } => self.open(Shape::Map, Frame::Key, anchor_id, source),
            Event::SequenceStart { anchor_id, .. } => self.open(Shape::List, Frame::Item, anchor_id, source),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                self.builder.close();
                self.frames.pop();
                self.value_ends(offset)
            }
            Event::Alias { anchor_id, .. } => {
                let Some(&node) = self.anchors.get(&anchor_id) else {
                    return fault("an alias must name a value, not a key");
                };
                self.charge_for_copy(node, offset)?;
                self.builder.copy(node, offset)?;
                self.value_ends(offset)
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn scalar_text<'t>(&mut self, parsed: &'t str, anchor_id: usize, source: &Range<usize>) -> Cow<'t, str> {
        let text = match self.is_rewritten.then(|| self.file.get(source.clone())).flatten() {
            Some(written) => yaml_leniency::restored(parsed, written),
            None => parsed.into(),
        };
        if anchor_id != 0 {
            self.anchored_texts.insert(anchor_id, text.to_string());
        }
        text
    }

    fn has_value_in_comment(&self) -> bool {
        self.frames.last() == Some(&Frame::Value)
            && self.file.get(self.key_end..).is_some_and(placeholder::stands_in_comment)
    }

    fn key(&mut self, key: &str, next: Frame, source: Range<usize>) {
        self.key_end = source.end;
        self.frames.pop();
        self.frames.push(next);
        self.builder.key(key);
        self.builder.key_source(source);
    }

    fn anchor(&mut self, anchor_id: usize) {
        if anchor_id != 0 {
            self.anchors.insert(anchor_id, self.builder.len() as u32);
        }
    }

    fn open(&mut self, shape: Shape, frame: Frame, anchor_id: usize, source: Range<usize>) -> Result<(), SyntaxError> {
        self.anchor(anchor_id);
        self.frames.push(frame);
        self.builder.open(shape, source)
    }

    #[inline(always)]
    fn value_ends(&mut self, offset: usize) -> Result<(), SyntaxError> {
        let Some(frame) = self.frames.last_mut().filter(|frame| **frame != Frame::Item) else { return Ok(()) };
        if let Frame::Merge(node) = std::mem::replace(frame, Frame::Key) {
            self.charge_for_copy(node, offset)?;
            self.builder.merge(node, offset)?;
        }
        Ok(())
    }

    fn charge_for_copy(&mut self, node: u32, offset: usize) -> Result<(), SyntaxError> {
        let inside_itself = || SyntaxError { cause: "an alias stands inside its own anchor".into(), offset };
        self.charge(self.builder.size_of(node).ok_or_else(inside_itself)?, offset)
    }

    fn charge(&mut self, size: usize, offset: usize) -> Result<(), SyntaxError> {
        let cause =
            || format!("YAML aliases expand to too many values; a file's documents share a limit of {ALIAS_ALLOWANCE}");
        self.alias_allowance =
            self.alias_allowance.checked_sub(size).ok_or_else(|| SyntaxError { cause: cause(), offset })?;
        Ok(())
    }
}
