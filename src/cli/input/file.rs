//! Reads one file into the objects that we know.

use std::{
    fmt,
    io::{self, Read},
    sync::Arc,
};

use anyhow::ensure;

use super::{Input, Locator, Position, Reading};
use crate::{
    document::{self, Document, ObjectIndex, SyntaxError, json, yaml},
    families::{self, Kind},
    model::kind::Scope,
    values::names::split_api_version,
};

const MAX_FILE_MEBIBYTES: u64 = 256;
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
}

impl File {
    pub fn read(input: &Input) -> Self {
        let mut file = Self { name: input.path().to_string_lossy().into(), ..Self::default() };
        match (input, Self::text_of(input)) {
            (Input::Skipped(_, skip), _) => file.skip = Some(*skip),
            (_, Err(error)) => {
                file.problems.push(Problem { file: Arc::clone(&file.name), position: None, cause: error.to_string() })
            }
            (_, Ok(text)) => {
                file.text = text;
                let errors = file.parse(input);
                file.explain_errors(errors, input);
            }
        }
        file
    }

    /// The objects that the file would hold with another text.
    pub fn with_text(&self, text: String) -> Self {
        let mut file = Self { name: Arc::clone(&self.name), text, reading: self.reading, ..Self::default() };
        file.parse(&Input::Named((*self.name).into()));
        file
    }

    /// Frees the memory of a file whose set is judged.
    pub fn forget_content(&mut self) {
        (self.text, self.documents) = Default::default();
    }

    pub(super) fn text_of(input: &Input) -> anyhow::Result<String> {
        let limit = MAX_FILE_MEBIBYTES << 20;
        let (reader, size): (Box<dyn Read>, u64) = match input {
            Input::Skipped(..) => return Ok(String::new()),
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

    fn parse(&mut self, input: &Input) -> Vec<SyntaxError> {
        // As for kubectl, a brace starts JSON, unless the text turns out to be YAML in flow style.
        let documents = match self.text.trim_start().starts_with('{').then(|| json::read_file(&self.text)) {
            Some(Ok(documents)) => documents.into_iter().map(Ok).collect(),
            Some(Err(error)) if input.is_json() && yaml::read_file(&self.text).iter().any(Result::is_err) => {
                vec![Err(error)]
            }
            _ => yaml::read_file(&self.text),
        };
        let mut errors = Vec::new();
        for mut document in
            documents.into_iter().filter_map(|document| document.map_err(|error| errors.push(error)).ok())
        {
            let objects = document.split_lists().into_iter();
            let objects: Vec<_> = objects.filter_map(|index| Some((kind_of(&document, index)?, index))).collect();
            if !objects.is_empty() {
                self.documents.push((document, objects));
            }
        }
        errors
    }

    fn explain_errors(&mut self, errors: Vec<SyntaxError>, input: &Input) {
        if errors.is_empty() {
            return;
        }
        let is_found = matches!(input, Input::Found(_));
        let is_template = errors.iter().take(MAX_PROBLEMS).any(|error| is_at_template_action(&self.text, error.offset));
        // Editors' and compilers' settings are often JSON with comments.
        let is_other_json = input.is_json() && !self.text.contains("apiVersion");
        if is_found && (is_template || is_other_json) {
            self.documents.clear();
            self.skip = is_template.then_some(Skip::Template);
            return;
        }
        let mut locator = Locator::new(&self.text);
        for SyntaxError { cause, offset } in errors.into_iter().take(if is_template { 1 } else { MAX_PROBLEMS }) {
            let cause = match lines_up_to(&self.text, offset) {
                _ if is_template => format!("{cause}; if this is a template, {RENDER_FIRST}"),
                lines if lines.iter().any(|line| line.contains('\u{a0}')) => {
                    format!("{cause}; retype the no-break spaces here as plain ones")
                }
                _ => cause,
            };
            self.problems.push(Problem {
                file: Arc::clone(&self.name),
                position: Some(locator.position(offset)),
                cause,
            });
        }
    }
}

fn kind_of(document: &Document, index: ObjectIndex) -> Option<&'static Kind> {
    let root = document.object(index);
    let kind = families::find_meant_kind(split_api_version(root.api_version().text()?).0, root.kind()?)?;
    let Scope::OneObject { namespace, name } = kind.api.scope else { return Some(kind) };
    let metadata = root.get("metadata");
    (metadata.get("name").literal() == name && [namespace, ""].contains(&metadata.get("namespace").literal()))
        .then_some(kind)
}

/// Whether a syntax error is on a line with a template action, or just below a line that starts with one.
/// Braces elsewhere prove nothing: alert rules and dashboards are full of them.
fn is_at_template_action(text: &str, offset: usize) -> bool {
    let [line, above @ ..] = lines_up_to(text, offset);
    ["{{", "{%"]
        .iter()
        .any(|opener| line.contains(opener) || above.iter().any(|line| line.trim_start().starts_with(opener)))
}

/// The line at `offset`, then the two above it. A parser often notices a fault a line late.
fn lines_up_to(text: &str, offset: usize) -> [&str; 3] {
    let offset = text.floor_char_boundary(offset);
    let mut lines = text[..text[offset..].find('\n').map_or(text.len(), |at| offset + at)].rsplit('\n');
    std::array::from_fn(|_| lines.next().unwrap_or_default())
}

impl Skip {
    /// What the files are, and how to check them anyway.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Template => ("template", "helm template . | scalegate check -"),
            Self::KustomizePatch => ("kustomize patch file", "kubectl kustomize . | scalegate check -"),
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
