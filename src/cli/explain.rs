//! `scalegate explain`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use serde::Serialize;

use super::{
    output::{EXIT_UNREADABLE, print},
    places,
    sources::{Member, Purpose, Set, SourceArguments},
};
use crate::{
    document::parallel,
    families::Table,
    model::{kind, rule::Severity},
    values::{
        Factor,
        text::{counted, one_line},
    },
};

/// Say what each autoscaler will do, with its defaults and formulas applied
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scalegate explain service.yaml
  scalegate explain deploy/ --factor 1.5
  scalegate explain --cluster --namespace shop --format json")]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Apply this scale factor to each SimpleAutoScaler policy, in place of the published one
    #[arg(long, value_name = "F")]
    factor: Option<Factor>,
    /// The form of the output
    #[arg(long, default_value = "text")]
    format: AccountFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AccountFormat {
    Text,
    Json,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Account {
    kind: &'static str,
    namespace: String,
    name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown_by: Vec<String>,
    summary: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    what_if: Option<Table>,
    #[serde(flatten)]
    details: serde_json::Map<String, serde_json::Value>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let outcome = arguments.source.for_each_set(Purpose::Explain, |set| {
        parallel::map(set.members, |member| account(set, member, arguments.factor.as_ref()))
    })?;
    let accounts: Vec<&Account> = outcome.results.iter().flatten().flatten().collect();
    outcome.tell_gaps();
    print(|out| match arguments.format {
        AccountFormat::Json => {
            serde_json::to_writer_pretty(&mut *out, &std::collections::BTreeMap::from([("autoscalers", &accounts)]))?;
            writeln!(out)
        }
        AccountFormat::Text if accounts.is_empty() => writeln!(out, "Found no autoscaler."),
        AccountFormat::Text => {
            for (index, account) in accounts.iter().enumerate() {
                if index > 0 {
                    writeln!(out)?;
                }
                write_account(out, account)?;
            }
            Ok(())
        }
    })?;
    Ok(if outcome.problems.is_empty() { ExitCode::SUCCESS } else { EXIT_UNREADABLE.into() })
}

fn account(set: &Set, member: &Member, factor: Option<&Factor>) -> Option<Account> {
    if member.kind.api.role != kind::Role::Autoscaler || member.kind.is_auxiliary {
        return None;
    }
    let (entry, decoded) = (&member.entry, set.decode(member));
    let mut explanation = set.engine.explain(&set.inspect(member, &decoded), set.view, factor)?;
    if let Some(defaulted) = &decoded.defaulted {
        explanation.lines.extend_from_slice(&defaulted.lines);
        explanation.detail("guardrail", defaulted.details.clone());
    }
    let errors = member.report.with(Severity::Error).count();
    if errors > 0 {
        explanation.lines.insert(
            0,
            format!("Has {} that `scalegate check` shows, so this may not come to pass.", counted(errors, "error")),
        );
    }
    let (namespace, name) = (entry.namespace.to_string(), entry.name.to_string());
    Some(Account {
        kind: entry.kind.kind,
        namespace,
        name,
        shown_by: places::shown_by(member),
        summary: explanation.lines,
        what_if: explanation.what_if,
        details: explanation.details,
    })
}

fn write_account(out: &mut dyn Write, account: &Account) -> io::Result<()> {
    writeln!(out, "{} in namespace {}", kind::label(account.kind, &account.name), one_line(&account.namespace))?;
    account.shown_by.iter().try_for_each(|name| writeln!(out, "  As rendered from {}.", one_line(name)))?;
    account.summary.iter().try_for_each(|line| writeln!(out, "  {}", one_line(line)))?;
    let Some(table) = &account.what_if else { return Ok(()) };
    let mut widths = vec![0; table.first().map_or(0, Vec::len)];
    for row in table {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = one_line(cell).chars().count().clamp(*width, (*width).max(80)));
    }
    writeln!(out)?;
    for row in table {
        for (column, (cell, width)) in row.iter().map(|cell| one_line(cell)).zip(&widths).enumerate() {
            if column == 0 { write!(out, "    {cell:<width$}")? } else { write!(out, "  {cell:>width$}")? }
        }
        writeln!(out)?;
    }
    Ok(())
}
