//! Reads a file a part at a time.
//!
//! A decoded document is several times the size of its text. So whoever reads a large file takes what it needs of each
//! document, and keeps a [`Part`] with which to decode it again.

use std::ops::Range;

use jiter::Jiter;

use super::{BrokenDocument, Document, Span, SyntaxError, json, list_items, parallel, yaml};

/// A smaller `List` is decoded whole.
const MIN_SPLIT_BYTES: usize = 64 << 10;

/// Where a document, or an item of a `List`, stands in its file.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    source: Span,
    syntax: Syntax,
}

#[derive(Clone, Copy, Debug)]
enum Syntax {
    Yaml,
    /// With the dash before it.
    YamlItem,
    Json,
}

/// How a large `List` is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    Whole,
    /// Each item as a document of its own, if it reads the same that way.
    ByItem,
}

/// What `keep` makes of each document whose text `is_wanted`. A broken one does not hide the others.
pub fn read_yaml<T: Send>(
    text: &str,
    lists: Lists,
    is_wanted: &(impl Fn(&str) -> bool + Sync),
    keep: &(impl Fn(Document, Part) -> Vec<T> + Sync),
) -> impl Iterator<Item = Result<Vec<T>, BrokenDocument>> {
    let alias_share = yaml::alias_share(text);
    parallel::map_in_batches(yaml::split_documents(text), move |source| {
        if !is_wanted(&text[source.clone()]) {
            return Ok(Vec::new());
        }
        let kept = Part::new(source.clone(), Syntax::Yaml).read_kept(text, lists, alias_share, keep);
        kept.map_err(|error| BrokenDocument { error, source: source.clone() })
    })
}

/// The same for one or more JSON values, where nothing after a fault can be trusted.
pub fn read_json<T: Send>(
    text: &str,
    lists: Lists,
    keep: &(impl Fn(Document, Part) -> Vec<T> + Sync),
) -> Result<Vec<T>, SyntaxError> {
    joined(parallel::map_in_batches(split_json(text), |source| {
        Part::new(source.clone(), Syntax::Json).read_kept(text, lists, 0, keep)
    }))
}

/// A broken value runs to the end of the text.
fn split_json(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut parser, mut end) = (Jiter::new(text.as_bytes()), 0);
    std::iter::from_fn(move || {
        let start = end;
        if text[start..].trim_ascii_start().is_empty() {
            return None;
        }
        end = parser.next_skip().map_or(text.len(), |()| parser.current_index());
        Some(start..end)
    })
}

fn joined<T>(parts: impl Iterator<Item = Result<Vec<T>, SyntaxError>>) -> Result<Vec<T>, SyntaxError> {
    let mut all = Vec::new();
    for part in parts {
        all.extend(part?);
    }
    Ok(all)
}

impl Part {
    fn new(source: Range<usize>, syntax: Syntax) -> Self {
        Self { source: Span::new(source), syntax }
    }

    /// `text` is the file that gave this part, so it decodes as it did before.
    pub fn read_again(self, text: &str) -> Document {
        self.read(text, yaml::ALIAS_ALLOWANCE).unwrap_or_default()
    }

    fn read_kept<T: Send>(
        self,
        text: &str,
        lists: Lists,
        alias_share: usize,
        keep: &(impl Fn(Document, Self) -> Vec<T> + Sync),
    ) -> Result<Vec<T>, SyntaxError> {
        let read = |part: &Self, alias_share| Ok(keep(part.read(text, alias_share)?, *part));
        // An item may need another, through an alias. And only the whole tells where a fault is.
        if lists == Lists::ByItem
            && let Some(items) = self.items(text)
            && let item_share = alias_share / items.len().max(1)
            && let Ok(kept) = joined(parallel::map_in_batches(items.into_iter(), |item| read(item, item_share)))
        {
            return Ok(kept);
        }
        read(&self, alias_share)
    }

    /// `None` for anything but a large `List`.
    fn items(self, text: &str) -> Option<Vec<Self>> {
        let source = self.source.range();
        let (items, syntax) = match self.syntax {
            _ if source.len() < MIN_SPLIT_BYTES => return None,
            Syntax::Yaml => (list_items::in_yaml(text, source)?, Syntax::YamlItem),
            Syntax::Json => (list_items::in_json(text, source)?, Syntax::Json),
            Syntax::YamlItem => return None,
        };
        Some(items.into_iter().map(|item| Self::new(item, syntax)).collect())
    }

    fn read(self, text: &str, alias_share: usize) -> Result<Document, SyntaxError> {
        let (start, written) = (self.source.range().start, &text[self.source.range()]);
        match self.syntax {
            Syntax::Yaml => yaml::read_document(text, start, written, alias_share),
            Syntax::YamlItem => yaml::read_document(text, start, &written.replacen('-', " ", 1), alias_share),
            Syntax::Json => match json::read_file(written, Some) {
                Ok(mut documents) => Ok(moved(documents.pop().unwrap_or_default(), self.source.start)),
                Err(error) => Err(SyntaxError { offset: start + error.offset, ..error }),
            },
        }
    }
}

/// A document that was read from the text after `start`, with its places counted from the start of the file.
fn moved(mut document: Document, start: u32) -> Document {
    for node in &mut document.nodes {
        node.source = Span { start: start + node.source.start, end: start + node.source.end };
    }
    document
}
