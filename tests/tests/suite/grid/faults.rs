//! A thread that faults names its line, and its workgroup does not wait for it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel::KernelLaunchParameters;
use twinkernel_tests::prelude::*;

/// Where a thread of `stumble` goes wrong.
#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    Never,
    First,
    InOwnLoop,
    InSharedLoop,
    InHelper,
    InSharedMemory,
    Last,
}

#[gpu]
fn swap_with_neighbour(t: Thread, slots: &mut [u32], value: u32, slips: bool) -> u32 {
    slots[t.local_index()] = value;
    t.barrier();
    assert!(!slips, "slipped in a helper");
    let other = slots[t.local_index() ^ 1];
    t.barrier();
    other
}

#[gpu_kernel(workgroup_size(8))]
fn stumble(
    t: Thread,
    rounds: u32,
    plan: &[Slip],
    table: &[u32],
    out: &mut [u32],
    #[shared] slots: &mut [u32; 8],
) {
    let slip = plan.get(t.index()).copied().unwrap_or(Slip::Never);
    let far_if = |at: Slip| if slip == at { 1 << 30 } else { 0 };
    let mut value = table[far_if(Slip::First)];
    for step in 0..t.local_index() + 1 {
        value += table[step / 8 + far_if(Slip::InOwnLoop)];
    }
    for round in 0..12 / rounds {
        value += 7 / u32::from(slip != Slip::InSharedLoop || round != 1);
        value = swap_with_neighbour(t, slots, value, slip == Slip::InHelper);
    }
    slots[t.local_index() + far_if(Slip::InSharedMemory)] = value;
    t.barrier();
    if t.in_grid() {
        out[t.index() + far_if(Slip::Last)] = slots[t.local_index()];
    }
}

fn stumble_input(slips: &[(usize, Slip)]) -> StumbleInput {
    let mut plan = vec![Slip::Never; 21];
    slips.iter().for_each(|&(thread, slip)| plan[thread] = slip);
    StumbleInput { launch: 21.into(), rounds: 6, plan, table: vec![1], out: vec![0; 21] }
}

const SLIPS: [(Slip, &str, &str); 6] = [
    (Slip::First, "out of bounds", "Slip::First"),
    (Slip::InOwnLoop, "out of bounds", "Slip::InOwnLoop"),
    (Slip::InSharedLoop, "divide by zero", "Slip::InSharedLoop"),
    (Slip::InHelper, "slipped in a helper", "assert!(!slips"),
    (Slip::InSharedMemory, "out of bounds", "Slip::InSharedMemory"),
    (Slip::Last, "out of bounds", "Slip::Last"),
];

#[test]
fn a_fault_anywhere_names_its_line_and_thread() {
    on_every_backend(|context| {
        let run = |slips: &[_]| Stumble::new(context).execute(stumble_input(slips)).wait();
        for ((slip, message, code), thread) in pairs(&SLIPS, &[0, 13, 20]) {
            fault(message, code, thread).assert(run(&[(thread, slip)]));
        }
        assert!(run(&[]).unwrap().out.into_iter().eq((0..21).map(|thread| thread % 8 + 16)));
    });
}

#[test]
fn the_lowest_thread_is_named_whoever_faults_first() {
    on_every_backend(|context| {
        for ((low, message, code), (high, ..)) in pairs(&SLIPS, &SLIPS) {
            let input = stumble_input(&[(10, low), (11, high), (17, high)]);
            fault(message, code, 10).assert(Stumble::new(context).execute(input).wait());
        }
    });
}

#[test]
fn a_whole_workgroup_can_fault() {
    on_every_backend(|context| {
        let run = |input| Stumble::new(context).execute(input).wait();
        let no_rounds = StumbleInput { rounds: 0, ..stumble_input(&[]) };
        fault("divide by zero", "12 / rounds", 0).assert(run(no_rounds));
        let no_table = StumbleInput { table: Vec::new(), ..stumble_input(&[]) };
        fault("out of bounds", "Slip::First", 0).assert(run(no_table));
        let all: Vec<_> = (8..16).map(|thread| (thread, Slip::InHelper)).collect();
        fault("slipped", "assert!(!slips", 8).assert(run(stumble_input(&all)));
    });
}

#[test]
fn the_fault_follows_the_data_and_spares_other_buffers() {
    on_every_backend(|context| {
        let (kernel, expected) = (Stumble::new(context), fault("slipped", "assert!(!slips", 9));
        let plans = [&[(9, Slip::InHelper)][..], &[]].map(|slips| stumble_input(slips).plan);
        let [bad, good] = plans.map(|plan| context.upload(&plan).unwrap());
        let table = context.upload(&[1]).unwrap();
        let [mut first, mut second, mut apart] = [(); 3].map(|()| context.zeros(21).unwrap());
        kernel.launch(21, 6, &bad, &table, &mut first).unwrap();
        kernel.launch(21, 6, &good, &first, &mut second).unwrap();
        kernel.launch(21, 6, &good, &table, &mut apart).unwrap();
        expected.assert(second.read().wait());
        expected.assert(first.read().wait());
        assert_eq!(apart.read().wait().unwrap()[20], 20);
        expected.assert(context.synchronize().wait());
        context.synchronize().wait().unwrap();
    });
}

