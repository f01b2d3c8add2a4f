//! `scalegate triggers`.

use std::process::ExitCode;

use anyhow::Context;

use super::output::print;
use crate::{
    families::{describe_trigger_type, trigger_types},
    values::text,
};

/// List KEDA's trigger types, or show the settings of one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  scalegate triggers kafka")]
pub struct Arguments {
    /// A trigger's `type`
    #[arg(value_name = "TYPE")]
    trigger_type: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let lines = match &arguments.trigger_type {
        None => trigger_types().into_iter().map(String::from).collect(),
        Some(name) => describe_trigger_type(name).with_context(|| {
            let help = text::nearest(name, trigger_types())
                .map_or_else(|| "`scalegate triggers` lists them".into(), text::did_you_mean);
            format!("there is no trigger type {}; {help}", text::quoted(name))
        })?,
    };
    print(|out| writeln!(out, "{}", lines.join("\n")))
}
