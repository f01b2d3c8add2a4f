//! Everything that needs no API server: rules, patches, the wire format, the commands and the manual.

#[path = "../support/mod.rs"]
mod support;

mod baseline;
mod cases;
mod check;
mod config;
mod counts;
mod explain;
mod fix;
mod formats;
mod gate;
mod guardrails;
mod https;
mod inputs;
mod keda_queries;
mod layers;
mod limits;
mod manual;
mod order;
mod parts;
mod patches;
mod relations;
mod rules;
mod severity;
mod trees;
mod triggers;
mod values;
mod walk;
mod writes;
mod yaml;
