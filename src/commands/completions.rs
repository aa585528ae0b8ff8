//! `completions`: a script that completes the commands in a shell.

use super::{Done, print};

/// Print a completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(offtarget-site completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

/// Prints the script. `commands` describes the whole command line.
pub fn run(args: &Args, mut commands: clap::Command) -> Done {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut commands, "offtarget-site", &mut script);
    print(&String::from_utf8_lossy(&script))
}
