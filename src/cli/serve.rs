//! The flags of `scalegate serve`.

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use tracing::Level;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use super::{cluster_arguments::ClusterArguments, engine_arguments::EngineArguments};
use crate::{
    certs::{Keeper, Lifetimes, Names, TokenKeeper},
    cluster::EventOptions,
    engine::Engine,
    server::{self, Certificate, Options, TokenSource},
    values,
};

const SELF_MANAGED: &str = "Self-managed certificates and token";

/// Answer admission reviews over HTTPS
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scalegate certs && scalegate serve
  scalegate serve --cluster --token-file token --tls-cert tls.crt --tls-key tls.key")]
#[command(group = clap::ArgGroup::new("secrets").args(["certificate_secret", "token_secret"]).multiple(true))]
pub struct Arguments {
    /// Address of /mutate and /validate; [::]:PORT takes both IP families
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    /// Address of /healthz, /readyz and /metrics, without TLS
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    admin_listen: SocketAddr,
    /// PEM certificate chain, reloaded when it changes
    #[arg(long, value_name = "FILE", default_value = "certs/tls.crt")]
    tls_cert: PathBuf,
    /// PEM private key, reloaded when it changes
    #[arg(long, value_name = "FILE", default_value = "certs/tls.key")]
    tls_key: PathBuf,
    /// Admit only callers with a certificate from this CA
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// Watch the cluster, for the rules about several objects
    #[arg(long)]
    cluster: bool,
    /// Put a Warning Event on each stored autoscaler whose scaling is stopped or harmed
    #[arg(long, requires = "cluster")]
    events: bool,
    /// How often the Event of a lasting fault is renewed
    #[arg(long, value_name = "DURATION", default_value = "20m", value_parser = parse_renewal)]
    event_renewal: time::Duration,
    /// Write Events only in the namespaces that this label selector matches
    #[arg(long, value_name = "SELECTOR", requires = "events")]
    event_namespaces: Option<String>,
    /// File with the token that a caller puts in the path (/TOKEN/validate) to be checked against the cluster
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// An API group that is registered both with and without the token; only the call with it is counted
    #[arg(long, value_name = "GROUP")]
    reviewed_twice: Vec<String>,
    #[command(flatten)]
    access: ClusterArguments,
    /// Refuse nothing: give every error as a warning
    #[arg(long)]
    warn_only: bool,
    #[command(flatten)]
    engine: EngineArguments,
    /// The form of the log on standard error
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// The lowest level that is logged; debug adds a line for each review
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
    /// How long to keep answering after SIGTERM
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_delay)]
    shutdown_delay: time::Duration,

    /// Keep a CA and a certificate in this Secret, shared by all replicas
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = parse_secret, help_heading = SELF_MANAGED)]
    #[arg(requires_all = ["service", "registration"], conflicts_with_all = ["tls_cert", "tls_key"])]
    certificate_secret: Option<(String, String)>,
    /// The Service, in the Secret's namespace, that the certificate names
    #[arg(long, value_name = "NAME", requires = "certificate_secret", help_heading = SELF_MANAGED)]
    service: Option<String>,
    /// The name of the two webhook configurations in which scalegate keeps caBundle and paths up to date
    #[arg(long, value_name = "NAME", requires = "secrets", help_heading = SELF_MANAGED)]
    registration: Option<String>,
    /// A certificate is renewed when a third of this is left
    #[arg(long, value_name = "DURATION", default_value = "2160h", value_parser = parse_lifetime, help_heading = SELF_MANAGED)]
    certificate_lifetime: time::Duration,
    /// The CA is changed when a third of this is left
    #[arg(long, value_name = "DURATION", default_value = "87600h", value_parser = parse_lifetime, help_heading = SELF_MANAGED)]
    ca_lifetime: time::Duration,
    /// How long two CAs are trusted before, and again after, a change
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = parse_delay, help_heading = SELF_MANAGED)]
    ca_overlap: time::Duration,
    /// Keep a token in this Secret, shared by all replicas
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = parse_secret, help_heading = SELF_MANAGED)]
    #[arg(requires_all = ["cluster", "registration"], conflicts_with = "token_file")]
    token_secret: Option<(String, String)>,
    /// How long two tokens are accepted before, and again after, a change
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = parse_delay, help_heading = SELF_MANAGED)]
    token_overlap: time::Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let engine = Engine { watches_cluster: arguments.cluster, ..arguments.engine.engine()? };
    start_logging(arguments.log_format, arguments.log_level);
    engine.config.warnings().for_each(|warning| tracing::warn!("{warning}"));
    let lifetimes = Lifetimes {
        certificate: arguments.certificate_lifetime,
        authority: arguments.ca_lifetime,
        overlap: arguments.ca_overlap,
    };
    let shutdown_delay = arguments.shutdown_delay.unsigned_abs();
    let names = |secret: Option<(String, String)>| {
        let (namespace, secret) = secret?;
        Some(Names { namespace, secret, registration: arguments.registration.clone()? })
    };
    let certificate = match (names(arguments.certificate_secret), arguments.service) {
        (Some(names), Some(service)) => Certificate::SelfManaged(Keeper { names, service, lifetimes }),
        _ => Certificate::Files { chain: arguments.tls_cert, key: arguments.tls_key },
    };
    let token = match names(arguments.token_secret) {
        Some(names) => {
            Some(TokenSource::SelfManaged(TokenKeeper { names, overlap: arguments.token_overlap, shutdown_delay }))
        }
        None => arguments.token_file.map(TokenSource::File),
    };
    let options = Options {
        listen: arguments.listen,
        admin_listen: arguments.admin_listen,
        certificate,
        client_ca: arguments.client_ca,
        token,
        groups_reviewed_twice: arguments.reviewed_twice,
        access: arguments.access.access(),
        watches_cluster: arguments.cluster,
        events: arguments.events.then_some(EventOptions {
            renewal: arguments.event_renewal.unsigned_abs(),
            namespaces: arguments.event_namespaces,
        }),
        warn_only: arguments.warn_only,
        shutdown_delay,
    };
    let runtime = server::runtime()?;
    let result = runtime.block_on(server::serve(engine, options));
    runtime.shutdown_background();
    result.map(|()| ExitCode::SUCCESS)
}

