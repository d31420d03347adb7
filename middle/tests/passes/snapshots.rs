//! Each pass on one small kernel, whose IR before and after it is in `snapshots/`.
//!
//! A file starts with the kernel. `TWINKERNEL_OVERWRITE=1` writes the rest anew.

use crate::stages::{lower, through_all};
use std::collections::BTreeSet;
use std::{env, fs, path::Path};

const BEFORE: &str = "\n// Before\n";

/// Low enough for a short kernel to show `LimitNesting`.
const MOST_LEVELS: u32 = 6;

#[test]
fn each_pass_does_what_its_snapshot_shows() {
    let mut passes = BTreeSet::new();
    through_all(&lower("fn kernel(t: Thread) { t.barrier(); }"), MOST_LEVELS, &mut |pass, _, _| {
        passes.insert(pass);
    });
    for pass in passes {
        let name = format!("tests/passes/snapshots/{pass:?}.txt");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        let saved = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let saved = saved.replace("\r\n", "\n");
        let source = saved.split(BEFORE).next().unwrap();

        let (program, mut change) = (lower(source), None);
        through_all(&program, MOST_LEVELS, &mut |done, before, after| {
            if done == pass && after.to_string() != before.to_string() {
                change.get_or_insert(format!("{source}{BEFORE}{before}\n// After\n{after}"));
            }
        });
        let found = change.unwrap_or_else(|| panic!("{pass:?} does nothing to its kernel"));
        if env::var_os("TWINKERNEL_OVERWRITE").is_some_and(|value| value == "1") {
            fs::write(&path, found).unwrap();
        } else {
            assert!(
                found == saved,
                "run with TWINKERNEL_OVERWRITE=1, and read the diff of {path:?}"
            );
        }
    }
}
