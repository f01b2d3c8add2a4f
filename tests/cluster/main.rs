//! The chart and the webhook against a real etcd and kube-apiserver.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod chart;
mod command_line;
mod confinement;
mod crds;
mod events;
mod exposure;
mod families;
mod guardrail_entries;
mod guardrails;
mod installation;
mod kept_values;
mod manual;
mod metrics_apis;
mod modes;
mod on_call;
mod real_hpa;
mod rivals;
mod simplescale;
mod watches;
mod workload_calls;
mod workload_writes;
