//! Drives the binary through the ways in which webhooks fail in operation. See docs/reliability.md.
//!
//! `cargo test` runs the quick form of each scenario. `make reliability` runs the long forms, which print figures.

// The scenarios read /proc and listen on addresses throughout 127.0.0.0/8.
#![cfg(target_os = "linux")]

#[macro_use]
mod rig;
#[path = "../support/mod.rs"]
mod support;

mod blindness;
mod certificate_files;
mod client_ca;
mod floods;
mod install;
mod limits;
mod managed_certificates;
mod outage;
mod overload;
mod shutdown;
mod soak;
mod token;
