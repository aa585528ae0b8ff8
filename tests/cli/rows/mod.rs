//! Row files as campaigns leave them.

mod doubts;
mod files;
