//! Reads one file into the objects that we know.

use std::{
    fmt,
    io::{self, Read},
    sync::Arc,
};

use anyhow::ensure;

use super::{Input, Locator, Position, Reading, Rendered, broken};
use crate::{
    document::{self, BrokenDocument, Document, ObjectIndex, SyntaxError, json, yaml},
    families::{self, Kind},
    model::kind::Scope,
    values::names::split_api_version,
};

const MAX_FILE_MEBIBYTES: u64 = 256;
/// A larger `.json` file that is no JSON is not tried as YAML, whose parser holds all of a value in braces.
const MAX_RETRIED_BYTES: usize = 4 << 20;
/// A manifest names a kind within so many bytes.
const OPENING_BYTES: u64 = 1 << 20;
/// So many broken documents of one file are named.
const MAX_PROBLEMS: usize = 20;
const RENDER_FIRST: &str = "render it first, as in `helm template . | scalegate check -`";

#[derive(Default)]
pub struct File {
    pub name: Arc<str>,
    pub text: String,
    /// Each document that holds objects of a kind that we read, with those objects.
    pub documents: Vec<(Document, Vec<(&'static Kind, ObjectIndex)>)>,
    pub problems: Vec<Problem>,
    pub skip: Option<Skip>,
    pub reading: Reading,
    /// What the text was made from, if it is a renderer's output.
    pub rendered: Option<Arc<Rendered>>,
}

/// Something that could not be read.
#[derive(Clone)]
pub struct Problem {
    pub file: Arc<str>,
    pub position: Option<Position>,
    pub cause: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Template,
    KustomizePatch,
    /// It cannot be read, and shows no sign of an autoscaler or a workload.
    Unrelated,
}

impl File {
    pub fn read(input: &Input) -> Self {
        let mut file = Self { name: input.path().to_string_lossy().into(), ..Self::default() };
        if matches!(input, Input::Stdin | Input::Named(_)) {
            file.join();
        }
        match (input, Self::text_of(input)) {
            (Input::Skipped(_, skip), _) => file.skip = Some(*skip),
            (Input::Found(path), Err(_)) if opening_of(path).is_ok_and(|text| !text.contains("apiVersion")) => {
                file.skip = Some(Skip::Unrelated)
            }
            (Input::Stdin, Ok(text)) if text.trim().is_empty() => {
                let cause = "it is empty; did the command before the pipe fail?".into();
                file.problems.push(Problem { file: Arc::clone(&file.name), position: None, cause })
            }
            // Most files of a repository are none of ours, and need no parser to show it.
            (Input::Found(_), Ok(text)) if !text.contains("kind") && !text.contains("apiVersion") => {}
            (_, Err(error)) => {
                file.problems.push(Problem { file: Arc::clone(&file.name), position: None, cause: error.to_string() })
            }
            (_, Ok(text)) => {
                file.parse(&text, input);
                if !file.documents.is_empty() || file.skip == Some(Skip::Template) {
                    file.text = text;
                }
            }
        }
        file
    }

    /// The objects that the file would hold with another text.
    pub fn with_text(&self, text: String) -> Self {
        let mut file = Self { name: Arc::clone(&self.name), reading: self.reading, ..Self::default() };
        file.parse(&text, &Input::Named((*self.name).into()));
        Self { text, ..file }
    }

    /// Takes a loose file to be deployed with the rest of its set.
    pub fn join(&mut self) {
        if self.reading == Reading::Loose {
            self.reading = Reading::Joined;
        }
    }

    pub fn text_of(input: &Input) -> anyhow::Result<String> {
        let limit = MAX_FILE_MEBIBYTES << 20;
        let (reader, size): (Box<dyn Read>, u64) = match input {
            Input::Skipped(..) => return Ok(String::new()),
            Input::Rendered(rendered) => return Ok(rendered.text.clone()),
            Input::Unreachable(_, cause) => anyhow::bail!("{cause}"),
            Input::Stdin => (Box::new(io::stdin()), 0),
            Input::Named(path) | Input::Found(path) => {
                let file = std::fs::File::open(path)?;
                let size = file.metadata()?.len();
                (Box::new(file), size)
            }
        };
        let mut bytes = Vec::new();
        if size <= limit {
            bytes.reserve_exact(size as usize + 1);
            reader.take(limit + 1).read_to_end(&mut bytes)?;
        }
        ensure!(
            size.max(bytes.len() as u64) <= limit,
            "it is larger than the limit of {MAX_FILE_MEBIBYTES} MiB; split it"
        );
        Ok(document::decode(&bytes)?)
    }

    fn parse(&mut self, text: &str, input: &Input) {
        let mut locator = Locator::new(text);
        // As for kubectl, a brace starts JSON, unless the text turns out to be YAML in flow style.
        let is_yaml = || text.len() <= MAX_RETRIED_BYTES && yaml::read_kept(text, |_| None::<()>).next().is_none();
        match text.trim_start().starts_with(['{', '[']).then(|| json::read_file(text, with_objects)) {
            Some(Ok(documents)) => self.documents = documents,
            Some(Err(error)) if input.is_json() && !is_yaml() => {
                self.note_broken(BrokenDocument { error, source: 0..text.len() }, text, input, &mut locator)
            }
            _ => yaml::read_kept(text, with_objects).for_each(|document| match document {
                Ok(document) => self.documents.push(document),
                Err(document) => self.note_broken(document, text, input, &mut locator),
            }),
        }
    }

    fn note_broken(&mut self, document: BrokenDocument, text: &str, input: &Input, locator: &mut Locator) {
        let BrokenDocument { error: SyntaxError { mut cause, offset }, source } = document;
        let (written, within) = (&text[source.clone()], offset.saturating_sub(source.start));
        let is_template = broken::is_at_template_action(written, within);
        if matches!(input, Input::Found(_)) {
            if is_template {
                self.skip = Some(Skip::Template);
                return;
            } else if !broken::may_be_ours(written) {
                self.skip.get_or_insert(Skip::Unrelated);
                return;
            }
        }
        let is_advice_given = || self.problems.iter().any(|problem| problem.cause.ends_with(RENDER_FIRST));
        if self.problems.len() >= MAX_PROBLEMS || is_advice_given() {
            return;
        }
        if is_template {
            cause = format!("{cause}; if this is a template, {RENDER_FIRST}");
        } else if broken::is_at_no_break_space(written, within) {
            cause = format!("{cause}; retype the no-break spaces here as plain ones");
        }
        self.problems.push(Problem { file: Arc::clone(&self.name), position: Some(locator.position(offset)), cause });
    }
}

/// The start of a file that is too large or in a strange encoding, as far as it is ASCII.
fn opening_of(path: &std::path::Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect())
}

/// `None` for a document without an object of a kind that we read.
fn with_objects(mut document: Document) -> Option<(Document, Vec<(&'static Kind, ObjectIndex)>)> {
    let objects = document.split_lists().into_iter();
    let objects: Vec<_> = objects.filter_map(|index| Some((kind_of(&document, index)?, index))).collect();
    (!objects.is_empty()).then_some((document, objects))
}

fn kind_of(document: &Document, index: ObjectIndex) -> Option<&'static Kind> {
    let root = document.object(index);
    let kind = families::find_meant_kind(split_api_version(root.api_version().text()?).0, root.kind()?)?;
    let Scope::OneObject { namespace, name } = kind.api.scope else { return Some(kind) };
    let metadata = root.get("metadata");
    (metadata.get("name").literal() == name && [namespace, ""].contains(&metadata.get("namespace").literal()))
        .then_some(kind)
}

impl Skip {
    /// What the files are, and how to check them anyway.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Template => ("template", "pipe in the rendered output: helm template . | scalegate check -"),
            Self::KustomizePatch => {
                ("kustomize patch file", "pipe in the rendered output: kubectl kustomize . | scalegate check -")
            }
            Self::Unrelated => ("broken file", "what is broken shows no autoscaler; name the file to see the fault"),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position { line, column }) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}
