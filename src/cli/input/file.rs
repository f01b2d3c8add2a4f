//! Reads one file into the objects that we know.

use std::{
    fmt,
    io::{self, Read},
    sync::Arc,
};

use anyhow::ensure;

use super::{
    Completion, Input, Locator, Planned, Position, Reading, Rendered, Written, broken,
    other_kinds::names_only_other_kinds,
};
use crate::document::{
    self, BrokenDocument, SyntaxError,
    parts::{self, Lists},
};

const MAX_FILE_MEBIBYTES: u64 = 256;
/// A larger `.json` file that is no JSON is not tried as YAML, whose parser holds all of a value in braces.
const MAX_RETRIED_BYTES: usize = 4 << 20;
/// A manifest names a kind within so many bytes.
const OPENING_BYTES: u64 = 1 << 20;
/// So many broken documents of one file are named.
const MAX_PROBLEMS: usize = 20;
const RENDER_FIRST: &str = "render it first, as in `helm template . | scalegate check -`";

pub struct File {
    pub name: Arc<str>,
    pub text: String,
    pub reading: Reading,
    pub completion: Option<Completion>,
    /// What the text was made from, if it is a renderer's output.
    pub rendered: Option<Arc<Rendered>>,
}

/// What was left unread of a file.
#[derive(Default)]
pub struct Remarks {
    pub name: Arc<str>,
    pub problems: Vec<Problem>,
    pub skip: Option<Skip>,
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

impl Planned {
    /// What `keep` makes of each object of a kind that we read. The file stays in memory only if that holds on to it.
    pub fn read<T: Send>(&self, keep: impl Fn(&Arc<File>, Written) -> T + Sync) -> (Vec<T>, Remarks) {
        let input = &self.input;
        let mut remarks = Remarks { name: input.path().to_string_lossy().into(), ..Remarks::default() };
        match (input, File::text_of(input)) {
            (Input::Skipped(_, skip), _) => remarks.skip = Some(*skip),
            (Input::Found(path), Err(_)) if opening_of(path).is_ok_and(|text| !text.contains("apiVersion")) => {
                remarks.skip = Some(Skip::Unrelated)
            }
            (Input::Stdin, Ok(text)) if text.trim().is_empty() => {
                remarks.add(None, "it is empty; did the command before the pipe fail?".into())
            }
            // Most files of a repository are no manifests, and need no parser to show it.
            (Input::Found(_), Ok(text)) if !text.contains("kind") && !text.contains("apiVersion") => {}
            (_, Err(error)) => remarks.add(None, error.to_string()),
            (_, Ok(text)) => {
                let rendered = if let Input::Rendered(rendered) = input { Some(Arc::clone(rendered)) } else { None };
                let name = Arc::clone(&remarks.name);
                let file = Arc::new(File { name, text, reading: self.reading, completion: self.completion, rendered });
                let kept = parse(&file.text, input, Lists::ByItem, &mut remarks, |written| keep(&file, written));
                return (kept, remarks);
            }
        }
        (Vec::new(), remarks)
    }
}

impl File {
    /// The objects that the file holds with this text, each in the whole of its document.
    pub fn objects_in(&self, text: &str) -> Vec<Written> {
        parse(text, &Input::Named((*self.name).into()), Lists::Whole, &mut Remarks::default(), |written| written)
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
        Ok(document::decode(bytes)?)
    }
}

fn parse<T: Send>(
    text: &str,
    input: &Input,
    lists: Lists,
    remarks: &mut Remarks,
    keep: impl Fn(Written) -> T + Sync,
) -> Vec<T> {
    let keep = |document, part| Written::all_in(document, part).map(&keep).collect();
    let (mut kept, mut locator) = (Vec::new(), Locator::new(text));
    // Most documents of a repository are none of ours, and need no parser to show it. In a file that the user names,
    // any broken document is an error.
    let is_wanted = |written: &str| !(matches!(input, Input::Found(_)) && names_only_other_kinds(written));
    // As for kubectl, a brace starts JSON, unless the text turns out to be YAML in flow style.
    let may_be_json = text.trim_start().starts_with(['{', '[']);
    if may_be_json && !is_wanted(text) {
        return kept;
    }
    let is_yaml = || {
        text.len() <= MAX_RETRIED_BYTES
            && parts::read_yaml(text, lists, &|_| true, &|_, _| vec![()]).all(|it| it.is_ok())
    };
    match may_be_json.then(|| parts::read_json(text, lists, &keep)) {
        Some(Ok(objects)) => kept = objects,
        Some(Err(error)) if input.is_json() && !is_yaml() => {
            remarks.note_broken(BrokenDocument { error, source: 0..text.len() }, text, input, &mut locator)
        }
        _ => parts::read_yaml(text, lists, &is_wanted, &keep).for_each(|document| match document {
            Ok(objects) => kept.extend(objects),
            Err(document) => remarks.note_broken(document, text, input, &mut locator),
        }),
    }
    kept
}

impl Remarks {
    fn add(&mut self, position: Option<Position>, cause: String) {
        self.problems.push(Problem { file: Arc::clone(&self.name), position, cause });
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
        self.add(Some(locator.position(offset)), cause);
    }
}

/// The start of a file that is too large or in a strange encoding, as far as it is ASCII.
fn opening_of(path: &std::path::Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect())
}

impl Skip {
    /// What the files are, and how to check them anyway.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Template => ("template", "pipe in the rendered output: helm template . | scalegate check -"),
            Self::KustomizePatch => {
                ("kustomize patch file", "pipe in the rendered output: kubectl kustomize . | scalegate check -")
            }
            Self::Unrelated => {
                ("broken file", "the broken part names no autoscaler; pass the file by name to see the error")
            }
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
