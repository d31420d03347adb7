//! Subgroup operations, whatever size and members a device gives its subgroups.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Seen {
    /// The lowest local index in the subgroup, which names it.
    leader: usize,
    lane: usize,
    size: usize,
    signed: [i32; 7],
    unsigned: [u32; 4],
    floats: [f32; 5],
    votes: [bool; 2],
}

#[gpu_kernel]
fn exchange(t: Thread, values: &[i32], seen: &mut [Seen]) {
    let slot = t.group_index() * t.group_size().x * t.group_size().y + t.local_index();
    let (value, lane) = (values[slot], t.subgroup_lane());
    let (word, float) = (value as u32, value as f32);
    let last = t.subgroup_max(lane);
    seen[slot] = Seen {
        leader: t.subgroup_min(slot),
        lane,
        size: t.subgroup_size(),
        signed: [
            t.subgroup_sum(value),
            t.subgroup_min(value),
            t.subgroup_max(value),
            t.subgroup_inclusive_sum(value),
            t.subgroup_exclusive_sum(value),
            t.subgroup_broadcast(value, 0),
            t.subgroup_shuffle(value, last - lane),
        ],
        unsigned: [
            t.subgroup_sum(word),
            t.subgroup_min(word),
            t.subgroup_max(word),
            t.subgroup_inclusive_sum(word),
        ],
        floats: [
            t.subgroup_sum(float),
            t.subgroup_min(float),
            t.subgroup_max(float),
            t.subgroup_exclusive_sum(float),
            t.subgroup_shuffle(float, last - lane),
        ],
        votes: [t.subgroup_any(value > 40), t.subgroup_all(value > -45)],
    };
}

/// What the thread that saw `own` should have, in a subgroup that holds `values`.
fn expected(own: Seen, values: &[i32]) -> Seen {
    let sum = |end: usize| values[..end].iter().sum::<i32>();
    let (total, before, through) = (sum(values.len()), sum(own.lane), sum(own.lane + 1));
    let (least, most) = (*values.iter().min().unwrap(), *values.iter().max().unwrap());
    let mirrored = values[values.len() - 1 - own.lane];
    let words = || values.iter().map(|&value| value as u32);
    Seen {
        signed: [total, least, most, through, before, values[0], mirrored],
        unsigned: [total as u32, words().min().unwrap(), words().max().unwrap(), through as u32],
        floats: [total, least, most, before, mirrored].map(|value| value as f32),
        votes: [most > 40, least > -45],
        ..own
    }
}

#[test]
fn each_operation_works_across_its_subgroup() {
    // Padding threads take part, and the last subgroup of a workgroup may be short.
    let grids = [
        ([128, 1], [64, 1], 128),
        ([70, 1], [37, 1], 74),
        ([16, 4], [16, 4], 64),
        ([1, 1], [1, 1], 1),
    ];
    on_able_backends(Backend::ALL, Exchange::new, |context| {
        for (size, local, threads) in grids {
            let values = random(threads, |random| random.random_range(-50..50));
            let launch = KernelLaunchParameters::new(size).with_local_size(local);
            let seen = vec![Seen::default(); threads];
            let input = ExchangeInput { launch, values: values.clone(), seen };
            let seen = Exchange::new(context).execute(input).wait().unwrap().seen;
            for &own in &seen {
                let members = seen.iter().zip(&values).filter(|(it, _)| it.leader == own.leader);
                let (lanes, values): (Vec<_>, Vec<_>) =
                    members.map(|(it, &value)| (it.lane, value)).unzip();
                assert!(lanes.iter().copied().eq(0..lanes.len()), "{launch:?}: {lanes:?}");
                // OpenCL lets a driver choose any size, and PoCL takes a row of the workgroup.
                let is_free = context.device().backend() == "OpenCL";
                assert!(
                    (is_free || own.size.is_power_of_two()) && lanes.len() <= own.size,
                    "{own:?}"
                );
                assert_eq!(own, expected(own, &values), "{launch:?}");
            }
        }
    });
}

#[gpu]
fn group_total(t: Thread, value: u32, total: &AtomicU32) -> u32 {
    let part = t.subgroup_sum(value);
    if t.subgroup_lane() == 0 {
        total.fetch_add(part, Relaxed);
    }
    t.barrier();
    total.load(Relaxed)
}

#[gpu_kernel(workgroup_size(64))]
fn totals(
    t: Thread,
    from: usize,
    values: &[u32],
    out: &mut [u32],
    #[shared] sums: &[AtomicU32; 3],
) {
    let mut value = if t.in_grid() { values[t.index()] } else { 0 };
    for sum in sums {
        value = group_total(t, value, sum) % 1000;
    }
    value = t.subgroup_broadcast(value, from);
    if t.in_grid() {
        out[t.index()] = value;
    }
}

fn totals_input(from: usize, values: u32) -> TotalsInput {
    TotalsInput { launch: 100.into(), from, values: (0..values).collect(), out: vec![0; 100] }
}

#[test]
fn a_helper_mixes_subgroups_and_barriers() {
    let last = |first: u32| first % 1000 * 64 % 1000 * 64 % 1000;
    let expected = [vec![last((0..64).sum()); 64], vec![last((64..100).sum()); 36]].concat();
    on_able_backends(Backend::ALL, Totals::new, |context| {
        assert_eq!(
            Totals::new(context).execute(totals_input(0, 100)).wait().unwrap().out,
            expected
        );
    });
}

#[test]
fn a_fault_does_not_hold_up_its_subgroup() {
    on_able_backends(Backend::ALL, Totals::new, |context| {
        let run = |from, values| Totals::new(context).execute(totals_input(from, values)).wait();
        fault("out of bounds", "values[t.index()]", 67).assert(run(0, 67));
        fault("no such lane", "subgroup_broadcast(value, from)", 0).assert(run(1000, 100));
    });
}
