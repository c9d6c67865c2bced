//! The `riffle` program.

fn main() -> std::process::ExitCode {
    riffle::cli::main()
}
