//! A policy's `field`: a path in the syntax of Go's gjson.

use indoc::indoc;
use smallvec::SmallVec;

use crate::{
    document::Field,
    families::defaults::PolicyType,
    model::{
        claims::{Containers, Slot},
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
        workload::{ContainerRef, Side},
    },
    values::text::quoted,
};

pub static UNRESOLVABLE_PATH: Rule = Rule {
    id: "unresolvable-path",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A `field` is a path that simplescale's controller cannot follow.",
    why: "Write names and list indexes joined by dots, as in `containers.0.resources`. `#(name==\"app\")` picks a \
        list item by name, and `\\.` is a dot inside a name. Brackets, JSONPath and JSON pointers match nothing. A \
        well-formed path to a field that a built-in workload cannot have is a warning.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - field: spec.template.spec.containers[0].resources.requests.cpu
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - field: spec.template.spec.containers.0.resources.requests.cpu
    "},
};

const POD_SPEC: &str = "spec.template.spec.";

/// What a path points at, as far as we resolve it.
#[derive(Clone, Debug, PartialEq)]
pub enum PolicyPath<'a> {
    Replicas,
    /// `resource` still has its backslashes.
    Resource {
        container: ContainerRef,
        side: Side,
        resource: &'a str,
    },
    /// Well-formed, but a workload has no such place. Holds the fix.
    Misfit(&'static str),
    Other,
}

impl<'a> PolicyPath<'a> {
    pub(super) fn read(field: Field, text: &'a str, findings: &mut Findings) -> Option<Self> {
        let path = Self::parse(text);
        match path {
            Err(cause) => {
                let message = format!("the path {} matches no field: {cause}", quoted(text));
                let finding =
                    Finding::new(&UNRESOLVABLE_PATH, field, message, "write names and list indexes joined by dots");
                findings.add(finding.meaning_value(probably_meant(text)));
            }
            Ok(Self::Misfit(help)) => {
                let message = format!("the path {} matches no field of a workload", quoted(text));
                let doubt = Doubt::Unseen("whether the target has another shape");
                findings.add(Finding::new(&UNRESOLVABLE_PATH, field, message, help).with_doubt(doubt));
            }
            Ok(_) => {}
        }
        path.ok()
    }

    /// The error says why the controller would find nothing.
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        if let Some(path) = Self::in_container(text) {
            return Ok(path);
        }
        check_syntax(text)?;
        Ok(match text {
            "spec.replicas" => Self::Replicas,
            _ if text.starts_with("spec/") => Self::Misfit("join the names with dots"),
            _ => Self::Other,
        })
    }

    pub(super) fn slot(&self, text: &str) -> Slot {
        match self {
            Self::Replicas => Slot::Replicas,
            Self::Resource { container, side, resource } => {
                let resource =
                    if resource.contains('\\') { resource.replace('\\', "").into() } else { (*resource).into() };
                Slot::Resource { containers: Containers::One(container.clone()), side: *side, resource }
            }
            Self::Misfit(_) | Self::Other => Slot::Other(text.into()),
        }
    }

    fn in_container(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix(POD_SPEC)?;
        let (rest, by_index): (_, fn(usize) -> ContainerRef) = match rest.strip_prefix("containers.") {
            Some(rest) => (rest, ContainerRef::Main),
            None => (rest.strip_prefix("initContainers.")?, ContainerRef::Init),
        };
        let (item, rest) = rest.split_at(rest.bytes().position(|byte| byte == b'.')?);
        let is_name = |text: &str| {
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_/.\\".contains(&byte))
        };
        let container = match item.parse() {
            Ok(index) => by_index(index),
            Err(_) if is_name(item) && is_name(rest) => {
                return Some(Self::Misfit("pick the container by number, or with #(name==\"app\")"));
            }
            Err(_) => ContainerRef::Named(queried_name(item)?.into()),
        };
        let rest = rest.strip_prefix(".resources.").filter(|rest| is_name(rest) && !rest.ends_with('.'))?;
        let (side, resource) = match (rest.strip_prefix("requests."), rest.strip_prefix("limits.")) {
            (Some(resource), _) => (Side::Request, resource),
            (_, Some(resource)) => (Side::Limit, resource),
            _ => return Some(Self::Misfit("write resources.requests.NAME or resources.limits.NAME")),
        };
        if resource.as_bytes().windows(2).any(|pair| pair[1] == b'.' && pair[0] != b'\\') {
            return Some(Self::Misfit("write a dot inside a resource name as \\."));
        }
        Some(Self::Resource { container, side, resource })
    }
}

