//! Works out a formula's result, for `explain`.
//!
//! It knows the arithmetic, comparisons, conditions and numeric functions of expr-lang, with that language's
//! precedence. Anything else has no result.

use super::formula_tokens::{
    self,
    Token::{self, Literal, Sign, Word},
};

/// No formula that a person wrote nests so deep, and the stack is safe below it.
const MAX_DEPTH: usize = 64;
const CONDITION: u8 = 1;
const NOT: u8 = 50;
const NEGATION: u8 = 90;
const POWER: u8 = 100;

struct Evaluator<'a> {
    tokens: &'a [Token<'a>],
    variable: &'a dyn Fn(&str) -> Option<f64>,
}

/// `variable` gives each trigger's value by its name.
pub fn evaluate(formula: &str, variable: &dyn Fn(&str) -> Option<f64>) -> Option<f64> {
    let tokens = formula_tokens::split(formula).ok()?;
    let mut evaluator = Evaluator { tokens: &tokens, variable };
    evaluator.expression(0, 0).filter(|result| evaluator.tokens.is_empty() && result.is_finite())
}

impl Evaluator<'_> {
    /// Reads on while the operators bind at least as tightly as `least`. True is 1, and false 0.
    fn expression(&mut self, least: u8, depth: usize) -> Option<f64> {
        let mut left = self.operand(depth)?;
        while let Some(&(Sign(operator) | Word(operator))) = self.tokens.first()
            && let Some(precedence) = precedence(operator).filter(|precedence| *precedence >= least)
        {
            self.tokens = &self.tokens[1..];
            left = if precedence == CONDITION {
                let chosen = self.expression(0, depth + 1)?;
                self.take(":")?;
                let otherwise = self.expression(0, depth + 1)?;
                if left != 0.0 { chosen } else { otherwise }
            } else {
                // Only a power groups to the right.
                let right = self.expression(if precedence == POWER { POWER } else { precedence + 1 }, depth + 1)?;
                apply(operator, left, right)?
            };
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<f64> {
        if depth > MAX_DEPTH {
            return None;
        }
        match *self.tokens.split_off_first()? {
            Literal(text) => text.replace('_', "").parse().ok(),
            Sign("-") => Some(-self.expression(NEGATION, depth + 1)?),
            Sign("+") => self.expression(NEGATION, depth + 1),
            Sign("!") | Word("not") => Some(f64::from(self.expression(NOT, depth + 1)? == 0.0)),
            Sign("(") => {
                let inner = self.expression(0, depth + 1)?;
                self.take(")").map(|()| inner)
            }
            Word(function) if self.take("(").is_some() => {
                let mut arguments = vec![self.expression(0, depth + 1)?];
                while self.take(",").is_some() {
                    arguments.push(self.expression(0, depth + 1)?);
                }
                self.take(")").and_then(|()| call(function, &arguments))
            }
            Word(truth @ ("true" | "false")) => Some(f64::from(truth == "true")),
            Word(name) => (self.variable)(name),
            Sign(_) => None,
        }
    }

    fn take(&mut self, sign: &str) -> Option<()> {
        (self.tokens.first() == Some(&Sign(sign))).then(|| self.tokens = &self.tokens[1..])
    }
}

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "?" => CONDITION,
        "||" | "or" => 10,
        "&&" | "and" => 15,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => 20,
        "+" | "-" => 30,
        "*" | "/" | "%" => 60,
        "**" | "^" => POWER,
        "??" => 200,
        _ => return None,
    })
}

fn apply(operator: &str, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => left % right,
        "**" | "^" => left.powf(right),
        "??" => left,
        "||" | "or" => f64::from(left != 0.0 || right != 0.0),
        "&&" | "and" => f64::from(left != 0.0 && right != 0.0),
        "==" => f64::from(left == right),
        "!=" => f64::from(left != right),
        "<" => f64::from(left < right),
        ">" => f64::from(left > right),
        "<=" => f64::from(left <= right),
        ">=" => f64::from(left >= right),
        _ => return None,
    })
}

fn call(function: &str, arguments: &[f64]) -> Option<f64> {
    match (function, arguments) {
        ("max", _) => arguments.iter().copied().reduce(f64::max),
        ("min", _) => arguments.iter().copied().reduce(f64::min),
        ("abs", [value]) => Some(value.abs()),
        ("ceil", [value]) => Some(value.ceil()),
        ("floor", [value]) => Some(value.floor()),
        ("round", [value]) => Some(value.round()),
        ("int", [value]) => Some(value.trunc()),
        ("float", [value]) => Some(*value),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_day_at_20(formula: &str) -> Option<f64> {
        evaluate(formula, &|name| (name == "day").then_some(20.0))
    }

    #[test]
    fn operators_bind_as_in_expr_lang() {
        let results = [
            ("1 + day * 2", 41.0),
            ("(1 + day) / 2", 10.5),
            ("day - 5 - 5", 10.0),
            ("-2 ** 2", -4.0),
            ("2 ** 3 ** 2", 512.0),
            ("day > 30 ? 1 : day > 10 && day < 25 ? 2 : 3", 2.0),
            ("not (day > 30) ? max(day, 1_000) : 0", 1000.0),
            ("ceil((day ?? 0) / 3)", 7.0),
        ];
        for (formula, result) in results {
            assert_eq!(with_day_at_20(formula), Some(result), "{formula}");
        }
    }

    #[test]
    fn what_is_not_understood_has_no_result() {
        for formula in ["night", "day / 0", "day +", "day day", "count([day], # > 1)", "'a'", &"(".repeat(100_000)] {
            assert_eq!(with_day_at_20(formula), None, "{formula:.20}");
        }
    }
}
