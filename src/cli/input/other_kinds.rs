//! Tells, without a parser, that a document is none of ours. Most documents of a repository are not.

use memchr::memmem;
use smallvec::SmallVec;

use crate::{
    document::key_of_objects,
    families::{self, Kind},
    model::kind::Scope,
};

const KEY: &str = "kind";
/// A template action at the margin may write further documents.
const TEMPLATE_LINES: [&str; 2] = ["\n{{", "\n{%"];

/// Whether the text has a `kind`, and each one, at any depth, is plainly a kind that we do not read.
pub fn names_only_other_kinds(text: &str) -> bool {
    // Telling a kind from its namesake searches the whole text, so it is done once for each name.
    let mut searched = SmallVec::<[&str; 4]>::new();
    let is_other = |value| {
        let Some(name) = plain_word(value).filter(|name| key_of_objects(name).is_none()) else { return false };
        let mut ours =
            families::kinds().filter(|kind| kind.api.kind == name || kind.may_be_misspelt_as(name)).peekable();
        if ours.peek().is_none() || searched.contains(&name) {
            return true;
        }
        searched.push(name);
        !ours.any(|kind| may_be_meant(kind, text))
    };
    let mut values = values_of_kind_keys(text).peekable();
    let has_line = |start: &&str| text.starts_with(start.trim_start()) || text.contains(start);
    values.peek().is_some() && values.all(is_other) && !TEMPLATE_LINES.iter().any(has_line)
}

/// The text from the start of each value on.
fn values_of_kind_keys(text: &str) -> impl Iterator<Item = &str> {
    let after_words = memmem::find_iter(text.as_bytes(), KEY).map(|at| &text[at + KEY.len()..]);
    after_words.filter_map(|rest| skip_spaces_and_quotes(rest).strip_prefix(':')).map(skip_spaces_and_quotes)
}

fn skip_spaces_and_quotes(text: &str) -> &str {
    text.trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '"' | '\''))
}

/// `None` for an alias, a tag, an escape or a placeholder, which may stand for any kind.
fn plain_word(value: &str) -> Option<&str> {
    let (word, rest) = value.split_at(value.bytes().take_while(u8::is_ascii_alphanumeric).count());
    (!word.is_empty() && !rest.starts_with(['\\', '{'])).then_some(word)
}

/// Whether a text that has this kind's name may mean it, and not a namesake such as Kubernetes' own Service.
fn may_be_meant(kind: &Kind, text: &str) -> bool {
    if let Scope::OneObject { name, .. } = kind.api.scope {
        return text.contains(name);
    }
    kind.has_unique_name || kind.groups().any(|group| text.contains(group))
}
