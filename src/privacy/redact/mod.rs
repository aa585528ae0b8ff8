//! Finds private text, and replaces it.
//!
//! A [`Redactor`] works in three steps:
//!
//! 1. the catalog's `[[redact]]` rules (`own_rules`);
//! 2. the built-in [`rules`], which know private text by its shape, and which `run.sh` shares;
//! 3. the names that the catalog lists, and those that its rows and files reveal ([`Secrets`]).
//!
//! How much of this a text gets depends on its [`Scope`].

mod given_away;
mod homes;
mod host_list;
mod kind;
mod known;
mod names;
mod own_rules;
mod public;
mod redactor;
pub mod rules;
mod scope;
mod secrets;
mod shapes;
mod vocabulary;

pub use given_away::GivenAway;
pub use kind::{Found, Kind};
pub use redactor::{OnRemoval, Redactor, with_placeholders};
pub use scope::Scope;
pub use secrets::Secrets;
