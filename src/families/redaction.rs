//! Takes what may be a credential out of a controller's message.
//!
//! KEDA repeats the setting that it cannot use, even one from a Secret, and an HPA's conditions repeat KEDA's errors.

use crate::values::text::is_escaped;

const HIDDEN: &str = "...";
/// A quoted text after one of these words is a name.
const BEFORE_NAME: [&str; 7] = ["param", "parameter", "kind", "group", "version", "container", "resource"];
/// So is one before these, in the words of the API server.
const AFTER_NAME: [&str; 2] = [" not found", " is forbidden"];

/// Hides each quoted text that is no name, and each URL or `key=value` pair.
pub fn redacted(message: &str) -> String {
    let (mut shown, mut rest) = (String::new(), message);
    while let Some(start) = find_opening(rest) {
        let (before, quote, inside) = (&rest[..start], &rest[start..=start], &rest[start + 1..]);
        let (quoted, after) = split_at_closing(quote, inside);
        let is_name = before.split_whitespace().next_back().is_some_and(|word| BEFORE_NAME.contains(&word))
            || AFTER_NAME.iter().any(|words| after.starts_with(words));
        shown.extend(before.split_inclusive(' ').map(redacted_word));
        shown.extend([quote, if is_name { redacted_word(quoted) } else { HIDDEN }, quote]);
        rest = after;
    }
    shown.extend(rest.split_inclusive(' ').map(redacted_word));
    shown
}

/// The apostrophe of `can't` opens nothing.
fn find_opening(text: &str) -> Option<usize> {
    let mut marks = text.match_indices(['"', '`', '\'']);
    marks.find(|(at, mark)| *mark != "'" || !text[..*at].ends_with(char::is_alphanumeric)).map(|(at, _)| at)
}

/// A text that is never closed runs to the end.
fn split_at_closing<'a>(quote: &str, inside: &'a str) -> (&'a str, &'a str) {
    let end = inside.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(inside.as_bytes(), *at));
    end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]))
}

/// Keeps the space after it.
fn redacted_word(word: &str) -> &str {
    let is_pair = word.split_once('=').is_some_and(|(key, value)| !key.is_empty() && !value.trim().is_empty());
    match is_pair || word.contains('@') || word.contains("://") {
        false => word,
        true if word.ends_with(' ') => "... ",
        true => HIDDEN,
    }
}

#[cfg(test)]
mod tests {
    use super::redacted;

    #[test]
    fn a_value_that_keda_repeats_is_hidden() {
        for (message, shown) in [
            (
                r#"parse "amqp://bob:se/cret@mq": invalid port ":se" after host"#,
                r#"parse "...": invalid port "..." after host"#,
            ),
            (
                r#"unable to set param "headers" value "a \"secret\"": bad"#,
                r#"unable to set param "headers" value "...": bad"#,
            ),
            ("cannot parse `host=db password=secret`", "cannot parse `...`"),
            ("dial redis://bob:secret@cache failed for password=secret", "dial ... failed for ..."),
            ("can't use Url[0]: 'admin:secret'", "can't use Url[0]: '...'"),
            (r#"got "secr"#, r#"got "...""#),
        ] {
            assert_eq!(redacted(message), shown);
        }
    }

    #[test]
    fn names_and_plain_words_stay() {
        for message in [
            r#"deployments/scale.apps "web" not found"#,
            r#"no matches for kind "Rollout" in group "argoproj.io""#,
            "rpc error: code = Unknown desc = dial tcp 10.0.0.7:5672: connection refused",
        ] {
            assert_eq!(redacted(message), message);
        }
    }
}
