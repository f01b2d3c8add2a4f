//! What both ports share.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64},
};

use super::{body::BodyAllowance, callers::Tokens, listener::Connections, metrics::Metrics};
use crate::{cluster::Confirmer, engine::Engine, model::view::SharedView};

pub struct State {
    pub engine: Arc<Engine>,
    /// With `--cluster`.
    pub view: Option<SharedView>,
    pub tokens: Tokens,
    /// With `--client-ca`, the handshake has turned every stranger away.
    pub checks_client_certificates: bool,
    /// The API groups whose writes come both with the token and, from a `Fail` entry, without it.
    pub groups_reviewed_twice: Vec<String>,
    /// Numbers the spans in the log.
    pub last_review_id: AtomicU64,
    pub metrics: Arc<Metrics>,
    /// For the live read of a rival.
    pub confirmer: Option<Confirmer>,
    pub warn_only: bool,
    pub bodies: BodyAllowance,
    pub connections: Connections,
    pub has_started: AtomicBool,
    pub is_stopping: AtomicBool,
}
