//! Fills a document from a parser's events.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Document, MAX_DEPTH, Node, Shape, Span, SyntaxError, placeholder::has_placeholder};

/// The most values in one document of a file. A list of real objects reaches the limit of a file's size first.
const MAX_DOCUMENT_VALUES: usize = 16_000_000;

/// Who wrote the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// Every value is final and every key unique.
    ApiServer,
    /// There may be placeholders and repeated keys.
    Person,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    Anything,
    /// A plain value, and no list or map.
    Scalar,
    Nothing,
}

pub struct Builder {
    document: Document,
    pub author: Author,
    /// The maps and lists not yet closed, each with its count of children.
    open: Vec<(u32, u32)>,
    /// While an object's `status` is open, how many maps and lists are, with it.
    status_depth: Option<usize>,
    key: Span,
    key_source: Option<Span>,
    /// What the rules read of the next value. The API server's JSON has lost the rest before it gets here.
    kept: Kept,
}

impl Builder {
    /// `source_bytes` only sizes the buffers.
    pub fn new(author: Author, source_bytes: usize) -> Self {
        let bytes = source_bytes.min(1 << 18);
        let document = Document { nodes: Vec::with_capacity(bytes / 48), text: String::with_capacity(bytes / 3) };
        Self {
            document,
            author,
            open: Vec::with_capacity(16),
            status_depth: None,
            key: Span::default(),
            key_source: None,
            kept: Kept::Anything,
        }
    }

    pub fn len(&self) -> usize {
        self.document.nodes.len()
    }

    /// Fails before a document of tiny values takes all memory.
    #[inline]
    pub fn ensure_room(&self, offset: usize) -> Result<(), SyntaxError> {
        if self.len() < MAX_DOCUMENT_VALUES {
            return Ok(());
        }
        Err(SyntaxError {
            cause: format!("a document has more than the limit of {MAX_DOCUMENT_VALUES} values"),
            offset,
        })
    }

    /// Names the next value.
    #[inline]
    pub fn key(&mut self, key: &str) {
        self.key = self.store(key);
        if self.author == Author::Person {
            self.kept = self.kept_under(key);
        }
    }

    /// Says where the key of the next value stands.
    pub fn key_source(&mut self, source: Range<usize>) {
        self.key_source = Some(Span::new(source));
    }

    /// What the rules read under `key` here. The rest is most of a stored object's bytes. It is hidden in every
    /// format, so a parser may as well skip it.
    #[inline(always)]
    pub fn kept_under(&self, key: &str) -> Kept {
        match key {
            "managedFields" if self.key_above(0) == Some("metadata") => Kept::Nothing,
            "kubectl.kubernetes.io/last-applied-configuration" => Kept::Nothing,
            // An APIService says nowhere else whether it is up.
            "conditions" => Kept::Anything,
            _ if self.status_depth == Some(self.open.len()) => Kept::Scalar,
            _ => Kept::Anything,
        }
    }

    /// The key of the open map, or of the one so many levels above it.
    fn key_above(&self, levels: usize) -> Option<&str> {
        let (index, _) = self.open.iter().rev().nth(levels)?;
        Some(self.document.str(self.document.nodes[*index as usize].key))
    }

    /// How many maps and lists are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Stores a scalar's text, for the `scalar` call that follows.
    #[inline]
    pub fn store(&mut self, text: &str) -> Span {
        self.document.store(text)
    }

    #[inline(always)]
    pub fn scalar(&mut self, shape: Shape, text: Span, source: Range<usize>) {
        let is_placeholder =
            self.author == Author::Person && shape == Shape::Text && has_placeholder(self.document.str(text));
        let source = match self.key_source {
            Some(key) if shape == Shape::Null => key,
            _ => Span::new(source),
        };
        self.push(if is_placeholder { Shape::Placeholder } else { shape }, text, source);
    }

