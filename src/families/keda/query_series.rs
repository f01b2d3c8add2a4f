//! Tells when a Prometheus query is bound to give one series for each value of a label.

use super::query_tokens::{
    Token::{self, Sign, String, Word},
    tokens,
};

type Tokens<'t, 'a> = &'t [Token<'a>];

const AGGREGATIONS: [&str; 8] = ["sum", "avg", "min", "max", "count", "stddev", "stdvar", "quantile"];
/// These give a series for each that they get.
const ROUNDINGS: [&str; 4] = ["ceil", "floor", "round", "abs"];
/// These can drop series or rewrite labels, so a group's size cannot be told.
const NARROWING_WORDS: [&str; 6] = ["and", "unless", "on", "limit", "group_left", "group_right"];
/// So can the functions whose names start like this.
const NARROWING_FUNCTIONS: [&str; 5] = ["topk", "bottomk", "limit", "label_", "with"];

/// A label that the whole query is grouped by, and that may have several values.
pub fn free_label(query: &str, is_pinned_by_server: impl Fn(&str) -> bool) -> Option<&str> {
    let tokens: Vec<Token> = tokens(query).collect();
    let tokens = without_arithmetic(&tokens);
    let labels = outer_grouping(tokens)?;
    // An inner aggregation or a constant may have dropped the label already.
    let drops_labels = |token: &Token| token.is_one_of(&AGGREGATIONS) || token.is_one_of(&["vector"]);
    let is_template = labels.iter().any(|token| matches!(token, Sign(b'$' | b'{')));
    if is_template || tails(tokens).any(narrows) || tokens.iter().skip(1).any(drops_labels) {
        return None;
    }
    let pinned: foldhash::HashSet<&str> = tails(tokens).filter_map(pinned_label).collect();
    let is_name =
        |label: &str| label.starts_with(|first: char| first.is_alphabetic() || first == '_') && label != "__name__";
    let mut names = labels.iter().filter_map(|token| if let Word(label) = token { Some(*label) } else { None });
    names.find(|label| is_name(label) && !pinned.contains(label) && !is_pinned_by_server(label))
}

fn tails<'t, 'a>(tokens: Tokens<'t, 'a>) -> impl Iterator<Item = Tokens<'t, 'a>> {
    (0..tokens.len()).map(move |start| &tokens[start..])
}

fn narrows(tokens: Tokens) -> bool {
    match tokens {
        [word, ..] if word.is_one_of(&NARROWING_WORDS) => true,
        // An aggregation may have its grouping before its arguments.
        [Word(name), Sign(b'(') | Word(_), ..] => {
            let name = name.to_ascii_lowercase();
            NARROWING_FUNCTIONS.iter().any(|start| name.starts_with(start))
        }
        _ => false,
    }
}

/// The label that a matcher at the start gives one value.
fn pinned_label<'a>(tokens: Tokens<'_, 'a>) -> Option<&'a str> {
    match *tokens {
        [_, Sign(b'='), Sign(b'~'), String(pattern), ..] if pattern.contains(['|', '*', '+', '?', '[', '{']) => None,
        [Word(label) | String(label), Sign(b'='), ..] => Some(label),
        _ => None,
    }
}

/// Takes off one rounding, and the numbers that scale the result on either side of it.
fn without_arithmetic<'t, 'a>(tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
    match without_numbers(tokens) {
        [function, Sign(b'('), inner @ .., Sign(b')')] if function.is_one_of(&ROUNDINGS) => without_numbers(inner),
        other => other,
    }
}

fn without_numbers<'t, 'a>(mut tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    loop {
        tokens = match tokens {
            [Word(number), Sign(b'*' | b'/' | b'+' | b'-'), rest @ ..] if is_number(number) => rest,
            [rest @ .., Sign(b'*' | b'/' | b'+' | b'-'), Word(number)] if is_number(number) => rest,
            _ => return tokens,
        };
    }
}

/// The inside of `by (...)`, if the tokens are one aggregation.
fn outer_grouping<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<Tokens<'t, 'a>> {
    let (_, rest) = tokens.split_first().filter(|(function, _)| function.is_one_of(&AGGREGATIONS))?;
    let after_by = |tokens: Tokens<'t, 'a>| match tokens {
        [word, rest @ ..] if word.is_one_of(&["by"]) => parenthesized(rest),
        _ => None,
    };
    let (labels, rest) = match after_by(rest) {
        Some((labels, rest)) => (labels, parenthesized(rest)?.1),
        None => after_by(parenthesized(rest)?.1)?,
    };
    rest.is_empty().then_some(labels)
}

/// What is inside the leading parentheses, and what follows them.
fn parenthesized<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<(Tokens<'t, 'a>, Tokens<'t, 'a>)> {
    let tokens = tokens.strip_prefix(&[Sign(b'(')])?;
    let mut depth = 1;
    let end = tokens.iter().position(|token| {
        depth += i64::from(*token == Sign(b'(')) - i64::from(*token == Sign(b')'));
        depth == 0
    })?;
    Some((&tokens[..end], &tokens[end + 1..]))
}