/// Each loop waits for something that one thread was to store.
#[gpu_kernel(workgroup_size(8))]
fn wait_for(
    t: Thread,
    steps: &[u32],
    out: &[AtomicU32],
    #[shared] left: &mut [u32; 1],
    #[shared] stride: &mut [u32; 1],
) {
    if t.local_index() == 0 {
        left[0] = 12;
    }
    while t.uniform_load(&left[0]) > 0 {
        if t.local_index() == 5 {
            left[0] -= steps[0];
        }
    }
    if t.local_index() == 6 {
        stride[0] = steps[1];
    }
    t.barrier();
    let mut position = t.local_index() as u32;
    while position < 20 {
        position += stride[0];
    }
    out[0].fetch_add(position, Relaxed);
}

#[test]
fn no_loop_waits_for_ever_on_a_thread_that_has_faulted() {
    on_every_backend(|context| {
        let run = |steps: &[u32]| {
            let input = WaitForInput { launch: 8.into(), steps: steps.to_vec(), out: vec![0] };
            WaitFor::new(context).execute(input).wait()
        };
        assert_eq!(run(&[4, 1]).unwrap().out, [160]);
        fault("out of bounds", "steps[0]", 5).assert(run(&[]));
        fault("out of bounds", "steps[1]", 6).assert(run(&[4]));
        // The lower threads stop too, when they give up the loop.
        let error = run(&[]).unwrap_err();
        let details = error.as_fault().unwrap().details();
        assert_eq!(details, "index out of bounds: the len is 0 but the index is 0");
    });
}

#[gpu_kernel(workgroup_size(4, 2))]
fn forget_padding(t: Thread, out: &mut [u32]) {
    t.barrier();
    out[t.index()] = 1;
}

#[test]
fn a_padding_thread_faults_with_an_index_past_the_grid() {
    on_every_backend(|context| {
        let input = ForgetPaddingInput { launch: [3, 3].into(), out: vec![0; 9] };
        let result = ForgetPadding::new(context).execute(input).wait();
        fault("out of bounds", "out[t.index()] = 1", 9).assert(result);
    });
}

/// A thread that faults leaves a zero for its mirror image, which divides by it.
#[gpu_kernel(workgroup_size(8))]
fn cascade(t: Thread, keys: &[u32], table: &[u32], out: &mut [u32], #[shared] slots: &mut [u32]) {
    let (own, mirror) = (t.local_index(), 7 - t.local_index());
    let mut key = keys[t.index()];
    for _ in 0..2 {
        slots[own] = table[key as usize];
        t.barrier();
        key = 6 / slots[mirror];
        t.barrier();
        slots[own] = 0;
    }
    assert!(t.subgroup_sum(key) > 0);
    out[t.index()] = key;
}

#[test]
fn a_fault_is_not_hidden_behind_those_that_it_causes() {
    on_able_backends(Backend::ALL, Cascade::new, |context| {
        let run = |keys: &[u32], bytes| {
            let launch = KernelLaunchParameters::new(16).with_dynamic_shared_bytes(bytes);
            let (keys, table, out) = (keys.to_vec(), vec![0, 6, 1], vec![0; 16]);
            Cascade::new(context).execute(CascadeInput { launch, keys, table, out }).wait()
        };
        let ones_but =
            |thread, key| Vec::from_iter((0..16).map(|at| if at == thread { key } else { 1 }));
        fault("out of bounds", "keys[t.index()]", 15).assert(run(&[1; 15], 32));
        fault("out of bounds", "table[key as usize]", 6).assert(run(&ones_but(6, 3), 32));
        // Here the first fault too depends on another thread.
        fault("out of bounds", "table[key as usize]", 5).assert(run(&ones_but(2, 2), 32));
        assert_eq!(run(&[1; 16], context.device().limits().shared_bytes).unwrap().out, [1; 16]);
    });
}

/// The last thread faults first, and the first one then finds the zero that it has left.
#[gpu_kernel(workgroup_size(8))]
fn relay(t: Thread, keys: &[u32], #[shared] slots: &mut [u32; 8]) {
    let own = t.local_index();
    let mut key = keys[own];
    for round in 0..2 {
        assert!(key != 0, "no key in round {round}, of {keys:?}");
        slots[own] = key;
        t.barrier();
        key = slots[7 - own];
        t.barrier();
    }
}

#[test]
fn a_fault_keeps_its_details_beside_those_that_it_causes() {
    on_every_backend(|context| {
        let input = RelayInput { launch: 8.into(), keys: vec![1, 2, 3, 4, 5, 6, 7, 0] };
        let error = Relay::new(context).execute(input).wait().unwrap_err();
        let fault = error.as_fault().unwrap();
        assert_eq!(fault.index(), 7);
        assert_eq!(fault.details(), "no key in round 0, of [1, 2, 3, 4, 5, 6, 7, 0]");
    });
}
