//! Tests that need a process of their own.

use std::process::{Command, Output};
use std::{env, thread};

const MARK: &str = "TWINKERNEL_TEST_CHILD";

/// Whether this process was started by [`run_child`].
pub fn is_child() -> bool {
    env::var_os(MARK).is_some()
}

/// Runs the current test again, alone in a new process, and asserts that it passes there.
#[track_caller]
pub fn run_child(prepare: impl FnOnce(&mut Command) -> &mut Command) -> Output {
    let mut command = Command::new(env::current_exe().unwrap());
    let test = thread::current().name().expect("a test's thread has its name").to_owned();
    command.args(["--exact", &test, "--nocapture", "--include-ignored"]).env(MARK, "1");
    let output = prepare(&mut command).output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let has_passed = output.status.success() && out.contains(" 1 passed");
    assert!(has_passed, "{}\n{out}\n{errors}", output.status);
    output
}
