//! What the conversion of every finding looks things up in.

use super::cases::Cases;
use super::citations::Citations;
use super::compilers::Compilers;
use super::files::Checkout;
use super::recipes::InstallRoot;

/// The checkout, and its files that cover all findings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub checkout: Checkout<'a>,
    pub compilers: &'a Compilers,
    pub roots: &'a [InstallRoot],
    pub cases: &'a Cases,
    pub citations: &'a Citations,
}
