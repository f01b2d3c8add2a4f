//! scalegate guards Kubernetes autoscalers, at admission and in files. `docs/architecture.md` is the tour.
//!
//! The modules are layers, and each imports only from those below it:
//!
//! ```text
//! cli   server   cluster   certs     the outside world
//! engine                             runs the rules, applies the config, decides severity
//! families       relations           one object; several objects
//! model                              object, workload, claims, view, finding, rule
//! document       values              decoded text; Go's scalars
//! ```

pub mod certs;
pub mod cli;
pub mod cluster;
pub mod document;
pub mod engine;
pub mod families;
pub mod model;
pub mod relations;
pub mod server;
pub mod values;
