//! Traces a value in rendered output back to the line that a person would edit.

mod helm;
mod kustomize;

use std::{
    cell::OnceCell,
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::HashMap;

use super::{chart::SOURCE_MARK, paths, signs};
use crate::{
    cli::input::{File, Recipe, STDIN_NAME},
    document::{Document, Field, Value, yaml},
    values::Step,
};

/// Reads each source file once.
#[derive(Default)]
pub struct Tracer {
    sources: HashMap<PathBuf, Rc<Source>>,
}

pub struct Source {
    pub name: Arc<str>,
    pub text: String,
    documents: OnceCell<Vec<Document>>,
}

pub struct Spot {
    pub source: Rc<Source>,
    /// `None` if only the file is known.
    pub range: Option<Range<usize>>,
}

/// A value of a rendered object.
struct Sought<'a> {
    object: Field<'a>,
    value: Field<'a>,
    steps: Vec<Step<'a>>,
}

impl Tracer {
    /// Whether its objects were made from other files.
    pub fn can_trace(file: &File) -> bool {
        file.rendered.is_some() || (&*file.name == STDIN_NAME && file.text.contains(SOURCE_MARK))
    }

    /// Where `node` of an object in such a file comes from. `None` if the file is its own source.
    pub fn trace(&mut self, file: &File, object: Field, node: u32) -> Option<Spot> {
        let sought = || {
            let value = find_node(object, node);
            Sought { object, value, steps: value.steps().collect() }
        };
        let template = || helm::template_above(&file.text, object.get("kind").source_range().start);
        match file.rendered.as_ref().map(|rendered| &rendered.recipe) {
            Some(Recipe::Kustomization { file, patches, resources }) => {
                Some(kustomize::trace(self, &sought(), patches, resources).unwrap_or_else(|| self.whole(file)))
            }
            Some(Recipe::Chart { folder, values }) => {
                Some(helm::trace(self, &sought(), folder, template().unwrap_or_default(), values.as_deref()))
            }
            None => template().map(|it| helm::trace_piped(self, &sought(), it)),
        }
    }

    fn source(&mut self, path: &Path) -> Rc<Source> {
        Rc::clone(self.sources.entry(path.into()).or_insert_with(|| Source::new(path, signs::text_of(path))))
    }

    fn whole(&mut self, path: &Path) -> Spot {
        Spot { source: self.source(path), range: None }
    }
}

impl Source {
    fn new(path: &Path, text: String) -> Rc<Self> {
        Rc::new(Self { name: paths::tidy(path).to_string_lossy().into(), text, documents: OnceCell::new() })
    }

    fn documents(&self) -> &[Document] {
        self.documents.get_or_init(|| yaml::read_file(&self.text).into_iter().flatten().collect())
    }

    fn spot(self: &Rc<Self>, range: Range<usize>) -> Spot {
        Spot { source: Rc::clone(self), range: Some(range) }
    }
}

impl Sought<'_> {
    fn is_scalar(&self) -> bool {
        !matches!(self.value.value(), Value::Map | Value::List | Value::Absent)
    }

    /// Whether a source's value is this one. A list or a map is taken on trust, since it may have been merged.
    fn is(&self, other: Field) -> bool {
        if self.is_scalar() { other.literal() == self.value.literal() } else { other.value() == self.value.value() }
    }
}

fn children(field: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    field.entries().map(|(_, value)| value).chain(field.items())
}

/// The nodes below a value are numbered on from its own.
fn find_node(mut field: Field<'_>, node: u32) -> Field<'_> {
    let holds = |child: &Field| (child.node()..child.node() + child.value_count() as u32).contains(&node);
    while let Some(child) = children(field).find(holds) {
        field = child;
    }
    field
}
