//! The slips in a query that no dialect of PromQL takes, told from each pair of neighbouring tokens.

/// What may follow a whole expression, in PromQL or in MetricsQL.
const CONTINUATIONS: [&str; 15] = [
    "by",
    "without",
    "and",
    "or",
    "unless",
    "offset",
    "atan2",
    "limit",
    "default",
    "if",
    "ifnot",
    "keep_metric_names",
    "anchored",
    "smoothed",
    "prefix",
];
/// Their parentheses hold no expression, so one may follow.
const MODIFIERS: [&str; 7] = ["on", "ignoring", "group_left", "group_right", "fill", "fill_left", "fill_right"];

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Expression,
    Modifier,
    Labels,
    Range,
}

/// The brackets of `tokens` pair up.
pub fn first_slip(tokens: &[&str]) -> Option<&'static str> {
    let slip = first_odd_pair(tokens)?;
    // A template may put anything anywhere.
    let is_template =
        tokens.iter().any(|token| is_one_of(token, &["with", "$"])) || tokens.windows(2).any(|pair| pair == ["{", "{"]);
    (!is_template).then_some(slip)
}

fn first_odd_pair(tokens: &[&str]) -> Option<&'static str> {
    let (mut open, mut previous) = (smallvec::SmallVec::<[Inside; 8]>::new(), "");
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().unwrap_or_default();
        let mut closed = None;
        match token {
            "(" => open.push(if is_one_of(previous, &MODIFIERS) { Inside::Modifier } else { Inside::Expression }),
            "{" => open.push(Inside::Labels),
            "[" => open.push(Inside::Range),
            ")" | "}" | "]" => closed = open.pop(),
            _ => {}
        }
        let follows_expression = matches!(previous, ")" | "}" | "]");
        match open.last() {
            Some(Inside::Labels) if matches!(token, "=" | "~") && is_word(next) => {
                return Some("a label's value is not in quotes");
            }
            Some(Inside::Labels) if is_string(token) && is_word(next) && !is_one_of(next, &["or"]) => {
                return Some("a comma is missing between two labels");
            }
            Some(Inside::Range) if is_word(token) && is_word(next) && !token.contains(':') && !next.contains(':') => {
                return Some("a range has a space in it");
            }
            Some(Inside::Labels | Inside::Range) => {}
            _ if closed.is_some_and(|closed| closed != Inside::Modifier)
                && is_word(next)
                && !is_one_of(next, &CONTINUATIONS) =>
            {
                return Some("an operator is missing between two expressions");
            }
            _ if follows_expression && is_one_of(token, &["by", "without"]) && is_word(next) => {
                return Some("the labels of a grouping are not in parentheses");
            }
            _ if follows_expression
                && next.is_empty()
                && is_one_of(token, &["and", "or", "unless", "by", "offset"]) =>
            {
                return Some("it ends in an operator");
            }
            _ => {}
        }
        previous = token;
    }
    None
}

fn is_one_of(token: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(token))
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

fn is_string(token: &str) -> bool {
    token.starts_with(['"', '\'', '`'])
}
