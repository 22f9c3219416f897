//! The `wainwright` program.

fn main() -> std::process::ExitCode {
    wainwright::run_command_line()
}
