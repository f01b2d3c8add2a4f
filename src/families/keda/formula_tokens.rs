//! Splits a formula into the words and signs of expr-lang.

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// A number, a string, or a predicate's `#`.
    Literal(&'a str),
    Sign(&'a str),
}

const LONG_SIGNS: [&str; 11] = ["&&", "||", "==", "!=", "<=", ">=", "**", "??", "?.", "..", "::"];
const SHORT_SIGNS: &str = "()[]{},;%+-^!=*<>/?|:.";

pub fn split(formula: &str) -> Result<Vec<Token<'_>>, &'static str> {
    let mut tokens = Vec::new();
    let mut rest = formula.trim_start();
    while let Some(first) = rest.chars().next() {
        let literal = |length: usize| (length, Some(Token::Literal(&rest[..length])));
        let (length, token) = match first {
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), None),
            '/' if rest.starts_with("/*") => (rest[2..].find("*/").ok_or("a comment is not closed")? + 4, None),
            '"' | '\'' | '`' => literal(string_length(rest).ok_or("a string is not closed")?),
            // The mark of a byte string.
            'b' | 'B' if rest[1..].starts_with(['"', '\'']) => (1, None),
            '0'..='9' => literal(number_length(rest)?),
            '#' => literal(1 + word_length(&rest[1..])),
            _ if is_in_word(first) => (word_length(rest), Some(Token::Word(&rest[..word_length(rest)]))),
            _ if LONG_SIGNS.iter().any(|sign| rest.starts_with(sign)) => (2, Some(Token::Sign(&rest[..2]))),
            _ if SHORT_SIGNS.contains(first) => (1, Some(Token::Sign(&rest[..1]))),
            _ => return Err("it has a character that the language does not use"),
        };
        // Two backticks in a row stand for one, inside the same string.
        let continues_string = first == '`' && rest[length..].starts_with('`');
        if !continues_string {
            tokens.extend(token);
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The length of the string that starts the text, with its quotes. Formulas and queries both quote as Go does.
pub fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next()?;
    while let Some((index, byte)) = bytes.next() {
        if byte == quote {
            return Some(index + 1);
        }
        if byte == b'\\' && quote != b'`' {
            bytes.next();
        }
    }
    None
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_in_word(character)).unwrap_or(text.len())
}

/// An exponent's sign ends the number. What follows then reads as a sum, which is as well formed.
fn number_length(text: &str) -> Result<usize, &'static str> {
    let mut length = word_length(text);
    if text[length..].starts_with('.') && !text[length..].starts_with("..") {
        length += 1 + word_length(&text[length + 1..]);
    }
    let has_base = matches!(text.as_bytes(), [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..]);
    let is_decimal = text[..length].chars().all(|character| matches!(character, '0'..='9' | '_' | '.' | 'e' | 'E'));
    if has_base || is_decimal { Ok(length) } else { Err("a number runs into a letter") }
}
