//! The secret first segment of a path, by which the API server proves that it is the caller.

use std::str::FromStr;

use anyhow::{anyhow, ensure};
use subtle::ConstantTimeEq;

use crate::values::names::is_dns_subdomain;

const RANDOM_BYTES: usize = 16;
const MIN_LENGTH: usize = 16;

/// It has neither `Debug` nor `Display`, so that no log can print it by accident.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> anyhow::Result<Self> {
        let mut bytes = [0; RANDOM_BYTES];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system gives no random bytes: {error}"))?;
        Ok(Self(hex::encode(bytes)))
    }

    /// The time that it takes tells nothing but the length.
    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }
}

impl FromStr for Token {
    type Err = anyhow::Error;

    /// The API server takes only such segments in a Service's path.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        ensure!(
            text.len() >= MIN_LENGTH && is_dns_subdomain(text),
            "a token must be {MIN_LENGTH} to 253 lower-case letters and digits; `openssl rand -hex 16` makes one"
        );
        Ok(Self(text.into()))
    }
}
