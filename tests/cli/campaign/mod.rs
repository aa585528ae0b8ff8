//! `run` and `record`.
