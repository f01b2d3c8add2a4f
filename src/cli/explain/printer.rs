//! Prints accounts as they come, so that those of a large cluster are never all in memory.

use std::io::{self, BufWriter, Stdout, Write};

use anyhow::Context;

use super::account::Account;

const FAILURE: &str = "cannot write the output";
const JSON_START: &str = "{\n  \"autoscalers\": [";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum AccountFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Empty,
    Begun,
}

pub struct Printer {
    format: AccountFormat,
    out: BufWriter<Stdout>,
    progress: Progress,
}

impl Printer {
    pub fn new(format: AccountFormat) -> Self {
        Self { format, out: BufWriter::with_capacity(1 << 16, io::stdout()), progress: Progress::Empty }
    }

    pub fn add(&mut self, account: &Account) -> anyhow::Result<()> {
        let is_first = std::mem::replace(&mut self.progress, Progress::Begun) == Progress::Empty;
        let out = &mut self.out;
        let written = match self.format {
            AccountFormat::Text => out.write_all(if is_first { b"" } else { b"\n" }).and_then(|()| account.write(out)),
            AccountFormat::Json => {
                let json = serde_json::to_string_pretty(account)?.replace('\n', "\n    ");
                write!(out, "{}\n    {json}", if is_first { JSON_START } else { "," })
            }
        };
        written.context(FAILURE)
    }

    /// `printed` is how the adding went. A reader that has had enough, such as `head`, is no failure.
    pub fn finish(mut self, printed: anyhow::Result<()>) -> anyhow::Result<()> {
        let end = ending(self.format, self.progress, printed.as_ref().err());
        let closed = self.out.write_all(end.as_bytes()).and_then(|()| self.out.flush()).context(FAILURE);
        printed.and(closed).or_else(|error| match error.downcast_ref::<io::Error>() {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }
}

/// JSON that has begun is closed after a failure too, and then says that accounts are missing.
fn ending(format: AccountFormat, progress: Progress, failure: Option<&anyhow::Error>) -> String {
    match (format, progress, failure) {
        (AccountFormat::Text, Progress::Empty, None) => "Found no autoscaler.\n".into(),
        (AccountFormat::Text, ..) | (AccountFormat::Json, Progress::Empty, Some(_)) => String::new(),
        (AccountFormat::Json, Progress::Empty, None) => format!("{JSON_START}]\n}}\n"),
        (AccountFormat::Json, Progress::Begun, None) => "\n  ]\n}\n".into(),
        (AccountFormat::Json, Progress::Begun, Some(error)) => {
            format!("\n  ],\n  \"error\": {}\n}}\n", serde_json::Value::from(format!("{error:#}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn json_that_a_failure_cuts_short_is_whole_and_says_so() {
        let failure = anyhow::anyhow!("the server said \"no\"").context("cannot list scaledobjects");
        let end = ending(AccountFormat::Json, Progress::Begun, Some(&failure));
        assert_eq!(
            serde_json::from_str::<Value>(&format!("{JSON_START}{{}}{end}")).unwrap(),
            json!({"autoscalers": [{}], "error": "cannot list scaledobjects: the server said \"no\""})
        );
    }

    #[test]
    fn a_failure_before_any_account_does_not_read_as_an_empty_cluster() {
        for format in [AccountFormat::Text, AccountFormat::Json] {
            assert_eq!(ending(format, Progress::Empty, Some(&anyhow::anyhow!("refused"))), "");
        }
    }
}
