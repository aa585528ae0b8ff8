//! What is never published.

mod corpus;
mod learning;
mod planted;
mod redaction;
