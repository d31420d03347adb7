//! `TWINKERNEL_DEBUG`.

use twinkernel::algorithms;
use twinkernel_tests::{is_child, prelude::*, run_child};

/// Runs `work` on every backend with the variable set. Gives what that wrote to standard error.
fn with_debug(value: &str, work: impl FnMut(&ComputeContext)) -> Option<String> {
    if is_child() {
        on_every_backend(work);
        return None;
    }
    Some(String::from_utf8(run_child(|child| child.env("TWINKERNEL_DEBUG", value)).stderr).unwrap())
}

#[gpu_kernel]
fn root(x: f32) -> f32 {
    x.sqrt()
}

#[test]
fn nan_applies_to_every_context() {
    with_debug(" NaN,", |context| {
        assert!(context.options().nan_check());
        fault("made a NaN", "x.sqrt()", 1)
            .assert(Root::new(context).execute_batch(&[1.0, -1.0]).wait());
    });
}

#[test]
fn another_word_is_an_error_that_lists_the_right_ones() {
    if !is_child() {
        return drop(run_child(|child| child.env("TWINKERNEL_DEBUG", "nan,races")));
    }
    let parts = ["TWINKERNEL_DEBUG", "`races`", "`nan`", "`verify`", "`profile`"];
    twinkernel_tests::assert_refused(ComputeContext::new(), &parts);
    twinkernel_tests::assert_refused(Root::new(&ComputeContext::cpu()).execute(1.0).wait(), &parts);
}

#[gpu_kernel]
fn area(side: u32) -> u32 {
    side * side
}

#[gpu_kernel]
fn cube(side: u32) -> u32 {
    side * side * side
}

#[gpu_kernel]
fn shift_left(t: Thread, data: &mut [u32]) {
    data[t.index()] = data[(t.index() + 1) % data.len()];
}

#[gpu_kernel]
fn double(t: Thread, data: &mut [Option<u32>]) {
    data[t.index()] = data[t.index()].filter(|n| n % 3 > 0).map(|n| 2 * n);
}

#[test]
fn verify_reports_each_wrong_kernel_once_and_changes_no_result() {
    let errors = with_debug("verify", |context| {
        let mut numbers = context.zeros(70_000).unwrap();
        for _ in 0..2 {
            _ = Cube::new(context).execute_batch(&[2, 2000]).wait();
            Area::new(context).map(0..70_000, &mut numbers).unwrap();
            ShiftLeft::new(context).launch(5000, &mut context.zeros(5000).unwrap()).unwrap();
        }
        let mut options = context.upload(&Vec::from_iter((0..5000).map(Some))).unwrap();
        Double::new(context).launch(5000, &mut options).unwrap();
        assert_eq!(options.read().wait().unwrap()[4998..], [None, Some(9998)]);
        assert_eq!(Root::new(context).execute_batch(&[4.0; 999]).wait().unwrap(), [2.0; 999]);
    });
    let Some(errors) = errors else { return };
    let backends = Backend::selected().count();
    for (part, count) in [
        ("twinkernel verify: ", 3),
        ("input 1:  side = 2000", 1),
        ("attempt to multiply with overflow: 69936 * 69936", 1),
        ("data race on `data[1]`", 1),
    ] {
        assert_eq!(errors.matches(part).count(), count * backends, "{part} in {errors}");
    }
}

#[test]
fn profile_prints_a_table_with_the_algorithms_by_their_names() {
    let errors = with_debug("PROFILE", |context| {
        let (mut keys, mut total) =
            (context.zeros::<u32>(9000).unwrap(), context.zeros(1).unwrap());
        for _ in 0..3 {
            Area::new(context).map(0..9000, &mut keys).unwrap();
        }
        algorithms::sort(&mut keys).unwrap();
        algorithms::max(&keys, &mut total).unwrap();
    });
    let Some(errors) = errors else { return };
    let tables: Vec<_> = errors.split("twinkernel profile: ").skip(1).collect();
    assert_eq!(tables.len(), Backend::selected().count(), "{errors}");
    for table in tables.iter().filter(|table| !table.contains("no timestamps")) {
        let rows = table.lines().skip(2).filter(|line| line.ends_with('%'));
        let mut rows: Vec<_> =
            rows.map(|row| Vec::from_iter(row.split_whitespace().take(2))).collect();
        rows.sort();
        assert_eq!(rows, [["area", "3"], ["max", "1"], ["sort", "1"]], "{table}");
    }
}
