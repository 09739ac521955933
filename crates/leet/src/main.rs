fn main() -> std::process::ExitCode {
    leet::command_line()
}
