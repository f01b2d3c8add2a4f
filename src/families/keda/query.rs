//! The query of a prometheus trigger.
//!
//! Servers extend PromQL, so only what every dialect shares is judged. A query may hold a secret, so no finding quotes
//! more of it than a label's name.

use indoc::indoc;
use smallvec::SmallVec;

use super::{formula_tokens::string_length, query_syntax::first_slip, setting::setting};
use crate::{
    document::Field,
    families::reader::Reader,
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static MALFORMED_QUERY: Rule = Rule {
    id: "malformed-query",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A Prometheus query has an unpaired bracket or quote, a label value without quotes, or a missing comma, \
        operator or operand.",
    why: "The trigger fails at every poll. It is a warning because some servers, such as VictoriaMetrics, accept more \
        than PromQL.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(rate(orders[2m])'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(rate(orders[2m]))'
              threshold: "5"
    "#},
};

pub static QUERY_OF_SEVERAL_SERIES: Rule = Rule {
    id: "query-of-several-series",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A Prometheus query can return several series, because it groups by a label that may have several values.",
    why: "KEDA needs exactly one series. `sum by (pod) (jobs)` fails as soon as there are two pods. `sum by (app) \
        (jobs{app=\"web\"})` is fine, since the label has one value.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum by (pod) (jobs)'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
};

const AGGREGATIONS: [&str; 8] = ["sum", "avg", "min", "max", "count", "stddev", "stdvar", "quantile"];
/// These can drop series or rewrite labels, so a group's size cannot be told.
const NARROWING_WORDS: [&str; 9] = ["topk", "bottomk", "limit", "label_", "and", "unless", "on", "group_", "with"];

pub fn check(metadata: Field, reader: &mut Reader) {
    let field = metadata.get("query");
    let Some(query) = setting(field).known() else { return };
    match split(query) {
        Err(cause) => {
            let message = format!("the query has a syntax error, so every poll will fail: {cause}");
            reader.add(Finding::new(&MALFORMED_QUERY, field, message, "try the query on your Prometheus server"));
        }
        Ok(tokens) => {
            // The server pins the label that a setting of the same name gives, as `namespace` does.
            if let Some(label) =
                free_label(&tokens, |label| label == "namespace" && metadata.get("namespace").is_written())
            {
                let message =
                    format!("the query gives a series for each {}, and KEDA fails on more than one", quoted(label));
                let help = "remove the grouping, or select one value of the label";
                reader.add(Finding::new(&QUERY_OF_SEVERAL_SERIES, field, message, help));
            }
        }
    }
}

/// Words, strings with their quotes, and single signs.
fn split(query: &str) -> Result<Vec<&str>, &'static str> {
    const UNPAIRED: &str = "its brackets do not pair up";
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'.' | 0x80..);
    let (mut tokens, mut closers) = (Vec::with_capacity(32), SmallVec::<[u8; 16]>::new());
    let mut rest = query;
    while let Some(first) = rest.bytes().next() {
        let length = match first {
            b'#' => rest.find('\n').unwrap_or(rest.len()),
            b'"' | b'\'' | b'`' => string_length(rest).ok_or("a string is not closed")?,
            // MetricsQL lets a name hold any escaped character.
            b'\\' => rest.chars().take(2).map(char::len_utf8).sum(),
            _ => rest.bytes().take_while(is_in_word).count().max(1),
        };
        match first {
            b'(' => closers.push(b')'),
            b'[' => closers.push(b']'),
            b'{' => closers.push(b'}'),
            b')' | b']' | b'}' if closers.pop() != Some(first) => return Err(UNPAIRED),
            _ => {}
        }
        let (token, after) = rest.split_at(length);
        if first != b'#' {
            tokens.push(token);
        }
        rest = after.trim_ascii_start();
    }
    match tokens.last() {
        _ if !closers.is_empty() => Err(UNPAIRED),
        Some(&("+" | "-" | "*" | "/" | "%" | "^" | "<" | ">" | "=")) => Err("it ends in an operator"),
        _ => first_slip(&tokens).map_or(Ok(tokens), Err),
    }
}

/// A label that the whole query is grouped by, and that may have several values.
fn free_label<'a>(tokens: &[&'a str], is_pinned_by_server: impl Fn(&str) -> bool) -> Option<&'a str> {
    let labels = outer_grouping(tokens)?;
    let narrows = |token: &&str| {
        let name = token.to_ascii_lowercase();
        NARROWING_WORDS.iter().any(|word| name == *word || (word.len() > 3 && name.starts_with(word)))
    };
    // An inner aggregation or a constant may have dropped the label already.
    let drops_labels = |token: &&str| AGGREGATIONS.contains(token) || *token == "vector";
    if tokens.iter().any(narrows) || tokens.iter().skip(1).any(drops_labels) {
        return None;
    }
    let pinned: foldhash::HashSet<&str> = (0..tokens.len())
        .filter_map(|start| match tokens[start..] {
            [_, "=", "~", pattern, ..] if pattern.contains(['|', '*', '+', '?', '[', '{']) => None,
            [label, "=", ..] => Some(label.trim_matches(['"', '\'', '`'])),
            _ => None,
        })
        .collect();
    let is_name =
        |label: &str| label.starts_with(|first: char| first.is_alphabetic() || first == '_') && label != "__name__";
    let is_filled_in = !labels.contains(&"$") && !labels.contains(&"{");
    labels
        .iter()
        .copied()
        .find(|label| is_filled_in && is_name(label) && !pinned.contains(label) && !is_pinned_by_server(label))
}

/// The inside of `by (...)`, if the query is one aggregation, at most scaled by a number.
fn outer_grouping<'t, 'a>(tokens: &'t [&'a str]) -> Option<&'t [&'a str]> {
    let (function, rest) = tokens.split_first()?;
    if !AGGREGATIONS.iter().any(|name| name.eq_ignore_ascii_case(function)) {
        return None;
    }
    let after_by = |tokens: &'t [&'a str]| match tokens {
        [word, rest @ ..] if word.eq_ignore_ascii_case("by") => parenthesized(rest),
        _ => None,
    };
    let (labels, rest) = match after_by(rest) {
        Some((labels, rest)) => (labels, parenthesized(rest)?.1),
        None => after_by(parenthesized(rest)?.1)?,
    };
    match rest {
        [] => Some(labels),
        ["*" | "/" | "+" | "-", number] if number.parse::<f64>().is_ok() => Some(labels),
        _ => None,
    }
}

/// What is inside the leading parentheses, and what follows them.
fn parenthesized<'t, 'a>(tokens: &'t [&'a str]) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let tokens = tokens.strip_prefix(&["("])?;
    let mut depth = 1;
    let end = tokens.iter().position(|token| {
        depth += i64::from(*token == "(") - i64::from(*token == ")");
        depth == 0
    })?;
    Some((&tokens[..end], &tokens[end + 1..]))
}
