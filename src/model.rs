//! What the rules work on, and what they produce. Nothing here knows a family.

pub mod claims;
pub mod dial;
pub mod finding;
pub mod footprint;
pub mod kind;
pub mod known_kinds;
pub mod metadata;
pub mod object;
pub mod rule;
pub mod supplies;
pub mod view;
pub mod workload;
