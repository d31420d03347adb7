//! Large private arrays, which are copied in loops, and on some drivers live in a buffer.

use twinkernel_tests::prelude::*;

#[gpu]
type Cube = [[[bool; 64]; 5]; 5];

#[gpu_kernel]
fn turn(cube: Cube) -> Cube {
    let mut turned = [[[false; 64]; 5]; 5];
    for (a, plane) in turned.iter_mut().enumerate() {
        for (b, row) in plane.iter_mut().enumerate() {
            for (c, bit) in row.iter_mut().enumerate() {
                *bit = cube[(a + b) % 5][a][c];
            }
        }
    }
    turned
}

#[test]
fn an_item_and_a_result_of_1600_bools() {
    let cubes = random(3, |random| [(); 5].map(|()| [(); 5].map(|()| random.random())));
    check(Turn::new, turn, &cubes);
}

#[gpu_kernel]
fn count_primes(below: usize) -> u32 {
    let (mut factors, mut count) = ([0u32; 5000], 0);
    for n in 2..below {
        if factors[n] == 0 {
            count += 1;
            (n..below).step_by(n).for_each(|multiple| factors[multiple] += 1);
        }
    }
    count
}

#[test]
fn a_sieve_of_5000_words() {
    check(CountPrimes::new, count_primes, &[0, 100, 5000]);
    check_fault(CountPrimes::new, &[10, 5001], fault("out of bounds", "factors[multiple]", 1));
    // More threads than have room in one dispatch.
    let many: Vec<_> = (0..8000).map(|item| item % 13).collect();
    Check::exact().on(Backend::COMPILED).run(CountPrimes::new, count_primes, &many);
}

#[gpu_kernel]
fn shift_text(text: [u8; 301], by: u8) -> [u8; 301] {
    let mut shifted = text;
    shifted[usize::from(by)..].reverse();
    if by == 0 { text } else { shifted }
}

#[test]
fn a_large_result_can_share_words_with_its_neighbours() {
    let inputs = random(7, |random| (random.random(), random.random_range(0..3)));
    check(ShiftText::new, shift_text, &inputs);
}

#[gpu_kernel(workgroup_size(4, 2))]
fn swap_rows(t: Thread, rows: &mut [[u32; 200]], #[shared] kept: &mut [[u32; 200]; 8]) {
    let mut row = rows[t.index()];
    row[t.index()] += 1000;
    kept[t.local_index()] = row;
    t.barrier();
    rows[t.index()] = kept[t.local_index() ^ 1];
}

#[test]
fn large_elements_move_between_memories() {
    let rows: Vec<[u32; 200]> = random(32, |random| [(); 200].map(|()| random.random_range(0..99)));
    let mut expected = rows.clone();
    (0..32).for_each(|thread| expected[thread][thread] += 1000);
    expected.chunks_mut(2).for_each(|pair| pair.swap(0, 1));
    on_every_backend(|context| {
        let input = SwapRowsInput { launch: [8, 4].into(), rows: rows.clone() };
        assert!(SwapRows::new(context).execute(input).wait().unwrap().rows == expected);
    });
}
