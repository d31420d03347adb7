use super::{
    Line, SAME, Then, assert_blames, assert_holds, at_each_size, at_modest_sizes, chained, lines,
};
use twinkernel::algorithms::{reduce_by_key, reduce_columns, reduce_rows, reduce_segments};
use twinkernel_tests::prelude::*;

/// The segments between them are empty, short, long and huge, and leave out both ends.
fn offsets(len: usize) -> Vec<u32> {
    let step = |r: &mut rand::rngs::SmallRng| match r.random_range(0..50) {
        0 => r.random_range(0..1000),
        1..10 => 0,
        _ => r.random_range(1..20),
    };
    let mut steps = random(len / 40 + 2, step);
    steps[len / 160] = len / 2;
    let mut end = 0;
    let next = |step: usize| {
        end += step;
        end.min(len - len / 50) as u32
    };
    steps.into_iter().map(next).collect()
}

#[test]
fn segments_may_be_empty_or_huge() {
    at_each_size(|context, len| {
        let (lines, offsets) = (lines(len), offsets(len));
        let total = |ends: &[u32]| chained(&lines[ends[0] as usize..ends[1] as usize]);
        let expected = Vec::from_iter(offsets.windows(2).map(total));
        let (values, offsets) =
            (context.upload(&lines).unwrap(), context.upload(&offsets).unwrap());
        let mut totals = context.zeros(expected.len()).unwrap();
        reduce_segments(&offsets, &values, SAME, &Then::new(context), &mut totals).unwrap();
        assert_holds(&totals, &expected);
    });
}

#[test]
fn a_wrong_offset_is_a_fault_of_the_call() {
    on_every_backend(|context| {
        let (values, op) = (context.upload(&lines(100)).unwrap(), Then::new(context));
        let cases = [
            ([0, 64, 3], "less than the one before it"),
            ([0, 9, 101], "past the end of `values`"),
        ];
        for (offsets, what) in cases {
            let (at, mut out) = (context.upload(&offsets).unwrap(), context.zeros(2).unwrap());
            let (call, queued) = (line!(), reduce_segments(&at, &values, SAME, &op, &mut out));
            queued.unwrap();
            assert_eq!(assert_blames(call, &out, &format!("an offset is {what}")).index(), 2);
        }
    });
}

#[test]
fn rows_and_columns_are_reduced_in_order() {
    at_modest_sizes(|context, len| {
        for columns in [1, 3, 300, len] {
            let (rows, op) = (len.checked_div(columns).unwrap_or(2), Then::new(context));
            let lines = lines(rows * columns);
            let values = context.upload(&lines).unwrap();
            let [mut across, mut down] = [rows, columns].map(|len| context.zeros(len).unwrap());
            reduce_rows(columns, &values, SAME, &op, &mut across).unwrap();
            let row = |row: usize| chained(&lines[row * columns..][..columns]);
            assert_holds(&across, &Vec::from_iter((0..rows).map(row)));
            reduce_columns(columns, &values, SAME, &op, &mut down).unwrap();
            let column =
                |at| chained(&Vec::from_iter(lines.iter().copied().skip(at).step_by(columns)));
            assert_holds(&down, &Vec::from_iter((0..columns).map(column)));
        }
    });
}

/// A value knows its key, so this faults if two runs ever meet.
#[gpu_kernel]
fn within_run(first: (u32, Line), second: (u32, Line)) -> (u32, Line) {
    assert!(first.0 == second.0);
    (first.0, super::then(first.1, second.1))
}

#[test]
fn each_run_of_keys_is_reduced_by_itself() {
    at_each_size(|context, len| {
        let mut keys = Vec::new();
        for (end, run) in offsets(len).into_iter().chain([len as u32]).zip(0u32..) {
            keys.resize(end as usize, run % 5);
        }
        let values = Vec::from_iter(keys.iter().copied().zip(lines(len)));
        let total = |run: &[(u32, Line)]| run.iter().copied().reduce(within_run).unwrap();
        let mut expected = Vec::from_iter(values.chunk_by(|a, b| a.0 == b.0).map(total));
        let (runs, room, unset) = (expected.len(), len / 40 + 4, (77, SAME));
        let (keys, values) = (context.upload(&keys).unwrap(), context.upload(&values).unwrap());
        let [mut unique, mut count] = [room, 1].map(|len| context.filled(len, 77).unwrap());
        let (op, mut totals) = (WithinRun::new(context), context.filled(room, unset).unwrap());
        reduce_by_key(&keys, &values, &op, &mut unique, &mut totals, &mut count).unwrap();
        assert_holds(&count, &[runs as u32]);
        expected.resize(room, unset);
        assert_holds(&totals, &expected);
        assert_holds(&unique, &Vec::from_iter(expected.iter().map(|total| total.0)));
    });
}

#[test]
fn float_keys_compare_as_floats_and_all_runs_need_room() {
    on_every_backend(|context| {
        let keys = context.upload(&[-0.0, 0.0, 1.0, 1.0 + 1e-12, f64::NAN, f64::NAN]).unwrap();
        let (values, op) = (context.upload(&lines(6)).unwrap(), Then::new(context));
        let (mut first, mut out) = (context.zeros(5).unwrap(), context.zeros(5).unwrap());
        let mut count = context.zeros(1).unwrap();
        reduce_by_key(&keys, &values, &op, &mut first, &mut out, &mut count).unwrap();
        assert_holds(&count, &[5]);
        assert_holds(&out, &[chained(&lines(2)), lines(3)[2]]);

        let (a, b) = (&mut first.slice_mut(..4), &mut out.slice_mut(..4));
        let (call, queued) = (line!(), reduce_by_key(&keys, &values, &op, a, b, &mut count));
        queued.unwrap();
        assert_blames(call, &out, "`unique` has no room for all runs of keys");
        assert_blames(call, &count, "`unique` has no room for all runs of keys");
    });
}
