//! The one boundary that text crosses on its way to the public. Later stages take only a
//! [`Published`].
//!
//! [`Learnt`] gathers what is private in a catalog, from all its rows and files. With that, a
//! [`Censor`] takes each text through [`redact`]. [`script`] gives `run.sh` the same built-in
//! rules.

mod censor;
mod fields;
mod forbidden;
mod learnt;
mod programs;
pub mod redact;
mod review;
pub mod script;
mod seal;

pub use censor::Censor;
pub use forbidden::Forbidden;
pub use learnt::Learnt;
pub use redact::Kind;
pub use review::{Entry as ReviewEntry, Fate, Review, Suspect};
pub use seal::Published;
