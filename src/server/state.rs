//! What both ports share.

use std::sync::{Arc, atomic::AtomicBool};

use super::{body::BodyAllowance, listener::Connections, metrics::Metrics};
use crate::{cluster::Confirmer, engine::Engine, model::view::SharedView};

pub struct State {
    pub engine: Arc<Engine>,
    /// With `--cluster`.
    pub view: Option<SharedView>,
    pub metrics: Arc<Metrics>,
    /// For the live read of a rival.
    pub confirmer: Option<Confirmer>,
    pub warn_only: bool,
    pub bodies: BodyAllowance,
    pub connections: Connections,
    pub has_started: AtomicBool,
    pub is_stopping: AtomicBool,
}
