//! Runs the examples as a user would. One binary, with a module for each.

mod cluster;
mod devices;
mod photo;
mod price_options;
mod showcases;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// What `TWINKERNEL_DEVICE` is set to in turn.
/// As in the suite, a missing GPU fails the test only if the backends are named.
fn devices() -> [&'static str; 2] {
    let is_named = std::env::var("TWINKERNEL_TEST_BACKENDS").is_ok_and(|all| all.contains("gpu"));
    ["cpu", if is_named || twinkernel::ComputeContext::gpu().is_ok() { "gpu" } else { "cpu" }]
}

/// An empty folder of a test's own.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn command(program: &str, device: &str) -> Command {
    let mut command = Command::new(program);
    command.env("TWINKERNEL_DEVICE", device);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
struct Run {
    is_ok: bool,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            is_ok: output.status.success(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

fn run(command: &mut Command) -> Run {
    command.output().unwrap().into()
}
