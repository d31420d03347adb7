//! What `verify` says of values, of NaNs and of absent lanes.

use twinkernel::FindingKind;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy)]
enum Kind {
    Fixed,
    Moving(f32, char),
}

#[gpu]
#[derive(Clone, Copy)]
struct Body {
    index: u32,
    kinds: [Kind; 2],
    extra: Option<(i128,)>,
}

#[gpu_kernel]
fn mass(body: Body, masses: &[f32]) -> f32 {
    masses[body.index as usize].sqrt()
}

fn body(index: u32) -> Body {
    Body { index, kinds: [Kind::Moving(0.5, 'n'), Kind::Fixed], extra: Some((-3,)) }
}

#[test]
fn a_finding_shows_names_and_the_fault_s_details() {
    on_every_backend(|context| {
        let report = Mass::new(context, &[1.0]).verify(&[body(0), body(4)]).wait().unwrap();
        let [finding] = report.findings() else { panic!("{report}") };
        let input =
            "body = Body { index: 4, kinds: [Moving(0.5, 'n'), Fixed], extra: Some((-3,)) }";
        assert_eq!((finding.message(), finding.input()), ("index out of bounds", input));
        assert!(report.to_string().contains("the len is 1 but the index is 4"), "{report}");
    });
}

#[test]
fn a_nan_in_the_results_gets_a_note_on_where_it_was_made() {
    on_every_backend(|context| {
        let report = Mass::new(context, &[1.0, -9.0]).verify(&[body(0), body(1)]).wait().unwrap();
        let [note] = report.notes() else { panic!("{report}") };
        assert!(
            report.is_ok() && note.ends_with("thread 1), an operation made a NaN: sqrt(-9.0)"),
            "{report}"
        );
    });
}

#[gpu_kernel]
fn from_last_lane(t: Thread, data: &mut [u32]) {
    data[t.index()] = t.subgroup_shuffle(data[t.index()], t.subgroup_size() - 1);
}

#[test]
fn a_shuffle_from_an_absent_lane_is_a_finding() {
    let input = |threads: usize| FromLastLaneInput {
        launch: KernelLaunchParameters::new(threads).with_local_size(threads),
        data: vec![1; threads],
    };
    let report =
        FromLastLane::new(&ComputeContext::cpu()).verify(&[input(64), input(40)]).wait().unwrap();
    let [finding] = report.findings() else { panic!("{report}") };
    assert_eq!(
        (finding.kind(), finding.index(), finding.thread()),
        (FindingKind::DivergentBarrier, 1, Some(32))
    );
    assert!(finding.message().contains("lane 31 of its subgroup, which is absent"), "{report}");
}
