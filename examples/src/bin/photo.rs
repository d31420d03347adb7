//! The program is in `examples/photo`, a package that builds without the others' dependencies.

fn main() -> std::process::ExitCode {
    twinkernel_photo::main()
}
