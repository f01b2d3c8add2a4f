//! One module for each name that `make bench ONLY=...` takes.

pub mod conftest;
pub mod create;
pub mod crowded;
pub mod deploy;
pub mod families;
pub mod files;
pub mod guardrails;
pub mod memory;
pub mod opa;
