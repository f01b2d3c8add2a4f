//! The command line.

mod baseline;
mod check;
mod cluster_arguments;
mod engine_arguments;
mod explain;
mod fix;
mod input;
mod output;
mod places;
mod render;
mod replace_file;
mod report;
mod rules;
mod serve;
mod sources;
mod triggers;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use output::{EXIT_UNREADABLE, print, tell};

use crate::certs::{self, Existing};

/// Guards Kubernetes autoscalers: as an admission webhook, and on files.
#[derive(Parser)]
#[command(
    name = "scalegate",
    version,
    after_help = "\
Examples:
  scalegate check deploy/
  helm template . | scalegate check -
  scalegate explain hpa.yaml
  scalegate certs && scalegate serve"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(Box<serve::Arguments>),
    Check(check::Arguments),
    Explain(explain::Arguments),
    Rules(rules::Arguments),
    Triggers(triggers::Arguments),
    /// Write a development CA and a certificate for loopback
    #[command(after_help = "Example:\n  scalegate certs /tmp/certs --host scalegate.scalegate.svc")]
    Certs {
        /// Where ca.crt, tls.crt and tls.key go
        #[arg(value_name = "DIR", default_value = "certs")]
        folder: PathBuf,
        /// Another name or address for the certificate
        #[arg(long = "host", value_name = "NAME")]
        hosts: Vec<String>,
        /// Replace an existing set
        #[arg(long)]
        force: bool,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(scalegate completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn run() -> ExitCode {
    // kube and the server each build a TLS configuration, and must agree on the provider.
    _ = crate::server::tls::provider().install_default();
    let result = match Arguments::parse().command {
        Command::Serve(arguments) => serve::run(*arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::Triggers(arguments) => triggers::run(&arguments),
        Command::Certs { folder, hosts, force } => {
            certs::write_development_set(&folder, &hosts, if force { Existing::Replace } else { Existing::Keep })
                .and_then(|()| print(|out| writeln!(out, "Wrote ca.crt, tls.crt and tls.key to {}", folder.display())))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "scalegate", &mut script);
            print(|out| out.write_all(&script))
        }
    };
    result.unwrap_or_else(|error| {
        tell("error", &format!("{error:#}"));
        ExitCode::from(EXIT_UNREADABLE)
    })
}
