//! What is never published.

mod redaction;