fn start_logging(format: LogFormat, level: LogLevel) {
    let level = match level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    // kube logs each failed attempt, and we report each problem once.
    let levels = Targets::new().with_target("scalegate", level);
    let log = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level)
        .with_target(false)
        .with_ansi(false)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => log.finish().with(levels).init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).finish().with(levels).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panic")));
}

fn parse_delay(text: &str) -> Result<time::Duration, String> {
    let duration: values::Duration = text.parse().map_err(|cause: values::DurationError| cause.to_string())?;
    if duration.nanos < 0 { Err("it is negative".into()) } else { Ok(time::Duration::nanoseconds(duration.nanos)) }
}

/// A certificate counts time in whole seconds, so a shorter one would be due for renewal as it is made.
fn parse_lifetime(text: &str) -> Result<time::Duration, String> {
    let lifetime = parse_delay(text)?;
    if lifetime.whole_seconds() < 3 { Err("it must be at least 3s".into()) } else { Ok(lifetime) }
}

/// An Event counts time in whole seconds too.
fn parse_renewal(text: &str) -> Result<time::Duration, String> {
    let renewal = parse_delay(text)?;
    if renewal.whole_seconds() < 1 { Err("it must be at least 1s".into()) } else { Ok(renewal) }
}

fn parse_secret(text: &str) -> Result<(String, String), &'static str> {
    let parts = text
        .split_once('/')
        .filter(|(namespace, name)| values::names::is_dns_label(namespace) && values::names::is_dns_subdomain(name));
    parts.map(|(namespace, name)| (namespace.into(), name.into())).ok_or("expected NAMESPACE/NAME")
}
