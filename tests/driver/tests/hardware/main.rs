//! What the runtime does on hardware that is slow, drops work or fails.
//!
//! The driver adds the time, and the tests look at what it was given, not at a clock.

#![cfg(target_os = "linux")]

mod algorithms;
mod failures;
mod kernels;
mod refusals;
mod submissions;

use std::{env, fs, process, thread};
use twinkernel_test_driver::{Control, FOLDER, POSE};
use twinkernel_tests::{is_child, needs_gpu, run_child};

/// Runs `test` in a process whose only GPU is the test driver, which must print no panic.
fn on_driver(pose: &str, test: impl FnOnce(&Control)) {
    if is_child() {
        return test(&Control::from_environment().unwrap());
    }
    needs_gpu!();
    let name = format!("twinkernel-driver-{}-{:?}", process::id(), thread::current().id());
    let folder = env::temp_dir().join(name);
    fs::create_dir_all(&folder).unwrap();
    let library = env::current_exe().unwrap().with_file_name("libtwinkernel_test_driver.so");
    let manifest = serde_json::json!({
        "file_format_version": "1.0.0",
        "ICD": { "library_path": library, "api_version": "1.3.0" },
    });
    let icd = folder.join("icd.json");
    fs::write(&icd, manifest.to_string()).unwrap();
    let output = run_child(|command| {
        command.env("VK_ICD_FILENAMES", &icd).env(FOLDER, &folder).env(POSE, pose);
        command.env_remove("VK_DRIVER_FILES").env_remove("TWINKERNEL_DEVICE")
    });
    fs::remove_dir_all(folder).unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!errors.contains("panicked"), "{errors}");
}
