//! Exactly which accesses race.

use super::{assert_at, assert_races};
use twinkernel::{FindingKind, KernelLaunchParameters, Report};
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn count(_: Thread, out: &mut [u32]) {
    out[0] += 1;
}

#[test]
fn a_race_names_its_lines_threads_and_element() {
    let input = CountInput { launch: 3.into(), out: vec![0] };
    let report = Count::new(&ComputeContext::cpu()).verify(&[input]).wait().unwrap();
    assert_races(&report, &[("out", "out[0] += 1", "out[0] += 1")]);
    let finding = &report.findings()[0];
    assert_at(finding, FindingKind::Race, "out[0] += 1");
    let race = finding.race().unwrap();
    let accesses = race.accesses().each_ref().map(|access| (access.thread(), access.is_write()));
    assert_eq!((race.element(), accesses), (0, [(0, true), (1, false)]));
    let at = format!("{}:{}", file!(), finding.line().unwrap());
    let words = format!("`out[0]`: thread 0 writes it at {at} and thread 1 reads it at {at}");
    assert!(report.to_string().contains(&words), "{report}");
}

#[test]
fn on_the_reference_backend_a_race_is_a_fault() {
    let context = ComputeContext::reference();
    let mut out = context.zeros::<u32>(1).unwrap();
    Count::new(&context).launch(1, &mut out).unwrap();
    assert_eq!(out.read().wait().unwrap(), [1]);
    Count::new(&context).launch(2, &mut out).unwrap();
    fault("data race on `out[0]`", "out[0] += 1", 1).assert(out.read().wait());
}

/// One thread's access in one of two phases.
#[gpu]
#[derive(Clone, Copy)]
enum Step {
    Idle,
    Read,
    ReadFirst,
    Write,
    WriteFirst,
    WriteByte(usize),
}

#[gpu_kernel]
fn follow(t: Thread, plan: &[[Step; 2]], cell: &mut [(u32, [u8; 2])], seen: &mut [u32]) {
    for step in plan[t.index()] {
        match step {
            Step::Idle => {}
            Step::Read => {
                let (first, bytes) = cell[1];
                seen[t.index()] = first + u32::from(bytes[0] + bytes[1]);
            }
            Step::ReadFirst => seen[t.index()] = cell[1].0,
            Step::Write => cell[1] = (1, [2, 3]),
            Step::WriteFirst => cell[1].0 = 4,
            Step::WriteByte(byte) => cell[1].1[byte] = 5,
        }
        t.barrier();
    }
}

fn verify_plan(local_size: usize, plan: &[[Step; 2]]) -> Report {
    let launch = KernelLaunchParameters::new(plan.len()).with_local_size(local_size);
    let (cell, seen) = (vec![(0, [0; 2]); 2], vec![0; plan.len()]);
    let input = FollowInput { launch, plan: plan.to_vec(), cell, seen };
    Follow::new(&ComputeContext::cpu()).verify(&[input]).wait().unwrap()
}

#[test]
fn a_race_is_found_exactly_where_two_accesses_conflict() {
    use Step::{Idle, Read, ReadFirst, Write, WriteByte, WriteFirst};
    // Each step with whether it writes, and a bit for each scalar that it touches.
    let steps = [
        (Read, false, 0b111),
        (ReadFirst, false, 0b001),
        (Write, true, 0b111),
        (WriteFirst, true, 0b001),
        (WriteByte(0), true, 0b010),
        (WriteByte(1), true, 0b100),
    ];
    let mut racy = 0;
    let plans = random(400, |random| {
        let local_size = [1, 2, 4][random.random_range(0..3)];
        let mut step =
            || steps.get(random.random_range(0..16)).copied().unwrap_or((Idle, false, 0));
        (local_size, [(); 4].map(|()| [step(), step()]))
    });
    for (local_size, plan) in &plans {
        let accesses = pairs(&[0usize, 1, 2, 3], &[0usize, 1]);
        let races = pairs(&accesses, &accesses).into_iter().any(|((a, a_phase), (b, b_phase))| {
            let ((_, writes, touched), (_, _, other)) = (plan[a][a_phase], plan[b][b_phase]);
            let is_ordered = a == b || a / local_size == b / local_size && a_phase != b_phase;
            writes && touched & other != 0 && !is_ordered
        });
        let report = verify_plan(*local_size, &plan.map(|phases| phases.map(|step| step.0)));
        let found = report.findings().iter().map(|finding| finding.race().unwrap().element());
        assert!(
            found.clone().all(|element| element == 1) && (found.count() > 0) == races,
            "{report}"
        );
        racy += usize::from(races);
    }
    assert!((100..300).contains(&racy), "{racy} of the plans race");
}

#[test]
fn no_barrier_orders_two_workgroups() {
    let plan = [[Step::WriteFirst, Step::Idle], [Step::Idle, Step::ReadFirst]];
    assert!(verify_plan(2, &plan).is_ok());
    let report = verify_plan(1, &plan);
    assert_races(&report, &[("cell", "Step::WriteFirst", "Step::ReadFirst")]);
    assert!(report.to_string().contains("no barrier can order workgroups 0 and 1"), "{report}");
}

#[gpu_kernel(workgroup_size(4))]
fn share(t: Thread, parts: u32, waits: bool, out: &mut [u32], #[shared] slots: &mut [u32; 4]) {
    slots[t.local_index()] = (t.local_index() as u32 + 1) / parts;
    if waits {
        t.barrier();
    }
    let next = slots[(t.local_index() + 1) % 4];
    out[t.group_index() * 4 + 12 / next as usize % 4] = 1;
}

#[test]
fn a_race_comes_before_the_fault_that_it_causes() {
    let input = ShareInput { launch: 4.into(), parts: 1, waits: false, out: vec![0; 4] };
    let result = Share::new(&ComputeContext::reference()).execute(input).wait();
    fault("data race on shared `slots[1]`", "slots[t.local_index()] =", 1).assert(result);
}

#[gpu_kernel(workgroup_size(4))]
fn scatter(t: Thread, targets: &[u32], out: &mut [u32], #[shared] slots: &mut [u32; 4]) {
    slots[t.local_index()] = targets[t.local_index()];
    t.barrier();
    out[slots[3 - t.local_index()] as usize] = 1;
}

#[test]
fn a_race_that_only_follows_from_a_fault_is_not_reported() {
    let input = ScatterInput { launch: 4.into(), targets: vec![1, 2], out: vec![0; 4] };
    let report = Scatter::new(&ComputeContext::cpu()).verify(&[input]).wait().unwrap();
    assert_eq!(report.findings().len(), 1, "{report}");
    assert_at(&report.findings()[0], FindingKind::Fault, "targets[t.local_index()]");
    assert_eq!(report.findings()[0].thread(), Some(2));
}
