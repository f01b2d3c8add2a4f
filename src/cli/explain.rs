//! `scalegate explain`.

mod account;
mod chart;
mod objects;
mod printer;
mod stored;

use std::process::ExitCode;

use account::Account;
use anyhow::ensure;
use objects::Named;
use printer::{AccountFormat, Printer};

use super::{
    output::EXIT_UNREADABLE,
    places,
    sources::{Member, Purpose, Set, SourceArguments},
};
use crate::{
    document::parallel,
    families::{Scenario, Surge},
    model::{kind::Role, rule::Severity},
    values::{Duration, Factor, text::counted},
};

/// No load grows so, and the counts stay exact below it.
const MAX_SURGE: f64 = 1e6;
const MAX_STARTUP: Duration = Duration::seconds(3600);

/// Say what each autoscaler will do, how a surge plays out, and what is happening now
#[derive(clap::Args)]
#[command(
    mut_arg("paths", |paths| paths.help(
        "Files, folders to walk, or - for standard input; with --cluster, also objects such as deploy/checkout"
    )),
    after_help = "\
Examples:
  scalegate explain service.yaml
  scalegate explain deploy/ --surge 5 --startup 40s
  scalegate explain deploy/checkout --cluster --namespace shop"
)]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Show how the replicas change if the load is multiplied by F, such as 5 for a spike or 0.25 for a drop
    #[arg(long, value_name = "F", value_parser = parse_surge, allow_negative_numbers = true)]
    surge: Option<f64>,
    /// How long a new pod takes to be ready in a surge, such as 40s [default: 0s]
    #[arg(long, value_name = "DURATION", value_parser = parse_startup, requires = "surge", allow_hyphen_values = true)]
    startup: Option<i64>,
    /// Apply this scale factor to each SimpleAutoScaler policy, in place of the published one
    #[arg(long, value_name = "F")]
    factor: Option<Factor>,
    /// The form of the output
    #[arg(long, default_value = "text")]
    format: AccountFormat,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let startup_seconds = arguments.startup.unwrap_or(0);
    let surge = arguments.surge.map(|factor| Surge { factor, startup_seconds });
    let (scenario, source) = (Scenario { factor: arguments.factor.clone(), surge }, &arguments.source);
    let named = Named::among(source)?;
    ensure!(
        named.is_empty() || named.len() == source.paths().len(),
        "name either files or objects of the cluster, not both"
    );
    let mut printer = Printer::new(arguments.format);
    let mut code = ExitCode::SUCCESS;
    let printed = if source.reads_cluster() && named.len() == source.paths().len() {
        stored::explain(source, &named, &scenario, &mut printer)
    } else {
        let outcome = source.for_each_set(Purpose::Explain, |set| {
            parallel::map(set.members, |member| account(set, member, &scenario))
        })?;
        outcome.tell_gaps();
        if !outcome.problems.is_empty() {
            code = EXIT_UNREADABLE.into();
        }
        outcome.results.iter().flatten().flatten().try_for_each(|account| printer.add(account))
    };
    printer.finish(printed).map(|()| code)
}

fn account(set: &Set, member: &Member, scenario: &Scenario) -> Option<Account> {
    if member.kind.api.role != Role::Autoscaler || member.kind.is_auxiliary {
        return None;
    }
    let decoded = set.decode(member);
    let mut explanation = set.engine.explain(&set.inspect(member, &decoded), set.view, scenario)?;
    if let Some(defaulted) = &decoded.defaulted {
        explanation.lines.extend_from_slice(&defaulted.lines);
        explanation.detail("guardrail", defaulted.details.clone());
    }
    let errors = member.report.with(Severity::Error).count();
    let errors = errors + if member.is_replaced { 0 } else { set.relate(member).with(Severity::Error).count() };
    let caveat = (errors > 0).then(|| {
        format!("Has {} that `scalegate check` shows, so it may not behave like this.", counted(errors, "error"))
    });
    let mut account = Account::new(&member.entry, explanation);
    account.shown_by = places::shown_by(member);
    account.add_caveat(caveat);
    Some(account)
}

fn parse_surge(text: &str) -> Result<f64, String> {
    let factor = text.parse::<f64>().ok().filter(|factor| (0.0..=MAX_SURGE).contains(factor));
    // "-0" is in the range, and would print with its sign.
    factor.map(f64::abs).ok_or_else(|| format!("expected a number from 0 to {MAX_SURGE}, such as 5 or 0.25"))
}

fn parse_startup(text: &str) -> Result<i64, &'static str> {
    let startup = text.parse::<Duration>().ok().filter(|it| (Duration::ZERO..=MAX_STARTUP).contains(it));
    let seconds = startup.map(|startup| startup.whole_seconds() + i64::from(!startup.is_whole_seconds()));
    seconds.ok_or("expected a duration of up to 1h with its unit, such as 40s or 2m")
}
