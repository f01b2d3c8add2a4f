//! Scalar types, each read exactly as the Go program that will consume it reads it.

mod byte_set;
mod decimal;
mod duration;
mod field_path;
pub mod go;
pub mod names;
mod quantity;
mod scaling;
mod selector;
mod shared;
mod tally;
pub mod text;

pub use byte_set::ByteSet;
pub use duration::{Duration, DurationError};
pub use field_path::{FieldPath, Step};
pub use quantity::{Quantity, QuantityError};
pub use scaling::{Factor, FactorError};
pub use selector::{Labels, Requirement, Selector, Test};
pub use shared::{List, share, shared_name};
pub use tally::Tally;

/// A short string. Most Kubernetes names fit in it without an allocation.
pub type Name = smol_str::SmolStr;
