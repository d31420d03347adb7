//! On random programs, no pass changes a result or a fault.

use crate::generate;
use crate::stages::{ANY_DEPTH, map, samples, stages};
use twinkernel_ir::{Program, Scalar};
use twinkernel_middle::wgsl::{self, Dialect};

const ITEMS: [u32; 9] = [0, 1, 2, 5, 11, 39, i32::MAX as u32 - 1, u32::MAX - 2, u32::MAX];

#[track_caller]
fn assert_alike([original, later @ ..]: &[Program; 3], seed: u64) {
    let pairs = ITEMS.into_iter().flat_map(|a| ITEMS.map(|b| [a, b]));
    let items: Vec<_> = pairs.map(|pair| pair.map(|x| x.to_le_bytes().to_vec()).to_vec()).collect();
    let expected = map(original, &items);
    for program in later {
        assert!(map(program, &items) == expected, "seed {seed}:\n{original}\n{program}");
    }
}

fn through_the_usual_passes(usual: Scalar, seeds: u64) {
    for seed in 0..seeds {
        let stages = stages(generate::program(seed, usual), ANY_DEPTH);
        assert_alike(&stages, seed);
        let compiled = wgsl::compile(&stages[1], Dialect::PORTABLE);
        compiled.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn with_words() {
    through_the_usual_passes(Scalar::U32, 200);
}

#[test]
fn with_64_bits_that_are_narrowed_or_split() {
    through_the_usual_passes(Scalar::U64, samples(300) as u64);
}

#[test]
fn when_control_flow_is_made_as_shallow_as_it_can_be() {
    let mut changed = 0;
    for seed in 300..600 {
        let [deep, shallow] =
            [ANY_DEPTH, 0].map(|most| stages(generate::program(seed, Scalar::U32), most));
        changed += u32::from(deep != shallow);
        assert_alike(&shallow, seed);
    }
    assert!(changed > 30, "only {changed} programs were deep enough");
}
