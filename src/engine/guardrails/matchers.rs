//! Which autoscalers a guardrail is for.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::values::{Labels, Name, Requirement, Selector, Test, names, text::quoted};

const WILDCARDS: [char; 4] = ['*', '?', '[', ']'];

/// Each part that is empty matches everything.
#[derive(Clone, Debug)]
pub struct Matchers {
    pub namespaces: Vec<NamespaceGlob>,
    pub namespace_selector: Selector,
    pub selector: Selector,
}

/// What is known of an autoscaler.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub namespace: &'a str,
    pub namespace_labels: Option<&'a Labels>,
    pub labels: &'a Labels,
}

impl Matchers {
    /// `None` if that depends on what is not known.
    pub fn matches(&self, candidate: Candidate) -> Option<bool> {
        // What is no namespace's name is a marker that a script will replace.
        let by_name =
            self.namespaces.is_empty() || self.namespaces.iter().any(|glob| glob.matches(candidate.namespace));
        let by_name = (by_name || names::is_dns_label(candidate.namespace)).then_some(by_name);
        if by_name == Some(false) || !self.selector.matches(candidate.labels) {
            return Some(false);
        }
        let by_labels =
            self.namespace_selector.is_empty() || self.namespace_selector.matches(candidate.namespace_labels?);
        if by_labels { by_name } else { Some(false) }
    }

    /// Whether these surely match all that the other ones do. It may miss a case, and never invents one.
    pub fn cover(&self, other: &Self) -> bool {
        let covers_glob = |theirs: &NamespaceGlob| self.namespaces.iter().any(|ours| ours.covers(theirs));
        let by_name = self.namespaces.is_empty()
            || self.namespaces.iter().any(|glob| glob.0.as_str() == "*")
            || (!other.namespaces.is_empty() && other.namespaces.iter().all(covers_glob));
        by_name
            && implies(&other.selector, &self.selector)
            && implies(&other.namespace_selector, &self.namespace_selector)
    }
}

fn implies(narrow: &Selector, wide: &Selector) -> bool {
    let is_among = |values: &[Name], others: &[Name]| values.iter().all(|value| others.contains(value));
    wide.requirements().all(|needed| {
        narrow.requirements().filter(|given| given.key == needed.key).any(|given| match (&given.test, &needed.test) {
            (Test::In(given), Test::In(needed)) => is_among(given, needed),
            (Test::In(given), Test::NotIn(banned)) => !given.iter().any(|value| banned.contains(value)),
            (Test::NotIn(given), Test::NotIn(banned)) => is_among(banned, given),
            (Test::In(_) | Test::Exists, Test::Exists) | (Test::DoesNotExist, Test::DoesNotExist | Test::NotIn(_)) => {
                true
            }
            _ => false,
        })
    })
}

/// A namespace's name, in which `*`, `?` and `[a-c]` stand for other characters.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct NamespaceGlob(glob::Pattern);

impl NamespaceGlob {
    pub fn matches(&self, namespace: &str) -> bool {
        namespace.starts_with(self.prefix()) && self.0.matches(namespace)
    }

    /// What every name that matches starts with.
    pub(super) fn prefix(&self) -> &str {
        self.0.as_str().split(WILDCARDS).next().unwrap_or_default()
    }

    pub(super) fn suffix(&self) -> &str {
        self.0.as_str().rsplit(WILDCARDS).next().unwrap_or_default()
    }

    fn covers(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.0.as_str(), other.0.as_str());
        ours == theirs
            || (other.prefix() == theirs && self.matches(theirs))
            || ours.strip_suffix('*').is_some_and(|start| start == self.prefix() && other.prefix().starts_with(start))
            || ours.strip_prefix('*').is_some_and(|end| end == self.suffix() && other.suffix().ends_with(end))
    }
}

impl TryFrom<String> for NamespaceGlob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        glob::Pattern::new(&text)
            .map(Self)
            .map_err(|error| format!("{} is not a valid pattern: {}", quoted(&text), error.msg))
    }
}

/// A glob that some namespace can match. One that cannot would leave its namespaces unguarded without a word.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct StrictGlob(pub NamespaceGlob);

impl TryFrom<String> for StrictGlob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_allowed = |it: char| matches!(it, 'a'..='z' | '0'..='9' | '-') || WILDCARDS.contains(&it);
        match text.replace("[!", "[").chars().find(|it| !is_allowed(*it)) {
            _ if text.is_empty() => Err("an empty pattern matches no namespace".into()),
            Some(stray) => Err(format!(
                "the pattern {} matches no namespace, since a namespace's name cannot contain {stray:?}",
                quoted(&text)
            )),
            None => text.try_into().map(Self),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "WrittenSelector")]
pub struct LabelSelector(pub Selector);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct WrittenSelector {
    match_labels: BTreeMap<String, String>,
    match_expressions: Vec<Expression>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expression {
    key: String,
    operator: Operator,
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl TryFrom<WrittenSelector> for LabelSelector {
    type Error = String;

    fn try_from(written: WrittenSelector) -> Result<Self, String> {
        let pairs = written.match_labels.into_iter();
        let pairs = pairs.map(|(key, value)| Expression { key, operator: Operator::In, values: vec![value] });
        let expressions = pairs.chain(written.match_expressions).map(requirement).collect::<Result<_, _>>()?;
        Ok(Self(Selector { expressions, ..Selector::default() }))
    }
}

fn requirement(Expression { key, operator, values }: Expression) -> Result<Requirement, String> {
    if !names::is_label_key(&key) {
        return Err(format!("no label can have the key {}", quoted(&key)));
    }
    if let Some(value) = values.iter().find(|value| !names::is_label_value(value)) {
        return Err(format!("no label can have the value {}", quoted(value)));
    }
    let names = values.iter().map(Name::from).collect();
    let test = match (operator, values.is_empty()) {
        (Operator::In, false) => Test::In(names),
        (Operator::NotIn, false) => Test::NotIn(names),
        (Operator::Exists, true) => Test::Exists,
        (Operator::DoesNotExist, true) => Test::DoesNotExist,
        (_, true) => return Err(format!("the operator {operator:?} on {} needs values", quoted(&key))),
        (_, false) => return Err(format!("the operator {operator:?} on {} takes no values", quoted(&key))),
    };
    Ok(Requirement { key: key.into(), test })
}