/// The type that a path's last names point to.
pub fn suggested_type(text: &str) -> Option<PolicyType> {
    let is_resource = |name: &str| {
        text.strip_suffix(name).is_some_and(|parent| parent.ends_with(".requests") || parent.ends_with(".limits"))
    };
    if is_resource(".cpu") {
        Some(PolicyType::Cpu)
    } else if is_resource(".memory") {
        Some(PolicyType::Memory)
    } else {
        text.ends_with(".replicas").then_some(PolicyType::Replicas)
    }
}

/// Rewrites the syntaxes that people try instead: brackets, JSONPath and JSON pointers.
fn probably_meant(text: &str) -> Option<String> {
    let bare = text.trim().trim_start_matches(['$', '{', '.', '/']).trim_end_matches(['}', '.']);
    let bare =
        if text.starts_with('/') { bare.replace('.', "\\.").replace('/', ".").replace("~1", "/") } else { bare.into() };
    let mut meant = String::new();
    for (at, part) in bare.split('[').enumerate() {
        let (1.., Some((inside, after))) = (at, part.split_once(']')) else {
            meant.push_str(part);
            continue;
        };
        let unquoted = |text: &str| text.trim_matches(['=', '"', '\'', ' ', ')']).to_owned();
        let step = match inside.trim_start_matches(['?', '(', '@', '.']).split_once('=') {
            Some((key, value)) => format!("#({}==\"{}\")", key.trim(), unquoted(value)),
            None => unquoted(inside).replace('.', "\\."),
        };
        meant.extend([".", &step, after]);
    }
    (!meant.is_empty() && check_syntax(&meant).is_ok()).then_some(meant)
}

/// The `app` of `#(name=="app")`.
fn queried_name(item: &str) -> Option<&str> {
    let test = item.strip_prefix("#(")?.strip_suffix(')')?.trim().strip_prefix("name")?.trim_start();
    let name = test
        .strip_prefix("==")
        .or_else(|| test.strip_prefix('='))?
        .trim_start()
        .strip_prefix('"')?
        .strip_suffix('"')?;
    (!name.contains(['"', '\\'])).then_some(name)
}

/// Refuses only what can never resolve. Wildcards, modifiers, queries and multipaths pass unread.
fn check_syntax(text: &str) -> Result<(), &'static str> {
    match text.as_bytes() {
        [b'/', ..] => return Err("it is a JSON pointer"),
        [b'$', b'.' | b'[', ..] | [b'{', b'.' | b'$', ..] => return Err("it is JSONPath"),
        [b'.', ..] => return Err("it starts with a dot"),
        [b' ' | b'\t', ..] | [.., b' ' | b'\t' | b'\n'] => return Err("it has white space at one end"),
        _ => {}
    }
    let mut closers = SmallVec::<[u8; 8]>::new();
    let mut previous = b'.';
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let is_outside = closers.is_empty();
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' => {}
            b'\\' => _ = bytes.next(),
            _ if closers.last() == Some(&byte) => _ = closers.pop(),
            _ if closers.last() == Some(&b'"') => {}
            b'"' if !is_outside => closers.push(b'"'),
            b'[' if is_outside && !matches!(previous, b'.' | b'|' | b'#' | b':') => {
                return Err("brackets do not index a list");
            }
            b'[' => closers.push(b']'),
            b'(' if !is_outside || previous == b'#' => closers.push(b')'),
            b'{' if !is_outside || matches!(previous, b'.' | b'|' | b':') => closers.push(b'}'),
            b'.' if is_outside && previous == b'.' => return Err("it has two dots in a row"),
            _ => {}
        }
        previous = byte;
    }
    match (closers.is_empty(), previous) {
        (false, _) => Err("a bracket or quote is never closed"),
        (true, b'.') => Err("it ends with a dot"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_syntax_is_refused_and_rewritten() {
        for (typed, meant) in [
            ("spec.containers[0].cpu", "spec.containers.0.cpu"),
            ("spec.containers[name=app].cpu", "spec.containers.#(name==\"app\").cpu"),
            ("spec.containers[?(@.name=='app')].cpu", "spec.containers.#(name==\"app\").cpu"),
            (".spec.replicas", "spec.replicas"),
            ("{.spec.replicas}", "spec.replicas"),
            ("$.spec.replicas", "spec.replicas"),
            ("/spec/replicas", "spec.replicas"),
            ("spec.replicas.", "spec.replicas"),
        ] {
            assert!(PolicyPath::parse(typed).is_err(), "{typed}");
            assert_eq!(probably_meant(typed).as_deref(), Some(meant));
        }
    }

    #[test]
    fn legal_gjson_is_admitted_unresolved() {
        for path in [
            "spec.repl*",
            "spec.a.@reverse.0",
            "a.#(b==\"x[0]..)\").c",
            "a.#[b==1].c",
            "a\\[0\\]",
            "a|b",
            "a.#.b",
            "a\\.",
        ] {
            assert_eq!(PolicyPath::parse(path), Ok(PolicyPath::Other), "{path}");
        }
    }
}
