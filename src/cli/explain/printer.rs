//! Prints accounts as they come, so that those of a large cluster are never all in memory.

use std::io::{self, BufWriter, Stdout, Write};

use anyhow::Context;

use super::account::Account;

const FAILURE: &str = "cannot write the output";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum AccountFormat {
    Text,
    Json,
}

pub struct Printer {
    format: AccountFormat,
    out: BufWriter<Stdout>,
    is_empty: bool,
}

impl Printer {
    pub fn new(format: AccountFormat) -> Self {
        Self { format, out: BufWriter::with_capacity(1 << 16, io::stdout()), is_empty: true }
    }

    pub fn add(&mut self, account: &Account) -> anyhow::Result<()> {
        let is_first = std::mem::replace(&mut self.is_empty, false);
        let out = &mut self.out;
        let written = match self.format {
            AccountFormat::Text => out.write_all(if is_first { b"" } else { b"\n" }).and_then(|()| account.write(out)),
            AccountFormat::Json => {
                let json = serde_json::to_string_pretty(account)?.replace('\n', "\n    ");
                write!(out, "{}\n    {json}", if is_first { "{\n  \"autoscalers\": [" } else { "," })
            }
        };
        written.context(FAILURE)
    }

    /// `printed` is how the adding went. A reader that has had enough, such as `head`, is no failure.
    pub fn finish(mut self, printed: anyhow::Result<()>) -> anyhow::Result<()> {
        let end = match (self.format, self.is_empty) {
            (AccountFormat::Text, true) => "Found no autoscaler.\n",
            (AccountFormat::Text, false) => "",
            (AccountFormat::Json, true) => "{\n  \"autoscalers\": []\n}\n",
            (AccountFormat::Json, false) => "\n  ]\n}\n",
        };
        let close = |()| self.out.write_all(end.as_bytes()).and_then(|()| self.out.flush()).context(FAILURE);
        printed.and_then(close).or_else(|error| match error.downcast_ref::<io::Error>() {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error),
        })
    }
}
