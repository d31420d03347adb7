fn main() -> std::process::ExitCode {
    twinkernel_photo::main()
}
