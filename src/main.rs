//! The `offtarget-site` command.

/// A build makes millions of small, short-lived allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    offtarget_site::commands::run()
}
