//! Why something could not be read from the API server.

use std::{panic::AssertUnwindSafe, time::Duration};

use futures::FutureExt;
use kube::core::Status;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the cluster does not serve it")]
    NotFound,
    #[error("{0}")]
    Forbidden(String),
    #[error("the API server does not answer")]
    Silent,
    #[error("reading it caused a panic, which is a bug in scalegate")]
    Panic,
    #[error("{0}")]
    Other(String),
}

/// Waits for the answer to one request, but not for ever.
pub async fn answer<T, E: Into<Failure>>(request: impl Future<Output = Result<T, E>>) -> Result<T, Failure> {
    tokio::time::timeout(ANSWER_TIMEOUT, request).await.map_err(|_| Failure::Silent)?.map_err(Into::into)
}

/// Makes a panic a failure like any other, which is shown and retried.
pub async fn catching_panics<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or(Err(Failure::Panic))
}

impl Failure {
    pub fn other(error: impl Into<anyhow::Error>) -> Self {
        Self::Other(error.into().root_cause().to_string())
    }

    pub fn of_status(code: u16, message: String) -> Self {
        match code {
            401 => Self::Other("it does not accept the credentials".into()),
            403 => Self::Forbidden(message),
            404 => Self::NotFound,
            _ => Self::Other(message),
        }
    }
}

impl From<Box<Status>> for Failure {
    fn from(status: Box<Status>) -> Self {
        Self::of_status(status.code, status.message)
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => status.into(),
            other => Self::other(other),
        }
    }
}
