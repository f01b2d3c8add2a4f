//! The slips in a query that no dialect of PromQL takes, told from its brackets and its neighbouring tokens.

use super::query_tokens::{
    Token::{self, Escape, Sign, String, UnclosedString, Word},
    tokens,
};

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

/// PromQL has one letter for each.
const SPELT_OUT_UNITS: [&str; 10] = ["sec", "secs", "min", "mins", "hr", "hrs", "hour", "hours", "day", "days"];
const UNPAIRED: &str = "its brackets do not pair up";

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Nothing,
    Expression,
    Modifier,
    Labels,
    Range,
}

/// Where a token stands.
struct Context<'a> {
    inside: Inside,
    previous: Token<'a>,
    /// What the previous token closed, if anything, and the same for the one before it.
    closed: [Option<Inside>; 2],
}

/// What is plain of a query without a slip.
pub struct Outline {
    pub has_grouping: bool,
}

pub fn check(query: &str) -> Result<Outline, &'static str> {
    let mut context = Context { inside: Inside::Nothing, previous: Sign(b'('), closed: [None; 2] };
    let (mut outer, mut slip, mut has_grouping) = (Vec::with_capacity(8), None, false);
    for token in tokens(query) {
        slip = slip.or(context.slip_at(token));
        context.closed = [None, context.closed[0]];
        match token {
            Sign(bracket @ (b'(' | b'[' | b'{')) => {
                outer.push(context.inside);
                has_grouping |= context.previous.is_one_of(&["by"]);
                context.inside = match bracket {
                    b'[' => Inside::Range,
                    b'{' => Inside::Labels,
                    _ if context.previous.is_one_of(&MODIFIERS) => Inside::Modifier,
                    _ => Inside::Expression,
                };
            }
            Sign(bracket @ (b')' | b']' | b'}')) => {
                context.closed[0] = Some(context.inside);
                context.inside = outer.pop().filter(|_| context.inside.ends_with(bracket)).ok_or(UNPAIRED)?;
            }
            UnclosedString => return Err("a string is not closed"),
            _ => {}
        }
        context.previous = token;
    }
    if !outer.is_empty() {
        return Err(UNPAIRED);
    }
    match slip.or(context.slip_at_end()) {
        Some(slip) if !is_template_or_logql(query) => Err(slip),
        _ => Ok(Outline { has_grouping }),
    }
}

impl Inside {
    fn ends_with(self, bracket: u8) -> bool {
        matches!(
            (self, bracket),
            (Self::Expression | Self::Modifier, b')') | (Self::Range, b']') | (Self::Labels, b'}')
        )
    }
}

impl Context<'_> {
    #[inline]
    fn slip_at(&self, token: Token) -> Option<&'static str> {
        let previous = self.previous;
        Some(match (self.inside, previous, token) {
            (Inside::Labels, Sign(b'=' | b'~'), Word(_) | Escape) => "a label's value is not in plain quotes",
            (Inside::Labels, Sign(b'='), Sign(b'=')) => "a label is matched with == in place of =",
            (Inside::Labels, String(_), Word(_)) if !token.is_one_of(&["or"]) => {
                "a comma is missing between two labels"
            }
            (Inside::Labels, Word(_), String(_)) if !previous.is_one_of(&["or"]) => "= is missing after a label",
            (Inside::Range, Sign(b'['), Sign(b']')) => "a range is empty",
            (Inside::Range, Word(first), Word(second)) if !first.contains(':') && !second.contains(':') => {
                "a range has a space in it"
            }
            (Inside::Range, _, Word(duration)) if has_spelt_out_unit(duration) => {
                "a duration's unit is spelt out, as in 5min for 5m"
            }
            (Inside::Labels | Inside::Range, ..) => return None,
            (_, Sign(b'+' | b'-' | b'*' | b'/' | b'%' | b'^'), Sign(b'*' | b'/')) => "two operators follow each other",
            (_, Word(_), Word(_)) if self.closed[1].is_some() && previous.is_one_of(&["by", "without"]) => {
                "the labels of a grouping are not in parentheses"
            }
            (.., Word(_)) if self.follows_expression() && !token.is_one_of(&CONTINUATIONS) => {
                "an operator or a comma is missing between two expressions"
            }
            _ => return None,
        })
    }

    fn slip_at_end(&self) -> Option<&'static str> {
        let is_operator = matches!(self.previous, Sign(b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'<' | b'>' | b'='))
            || (self.closed[1].is_some() && self.previous.is_one_of(&["and", "or", "unless", "by", "offset"]));
        is_operator.then_some("it ends in an operator")
    }

    fn follows_expression(&self) -> bool {
        match self.previous {
            word @ Word(_) => ![&CONTINUATIONS[..], &MODIFIERS, &["bool"]].iter().any(|words| word.is_one_of(words)),
            _ => self.closed[0].is_some_and(|closed| closed != Inside::Modifier),
        }
    }
}

fn has_spelt_out_unit(duration: &str) -> bool {
    let unit = duration.trim_start_matches(|it: char| it.is_ascii_digit());
    unit.len() < duration.len() && SPELT_OUT_UNITS.contains(&unit)
}

/// A template may put anything anywhere. Loki answers on Prometheus' API, and its pipelines have a syntax of their own.
fn is_template_or_logql(query: &str) -> bool {
    let tokens: Vec<Token> = tokens(query).collect();
    tokens.iter().any(|token| matches!(token, Sign(b'$' | b'|')) || token.is_one_of(&["with"]))
        || tokens.windows(2).any(|pair| pair == [Sign(b'{'); 2])
}