    #[inline(always)]
    pub fn open(&mut self, shape: Shape, source: Range<usize>) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep(source.start));
        }
        let (index, is_status) = (self.len() as u32, self.document.has_text(self.key, "status"));
        self.push(shape, Span::default(), self.key_source.unwrap_or(Span::new(source)));
        self.open.push((index, 0));
        // An object is the document, or an item of a list.
        if is_status && (self.open.len() == 2 || self.key_above(2) == Some("items")) {
            self.status_depth.get_or_insert(self.open.len());
        }
        Ok(())
    }

    #[inline(always)]
    pub fn close(&mut self) {
        // The value of the last key may have been skipped.
        self.kept = Kept::Anything;
        self.status_depth.take_if(|depth| *depth == self.open.len());
        let Some((index, children)) = self.open.pop() else { return };
        let end = self.len() as u32;
        let node = &mut self.document.nodes[index as usize];
        node.end = end;
        if self.author == Author::Person && node.shape == Shape::Map && children > 1 && self.may_repeat_keys(index) {
            self.override_repeated_keys(index);
        }
    }

    pub fn finish(self) -> Document {
        self.document
    }

    /// How many nodes a copy of `index` adds. `None` while that node is still open.
    pub fn size_of(&self, index: u32) -> Option<usize> {
        let is_open = self.open.iter().any(|(open, _)| *open == index);
        if is_open { None } else { self.document.nodes.get(index as usize).map(|node| (node.end - index) as usize) }
    }

    /// Repeats a closed node as the next value.
    pub fn copy(&mut self, index: u32, offset: usize) -> Result<(), SyntaxError> {
        self.ensure_room(offset)?;
        let node = self.document.nodes[index as usize];
        if !matches!(node.shape, Shape::Map | Shape::List) {
            self.push(node.shape, node.text, node.source);
            return Ok(());
        }
        self.open(node.shape, node.source.range()).map_err(|_| too_deep(offset))?;
        self.copy_children(index, offset)?;
        self.close();
        Ok(())
    }

    /// Applies YAML's `<<`: the entries of the closed node, a map or a list of maps, join the open map.
    pub fn merge(&mut self, index: u32, offset: usize) -> Result<(), SyntaxError> {
        let maps: Vec<u32> = match self.document.nodes[index as usize].shape {
            Shape::List => self.document.children(index).map(|(child, _)| child).collect(),
            _ => vec![index],
        };
        // The first map of a list wins, so it comes last.
        for map in maps.into_iter().rev() {
            if self.document.nodes[map as usize].shape != Shape::Map {
                return Err(SyntaxError { cause: "`<<` takes a map or a list of maps".into(), offset });
            }
            self.copy_children(map, offset)?;
        }
        self.document.nodes[index as usize].is_hidden = true;
        Ok(())
    }

    fn copy_children(&mut self, index: u32, offset: usize) -> Result<(), SyntaxError> {
        let children: SmallVec<[(u32, Span); 8]> =
            self.document.children(index).map(|(child, node)| (child, node.key)).collect();
        for (child, key) in children {
            (self.key, self.kept) = (key, self.kept_under(self.document.str(key)));
            self.copy(child, offset)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, shape: Shape, text: Span, source: Span) {
        let mut key = std::mem::take(&mut self.key);
        self.key_source = None;
        let is_hidden = match std::mem::replace(&mut self.kept, Kept::Anything) {
            Kept::Anything => false,
            Kept::Scalar => matches!(shape, Shape::Map | Shape::List),
            Kept::Nothing => true,
        };
        let mut parent = 0;
        if let Some((index, children)) = self.open.last_mut() {
            parent = *index;
            if self.document.nodes[parent as usize].shape == Shape::List {
                key = Span { start: *children, end: *children };
            }
            *children += 1;
        }
        let end = self.len() as u32 + 1;
        self.document.nodes.push(Node { shape, is_object_root: false, is_hidden, key, text, parent, end, source });
    }

    /// The keys of most maps differ in their length or their last letter, which spares sorting them.
    fn may_repeat_keys(&self, map: u32) -> bool {
        let mut seen = 0_u128;
        self.document.children(map).any(|(_, node)| {
            let key = self.document.text.as_bytes().get(node.key.range()).unwrap_or_default();
            let bit = 1 << ((key.len() * 11 + key.last().map_or(0, |last| usize::from(*last))) % u128::BITS as usize);
            let was_seen = seen & bit != 0;
            seen |= bit;
            was_seen
        })
    }

    /// As in kubectl, the last of several entries with one key wins.
    fn override_repeated_keys(&mut self, map: u32) {
        let document = &self.document;
        let mut keys: SmallVec<[(usize, &str, u32); 12]> = document
            .children(map)
            .map(|(index, node)| (node.key.range().len(), document.str(node.key), index))
            .collect();
        keys.sort_unstable();
        let repeated: Vec<u32> = keys.windows(2).filter(|pair| pair[0].1 == pair[1].1).map(|pair| pair[0].2).collect();
        drop(keys);
        for index in repeated {
            self.document.nodes[index as usize].is_hidden = true;
        }
    }
}

fn too_deep(offset: usize) -> SyntaxError {
    SyntaxError { cause: format!("maps and lists nest deeper than the limit of {MAX_DEPTH}"), offset }
}
