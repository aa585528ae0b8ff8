//! Reading catalogs and checkouts.

mod checkout;
mod diagnostics;
mod limits;
mod programs;
mod saved_files;
mod scaffold;
