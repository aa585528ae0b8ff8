//! The one boundary that text crosses on its way to the public. Later stages take only a
//! [`Published`].
//!
//! A [`Censor`] takes each text of a catalog through [`redact`], which knows what is private.
//! [`script`] gives `run.sh` the same built-in rules.

mod censor;
mod fields;
mod forbidden;
mod programs;
pub mod redact;
mod review;
pub mod script;
mod seal;

pub use censor::Censor;
pub use forbidden::Forbidden;
pub use redact::Kind;
pub use review::{Entry as ReviewEntry, Fate, Review};
pub use seal::Published;
