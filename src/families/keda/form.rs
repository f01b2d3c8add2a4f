//! The syntax of a trigger's setting.

use crate::{
    families::reader::{MALFORMED_DURATION, MALFORMED_NUMBER, UNKNOWN_VALUE},
    model::rule::Rule,
    values::{Duration, go},
};

use super::trigger_rules::MALFORMED_SETTING;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Text,
    Integer,
    Number,
    Boolean,
    Duration,
    Integers,
    Pairs,
    Url,
    Json,
    /// As many parts as this pattern has, such as `hh:mm`.
    Parts {
        pattern: &'static str,
        separator: char,
    },
}

impl Form {
    pub fn named(name: &'static str) -> Option<Self> {
        Some(match name {
            "integer" => Self::Integer,
            "number" => Self::Number,
            "boolean" => Self::Boolean,
            "duration" => Self::Duration,
            "integers" => Self::Integers,
            "pairs" => Self::Pairs,
            "url" => Self::Url,
            "json" => Self::Json,
            "hh:mm" | "hh:mm:ss" => Self::Parts { pattern: name, separator: ':' },
            "namespace/type/name" => Self::Parts { pattern: name, separator: '/' },
            _ => return None,
        })
    }

    pub fn admits(self, text: &str) -> bool {
        match self {
            Self::Text => true,
            Self::Integer => is_json_integer(text),
            Self::Number => json_number(text).is_some(),
            Self::Boolean => go::parse_bool(text).is_some(),
            Self::Duration => {
                let is_negative = text.starts_with('-') && text.contains(|digit| matches!(digit, '1'..='9'));
                !is_negative && (text.parse::<i64>().is_ok() || text.parse::<Duration>().is_ok())
            }
            Self::Integers => {
                text.split(',').all(|range| range.splitn(2, '-').all(|end| end.trim().parse::<i64>().is_ok()))
            }
            Self::Pairs => text.split(',').all(|pair| pair.matches('=').count() == 1),
            // Go takes any absolute path, and anything after a scheme.
            Self::Url => text.starts_with('/') || (text.starts_with(char::is_alphabetic) && text.contains(':')),
            Self::Json => serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(),
            Self::Parts { pattern, separator } => text.matches(separator).count() == pattern.matches(separator).count(),
        }
    }

    /// The number in JSON, if Go's `strconv` would have taken this text.
    pub fn respelt(self, text: &str) -> Option<String> {
        match self {
            Self::Integer => text.parse::<i64>().ok().map(|number| number.to_string()),
            Self::Number => go::parse_float(text).map(|number| number.to_string()),
            _ => None,
        }
    }

    /// Whether a scaler's code cannot tell this value from none.
    pub fn is_zero(self, text: &str) -> bool {
        match self {
            Self::Integer | Self::Number => json_number(text) == Some(0.0),
            Self::Boolean => go::parse_bool(text) == Some(false),
            Self::Duration => !text.contains(|digit| matches!(digit, '1'..='9')),
            _ => false,
        }
    }

    /// Other forms are free text, in which a credential may stand.
    pub fn is_quotable(self) -> bool {
        !matches!(self, Self::Pairs | Self::Url | Self::Json)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Duration => "a duration like 30s",
            Self::Integers => "a list like 1,2,5-8",
            Self::Pairs => "a list like a=1,b=2",
            Self::Url => "a URL with a scheme",
            Self::Json => "JSON",
            Self::Parts { pattern, .. } => pattern,
        }
    }

    pub fn rule(self) -> &'static Rule {
        match self {
            Self::Integer | Self::Number | Self::Integers => &MALFORMED_NUMBER,
            Self::Duration => &MALFORMED_DURATION,
            Self::Boolean => &UNKNOWN_VALUE,
            _ => &MALFORMED_SETTING,
        }
    }
}

pub fn json_number(text: &str) -> Option<f64> {
    serde_json::from_str(text).ok()
}

fn is_json_integer(text: &str) -> bool {
    text.parse::<i64>().is_ok() && json_number(text).is_some()
}
