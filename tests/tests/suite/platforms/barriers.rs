//! Barriers that WGSL's own uniformity analysis must accept too. `scripts/compilers` asks Tint.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::Error;
use twinkernel_tests::prelude::*;

#[gpu]
const ROUNDS: [u32; 3] = [2, 0, 3];

#[gpu]
#[cold]
fn rounds_of(t: Thread, extra: &[u32]) -> u32 {
    ROUNDS[t.group_index()] + extra[t.group_index()]
}

/// Each barrier is steered in another way, with threads parting and joining in between.
#[gpu_kernel(workgroup_size(4, 2))]
fn steered(
    t: Thread,
    extra: &[u32],
    out: &mut [u32],
    #[shared] bytes: &mut [u8; 8],
    #[shared] count: &[AtomicU32; 1],
) {
    let (own, mut total) = (t.local_index(), 0);
    'rounds: for round in 0..rounds_of(t, extra) {
        t.barrier();
        'first: {
            if extra[round as usize] == 7 {
                break 'rounds;
            }
            for step in 0..own {
                if step == 3 {
                    break 'first;
                }
            }
            total += 1;
        }
        t.barrier();
        for step in 0..own {
            if step == 5 {
                continue 'rounds;
            }
        }
        total += 10;
    }
    bytes[own] = own as u8;
    let mut stride = t.uniform_load(&bytes[4]);
    while stride > 0 {
        count[0].fetch_add(1, Relaxed);
        t.barrier();
        stride /= 2;
    }
    out[t.group_index() * 8 + own] = total + 100 * count[0].load(Relaxed);
}

#[test]
fn barriers_follow_any_value_that_a_workgroup_agrees_on() {
    let per_round = |own| u32::from(own < 4) + if own < 6 { 10 } else { 0 };
    let totals = [2, 1, 2].map(|rounds| (0..8).map(move |own| rounds * per_round(own) + 2400));
    let expected: Vec<_> = totals.into_iter().flatten().collect();
    on_every_backend(|context| {
        let input = SteeredInput { launch: [12, 2].into(), extra: vec![0, 1, 7], out: vec![0; 24] };
        assert_eq!(Steered::new(context).execute(input).wait().unwrap().out, expected);
    });
}

#[gpu_kernel(workgroup_size(16))]
fn fill_shared(t: Thread, out: &mut [u32], #[shared] slots: &mut [u32]) {
    slots[slots.len() - 1 - t.local_index()] = 3;
    let mut stride = 1;
    while stride < 16 {
        t.barrier();
        stride *= 2;
    }
    out[t.index()] = slots[slots.len() - 1];
}

#[test]
fn all_of_the_shared_memory_runs_or_is_refused_with_its_size() {
    on_every_backend(|context| {
        let limit = context.device().limits().shared_bytes;
        let run = |bytes| {
            let launch = KernelLaunchParameters::new(16).with_dynamic_shared_bytes(bytes);
            let mut out = context.zeros(16)?;
            FillShared::new(context).launch(launch, &mut out)?;
            out.read().wait()
        };
        assert_eq!(run(limit - 16).unwrap(), [3; 16]);
        match run(limit) {
            Err(Error::Unsupported(why)) => {
                assert!(why.contains(&(limit + 16).to_string()), "{why}")
            }
            result => assert_eq!(result.unwrap(), [3; 16]),
        }
    });
}
