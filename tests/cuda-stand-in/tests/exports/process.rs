//! What depends on the whole process, so that each test runs itself again in a new one.

use crate::rig::*;
use std::process::Command;

/// Runs `body` in a child. The parent gets the child's refusals, and the child gets `None`.
fn in_child(variable: &str, value: &str, body: impl FnOnce()) -> Option<Vec<String>> {
    if std::env::var_os("IS_CHILD").is_some() {
        body();
        return None;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]);
    let output = child.env("IS_CHILD", "1").env(variable, value).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    let log = String::from_utf8(output.stderr).unwrap();
    let refusals = log.lines().filter_map(|line| line.strip_prefix("cuda stand-in refuses: "));
    Some(refusals.map(String::from).collect())
}

fn posing(pose: &str, refusals: &[&str], body: impl FnOnce()) {
    if let Some(printed) = in_child("TWINKERNEL_STAND_IN_POSE", pose, body) {
        assert_eq!(printed, refusals);
    }
}

fn attribute(which: u32) -> i32 {
    get(|out| cuDeviceGetAttribute(out, which, 0))
}

#[test]
fn only_misuse_is_printed() {
    posing("", &["cuDeviceGetCount: cuInit has not been called"], || {
        assert_eq!(cuDeviceGetCount(Some(&mut 0)), NotInitialized);
        let rig = Rig::new();
        assert_eq!([75, 76, 115].map(attribute), [8, 1, 1]);
        assert_eq!(cuMemAlloc_v2(Some(&mut 0), usize::MAX), OutOfMemory);
        assert_eq!(load("not PTX").unwrap_err().0, InvalidPtx);
        assert_eq!(rig.run(&module("", "", "st.u32 [0], 1;"), 1, 1), Err(IllegalAddress));
    });
}

#[test]
fn it_poses_without_a_device() {
    posing("no-device", &[], || assert_eq!(cuInit(0), NoDevice));
}

#[test]
fn it_poses_as_sm_80_without_pools() {
    posing("sm_80,no-pools", &["cuMemAllocAsync: there are no memory pools"], || {
        let rig = Rig::new();
        assert_eq!([75, 76, 115].map(attribute), [8, 0, 0]);
        assert_eq!(cuMemAllocAsync(Some(&mut 0), 4, rig.stream), NotSupported);
        assert_eq!(load(&module("", "", "")).unwrap_err().0, InvalidImage);
        assert_eq!(launch(kernel("\x7fELF"), [1, 1, 0], rig.stream, 0), NotSupported);
    });
}

#[test]
fn it_saves_modules_and_exits_during_a_kernel() {
    let folder = format!("{}/stand-in-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let endless = module("", "", "L: bra L;");
    let refusals = in_child("TWINKERNEL_STAND_IN_PTX", &folder, || {
        let rig = std::mem::ManuallyDrop::new(Rig::new());
        ok(launch(kernel(&endless), [1, 1, 0], rig.stream, 0));
    });
    if refusals.is_some() {
        let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let saved: Vec<_> = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
        std::fs::remove_dir_all(&folder).unwrap();
        assert_eq!(saved, [endless]);
    }
}
