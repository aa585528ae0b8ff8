//! What is never published.

mod corpus;
mod redaction;
