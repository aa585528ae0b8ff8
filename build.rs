//! Compiles the grammars into one syntect dump, so that the binary parses no YAML at start-up.

use std::error::Error;
use std::path::PathBuf;
use syntect::parsing::SyntaxSetBuilder;

fn main() -> Result<(), Box<dyn Error>> {
    for embedded in ["grammars", "templates", "static", "starter"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    let mut grammars = SyntaxSetBuilder::new();
    grammars.add_from_folder("grammars", true)?;
    let dump = PathBuf::from(std::env::var("OUT_DIR")?).join("grammars.bin");
    syntect::dumps::dump_to_uncompressed_file(&grammars.build(), dump)?;
    Ok(())
}
