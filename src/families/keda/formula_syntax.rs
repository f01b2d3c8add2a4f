//! Finds what is certainly wrong in a formula, in one pass without recursion.
//!
//! It accepts more than expr-lang does, and leaves types to KEDA.

use super::formula_tokens::{
    self,
    Token::{self, Literal, Sign, Word},
};

/// Those of expr-lang 1.17, which has all of 1.16's.
pub const BUILT_INS: &str = "abs all any bitand bitnand bitnot bitor bitshl bitshr bitushr bitxor ceil concat count \
    date duration filter find findIndex findLast findLastIndex first flatten float floor fromBase64 fromJSON \
    fromPairs get groupBy hasPrefix hasSuffix indexOf int join keys last lastIndexOf len lower map max mean median \
    min none now one reduce repeat replace reverse round sort sortBy split splitAfter string sum take timezone \
    toBase64 toJSON toPairs trim trimPrefix trimSuffix type uniq upper values";
const BINARY_WORDS: [&str; 7] = ["and", "or", "in", "matches", "contains", "startsWith", "endsWith"];
const UNPAIRED: &str = "its brackets do not pair up";

struct Bracket {
    closer: &'static str,
    /// Each `?` that still waits for its `:`.
    open_conditions: usize,
}

/// Returns the names that only a trigger can define, or why the formula cannot parse.
pub fn free_names(formula: &str) -> Result<Vec<&str>, &'static str> {
    // KEDA compiles the formula inside `float(...)`.
    let tokens = [&[Sign("(")], formula_tokens::split(formula)?.as_slice(), &[Sign(")")]].concat();
    let mut brackets: Vec<Bracket> = Vec::new();
    let mut locals = foldhash::HashSet::default();
    let mut names = Vec::new();
    let mut follows_value = false;
    for (index, &token) in tokens.iter().enumerate() {
        let before = |steps| index.checked_sub(steps).map(|index| tokens[index]);
        let (previous, next) = (before(1), tokens.get(index + 1).copied());
        let is_key = brackets.last().is_some_and(|bracket| bracket.closer == "}")
            && matches!((previous, next), (Some(Sign("{" | ",")), Some(Sign(":"))));
        follows_value = match token {
            Word(_) if is_key || matches!(previous, Some(Sign("." | "?."))) => true,
            Word("not" | "let") => false,
            Word("if" | "else") if matches!(next, Some(Word(_) | Literal(_) | Sign("(" | "{" | "!"))) => false,
            // Before expr-lang 1.17 these are plain names.
            Word("if" | "else") => return Ok(Vec::new()),
            Word(word) if BINARY_WORDS.contains(&word) && (follows_value || previous == Some(Word("not"))) => false,
            Word(word) if BINARY_WORDS.contains(&word) => return Err("an operator has no value before it"),
            Word(_) | Literal(_) if follows_value => return Err("two values have no operator between them"),
            Word(name) if previous == Some(Word("let")) => {
                locals.insert(name);
                true
            }
            Word(name) => {
                if !locals.contains(name) && next != Some(Sign("?.")) {
                    names.push(name);
                }
                true
            }
            Literal(_) => true,
            Sign(closer @ (")" | "]" | "}")) => {
                let bracket = brackets.pop().filter(|bracket| bracket.closer == closer).ok_or(UNPAIRED)?;
                if !follows_value && !may_precede_closer(previous) {
                    return Err("an operator has no value after it");
                }
                if bracket.open_conditions > 0 {
                    return Err("a ? has no : after it");
                }
                true
            }
            Sign("=") if before(2) != Some(Word("let")) => return Err("a comparison needs ==, not ="),
            Sign(sign) if !follows_value && !may_start_value(sign) => return Err("an operator has no value before it"),
            Sign(sign) => {
                note_nesting(sign, &mut brackets);
                false
            }
        };
    }
    if brackets.is_empty() { Ok(names) } else { Err(UNPAIRED) }
}

pub fn is_predefined(name: &str) -> bool {
    matches!(name, "true" | "false" | "nil" | "$env") || BUILT_INS.split(' ').any(|built_in| built_in == name)
}

fn may_precede_closer(token: Option<Token>) -> bool {
    matches!(token, Some(Sign("(" | "[" | "{" | "," | ":" | ";")))
}

/// A colon starts a slice's end, or the second half of `?:`.
fn may_start_value(sign: &str) -> bool {
    matches!(sign, "(" | "[" | "{" | "+" | "-" | "!" | "." | ":" | "::")
}

fn note_nesting(sign: &str, brackets: &mut Vec<Bracket>) {
    match (sign, brackets.last_mut()) {
        ("(", _) => brackets.push(Bracket { closer: ")", open_conditions: 0 }),
        ("[", _) => brackets.push(Bracket { closer: "]", open_conditions: 0 }),
        ("{", _) => brackets.push(Bracket { closer: "}", open_conditions: 0 }),
        ("?", Some(bracket)) => bracket.open_conditions += 1,
        (":", Some(bracket)) => bracket.open_conditions = bracket.open_conditions.saturating_sub(1),
        _ => {}
    }
}
