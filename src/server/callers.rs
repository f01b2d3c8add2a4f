//! Tells the API server from a stranger, by the token at the start of the path.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use prometheus_client::metrics::counter::Counter;
use tokio::sync::watch;

use crate::certs::{Token, TokenKeeper};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub enum TokenSource {
    /// One token a line, so that two can hold during a change.
    File(PathBuf),
    SelfManaged(TokenKeeper),
}

/// The tokens that are accepted now.
pub struct Tokens(watch::Receiver<Vec<Token>>);

impl Tokens {
    /// Fails if a file is unusable now, since nobody may be reading the log yet.
    pub fn start(source: Option<TokenSource>, client: Option<kube::Client>, failures: Counter) -> anyhow::Result<Self> {
        let (sender, receiver) = watch::channel(Vec::new());
        match source {
            None => {}
            Some(TokenSource::File(path)) => {
                sender.send_replace(read(&path)?);
                tokio::spawn(keep_reading(path, sender, failures));
            }
            Some(TokenSource::SelfManaged(keeper)) => {
                tokio::spawn(keeper.run(client.context("a self-managed token needs a cluster")?, sender, failures));
            }
        }
        Ok(Self(receiver))
    }

    /// Returns at once if there is no source.
    pub async fn first(&self) {
        _ = self.0.clone().wait_for(|tokens| !tokens.is_empty()).await;
    }

    pub fn accept_path(&self, path: &str) -> bool {
        let offered = path.split('/').nth(1).unwrap_or_default();
        self.0.borrow().iter().any(|token| token.matches(offered))
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<Token>> {
    let parse = || {
        let tokens: Vec<Token> =
            std::fs::read_to_string(path)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        ensure!(!tokens.is_empty(), "it is empty");
        Ok(tokens)
    };
    parse().with_context(|| format!("cannot read a token from {}", path.display()))
}

async fn keep_reading(path: PathBuf, accepted: watch::Sender<Vec<Token>>, failures: Counter) {
    let mut last_problem = None;
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let problem = read(&path).map(|tokens| accepted.send_replace(tokens)).err().map(|error| format!("{error:#}"));
        if problem.is_some() && problem != last_problem {
            failures.inc();
            tracing::error!(problem, "cannot reload the token, so the last good one stays");
        }
        last_problem = problem;
    }
}
