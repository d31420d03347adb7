//! A thread that has faulted reaches every barrier, and touches nothing that it should not.
//!
//! The interpreter runs the program for a GPU here. It tests each index and divisor, and reports a
//! thread that misses a barrier, so these are the grounds for turning wgpu's guards off.

use crate::stages::{ANY_DEPTH, lower, stages};
use twinkernel_ir::Program;
use twinkernel_ir::interpreter::{Buffer, Cause, Launch, Shape, launch};
use twinkernel_middle::passes::wrap_overflow;

const THREADS: u32 = 8;

/// The lowest thread that faults, with its line, or else what was written.
fn run(program: &Program, plan: &[u32]) -> Result<Vec<u8>, (usize, u32)> {
    let plan: Vec<_> = plan.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut out = vec![0; THREADS as usize * 4];
    let shape = Shape { size: [THREADS, 1, 1], workgroup: [THREADS, 1, 1], subgroup: 4 };
    let faults = launch(
        Launch::new(program, shape),
        vec![
            Buffer::Table { bytes: &plan, len: THREADS },
            Buffer::Writable { bytes: &mut out, len: THREADS },
        ],
    );
    let faults = faults.unwrap();
    assert!(
        faults.iter().all(|fault| matches!(fault.cause, Cause::Check(_))),
        "{faults:?}\n{program}"
    );
    let line = |site: Option<twinkernel_ir::SiteId>| program.sites[site.unwrap().index()].line;
    faults.first().map_or(Ok(out), |first| Err((first.index, line(first.site))))
}

/// Each thread is given `mine`, which is 1 for all but one or two, in turn.
#[track_caller]
fn assert_survives(body: &str) {
    let mut program = lower(&format!(
        "#[cold]
        fn steps(n: u32, table: &[u32]) -> u32 {{
            let mut total = 0;
            for i in 0..n {{ for j in 0..2 {{ total += table[(i + j) as usize] / table[7]; }} }}
            total
        }}
        #[gpu_kernel(workgroup_size(8))]
        fn kernel(t: Thread, plan: &[u32], out: &mut [u32], #[shared] slots: &mut [u32; 8]) {{
            let (i, mine) = (t.local_index(), plan[t.local_index()]);
            {body}
        }}"
    ));
    wrap_overflow(&mut program);
    let mut faults = 0;
    for most_levels in [ANY_DEPTH, 0] {
        let [original, later @ ..] = stages(program.clone(), most_levels);
        for (threads, slip) in
            [[0, 0], [3, 3], [7, 7], [2, 5]].iter().flat_map(|t| [0, 1, 99].map(|s| (t, s)))
        {
            let plan: Vec<_> =
                (0..THREADS).map(|i| if threads.contains(&i) { slip } else { 1 }).collect();
            let expected = run(&original, &plan);
            faults += u32::from(expected.is_err());
            later.iter().for_each(|it| assert_eq!(run(it, &plan), expected, "{plan:?}\n{it}"));
        }
    }
    assert!(faults > 0, "no thread ever faults");
}

#[test]
fn past_indices_and_divisors() {
    assert_survives(
        "let mut own = [0; 3];
        own[mine as usize] = plan[mine as usize] + 7 / mine;
        slots[i] = own[mine as usize] + (i32::MIN / (mine as i32 - 100)) as u32;
        t.barrier();
        out[i + mine as usize - 1] = slots[(i + mine as usize) % 8];",
    );
}

#[test]
fn through_loops_that_some_threads_leave_early() {
    assert_survives(
        "for round in 0..3 {
            slots[i] = round;
            t.barrier();
            'own: { if i % 2 == 0 { break 'own; } out[i] += slots[i ^ mine as usize]; }
            t.barrier();
            if i == 4 { continue; }
            for k in 0..i { if k == 2 { break; } out[i] += 6 / mine; }
        }
        if i > 5 { return; }
        out[i] += plan[mine as usize];",
    );
}

#[test]
fn with_barriers_that_a_call_steers() {
    assert_survives(
        "slots[i] = 5 / mine;
        for _ in 0..steps(1, plan).min(2) + steps(2, plan).min(2) + steps(plan[3], plan).min(2) {
            t.barrier();
            out[i] += steps(mine, plan) + slots[7 - i];
        }",
    );
}

#[test]
fn in_loops_that_wait_for_the_faulted_thread() {
    assert_survives(
        "if i == 0 { slots[0] = 4; }
        while t.uniform_load(&slots[0]) > 0 {
            if i == 3 { slots[0] -= 1 / mine.min(1); }
        }
        if i == 7 { slots[1] = plan[mine as usize].max(1); }
        t.barrier();
        while out[i] < 5 { out[i] += slots[1]; }",
    );
}

#[test]
fn when_all_threads_fail_a_check_that_a_uniform_index_rests_on() {
    assert_survives(
        "let far = plan[0] as usize;
        assert!(far < i + 2 && i + 2 < 10);
        t.barrier();
        if [1, 2, 3, 4, 5, 6, 7, 8, 9, 10][far] > 1 { t.barrier(); }
        out[i] = t.subgroup_sum(mine);",
    );
}

#[test]
fn past_the_faults_that_it_causes() {
    assert_survives(
        "slots[i] = plan[mine as usize];
        for round in 0..2 {
            t.barrier();
            out[i] = 10 / slots[7 - i];
            if round == 1 && plan[1] == plan[0] { return; }
        }
        assert!(t.uniform_load(&slots[3]) != 0);",
    );
}
