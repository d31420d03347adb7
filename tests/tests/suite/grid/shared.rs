//! Workgroup memory, and neighbours in memory of any layout.

use super::assert_clean;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cell {
    flag: bool,
    small: i16,
    wide: u64,
}

/// Each thread looks at its neighbour's elements, and then dirties its own.
#[gpu_kernel(workgroup_size(5))]
fn pass_on(
    t: Thread,
    out: &mut [[(u8, Cell, f32); 2]],
    #[shared] bytes: &mut [u8; 5],
    #[shared] cells: &mut [Cell; 5],
    #[shared] floats: &mut [f32],
) {
    let (own, next, mark) = (t.local_index(), (t.local_index() + 1) % 5, t.index() + 1);
    for seen in &mut out[t.index()] {
        *seen = (bytes[next], cells[next], floats[floats.len() - 1 - next]);
        t.barrier();
        bytes[own] = mark as u8;
        cells[own].flag = true;
        cells[own].small -= mark as i16;
        cells[own].wide = (mark as u64) << 32;
        floats[floats.len() - 1 - own] = mark as f32;
        t.barrier();
    }
}

#[test]
fn each_workgroup_starts_with_zeros_of_any_type() {
    let marked = |mark: usize| {
        let cell = Cell { flag: mark > 0, small: -(mark as i16), wide: (mark as u64) << 32 };
        (mark as u8, cell, mark as f32)
    };
    let expected: Vec<_> =
        (0..200).map(|at| [marked(0), marked(at / 5 * 5 + (at + 1) % 5 + 1)]).collect();
    on_able_backends(Backend::ALL, PassOn::new, |context| {
        for bytes in [20, 1002] {
            let launch = KernelLaunchParameters::new(200).with_dynamic_shared_bytes(bytes);
            let input = PassOnInput { launch, out: vec![[marked(9); 2]; 200] };
            assert_eq!(PassOn::new(context).execute(input).wait().unwrap().out, expected);
        }
    });
}

#[test]
fn too_little_dynamic_memory_is_a_fault() {
    on_able_backends(Backend::COMPILED, PassOn::new, |context| {
        for (bytes, thread) in [(0, 0), (16, 3)] {
            let launch = KernelLaunchParameters::new(5).with_dynamic_shared_bytes(bytes);
            let blank = (0, Cell { flag: false, small: 0, wide: 0 }, 0.0);
            let result = PassOn::new(context)
                .execute(PassOnInput { launch, out: vec![[blank; 2]; 5] })
                .wait();
            fault("out of bounds", "*seen = ", thread).assert(result);
        }
    });
}

#[gpu_kernel]
fn neighbours(
    t: Thread,
    bytes: &mut [u8],
    flags: &mut [bool],
    halves: &mut [i16],
    triples: &mut [[u8; 3]],
) {
    let own = t.index();
    bytes[own] += own as u8;
    flags[own] = !flags[own];
    halves[own] -= own as i16;
    triples[own / 3][own % 3] = own as u8;
}

#[test]
fn threads_store_to_neighbouring_small_elements() {
    const LEN: usize = 201;
    let input = NeighboursInput {
        launch: KernelLaunchParameters::new(LEN - 1).with_local_size(3),
        bytes: vec![7; LEN],
        flags: (0..LEN).map(|at| at % 3 == 0).collect(),
        halves: vec![5; LEN],
        triples: vec![[255; 3]; LEN / 3],
    };
    let changed = |at: usize| if at < LEN - 1 { at } else { 0 };
    let bytes: Vec<_> = (0..LEN as u8 - 1).chain([255]).collect();
    let expected = NeighboursOutput {
        bytes: (0..LEN).map(|at| 7 + changed(at) as u8).collect(),
        flags: (0..LEN).map(|at| (at % 3 == 0) == (at == LEN - 1)).collect(),
        halves: (0..LEN).map(|at| 5 - changed(at) as i16).collect(),
        triples: bytes.as_chunks().0.to_vec(),
    };
    on_every_backend(|context| {
        assert_eq!(Neighbours::new(context).execute(input.clone()).wait().unwrap(), expected);
        assert_clean(Neighbours::new(context).verify(std::slice::from_ref(&input)));
    });
}

/// Every thread overwrites the index and the enum that the others are using.
#[gpu_kernel]
fn scramble(t: Thread, links: &mut [usize], cells: &mut [Option<(bool, char)>]) {
    for round in 0..50 {
        links[0] = (t.index() + round) % links.len();
        let cell = &mut cells[links[links[0]] % 2];
        *cell = if cell.is_some() { None } else { Some((round % 2 == 0, 'é')) };
    }
}

#[test]
fn a_race_gives_valid_values_and_stays_in_its_views() {
    on_backends(Backend::COMPILED, |context| {
        let mut links = context.upload(&[99, 0, 1, 2, 99]).unwrap();
        let mut cells = context.filled(4, Some((true, 'x'))).unwrap();
        let views = (&mut links.slice_mut(1..4), &mut cells.slice_mut(1..3));
        Scramble::new(context).launch(5000, views.0, views.1).unwrap();
        let (links, cells) = (links.read().wait().unwrap(), cells.read().wait().unwrap());
        assert!(matches!(links[..], [99, 0..3, 1, 2, 99]), "{links:?}");
        assert_eq!([cells[0], cells[3]], [Some((true, 'x')); 2]);
    });
}
