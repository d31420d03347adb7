//! Snapshots of the CPU's generated code, in `cpu_code/`, where a change to it can be read.

use std::{env, fs, path::Path};
use twinkernel_codegen::__private::{cpu_source, lower_text};
use twinkernel_middle::passes::Pipeline;

fn generated(source: &str, entry: &str) -> String {
    let mut program = lower_text(source, entry).unwrap_or_else(|error| panic!("{error}"));
    program.sites.iter_mut().for_each(|site| site.file = format!("{entry}.rs"));
    let program = Pipeline::new(program).optimise().unwrap();
    cpu_source(&Pipeline::new(program).lower_for_cpu().unwrap()).unwrap()
}

/// The code for the kernel in `<name>.rs` is that in `<name>.generated.txt`.
#[track_caller]
fn assert_snapshot(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cpu_code");
    let code = generated(&fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap(), name);
    let snapshot = folder.join(format!("{name}.generated.txt"));
    if env::var_os("TWINKERNEL_OVERWRITE").is_some_and(|value| value == "1") {
        fs::write(&snapshot, &code).unwrap();
    }
    let is_same = fs::read_to_string(&snapshot).unwrap().lines().eq(code.lines());
    assert!(is_same, "run this with TWINKERNEL_OVERWRITE=1, and read the diff of {snapshot:?}");
}

#[test]
fn a_map_kernel() {
    assert_snapshot("steps_to_limit");
}

#[test]
fn a_grid_kernel_with_a_barrier() {
    assert_snapshot("reverse_tiles");
}

#[test]
fn a_loop_with_a_barrier_is_watched_once_for_the_workgroup() {
    let code = generated(
        "fn k(t: Thread, out: &mut [u32]) {
            let mut reach = 1;
            while reach < out.len() {
                out[reach + t.index()] = 1;
                t.barrier();
                reach *= 2;
            }
        }",
        "k",
    );
    assert!(code.contains("= group.has_faulted();") && !code.contains("ABANDONED"), "{code}");
}

#[test]
fn a_panic_message_stays_inside_its_comment() {
    let code = generated(r#"fn k(x: u32) -> u32 { assert!(x > 1, "one\n}} two {{"); x }"#, "k");
    let mentions: Vec<_> = code.lines().filter(|line| line.contains("two")).collect();
    assert!(!mentions.is_empty() && mentions.iter().all(|line| line.trim().starts_with("//")));
    assert!(code.ends_with("CpuCode::Map(routines)\n}\n"), "{code}");
}
