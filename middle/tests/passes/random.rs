//! On random programs, no pass changes a result or a fault.

use crate::generate;
use crate::stages::{ANY_DEPTH, map, stages};
use twinkernel_ir::Program;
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

#[test]
fn through_the_usual_passes() {
    for seed in 0..300 {
        let stages = stages(generate::program(seed), ANY_DEPTH);
        assert_alike(&stages, seed);
        let compiled = wgsl::compile(&stages[1], Dialect::PORTABLE);
        compiled.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn when_control_flow_is_made_as_shallow_as_it_can_be() {
    let mut changed = 0;
    for seed in 300..600 {
        let [deep, shallow] = [ANY_DEPTH, 0].map(|most| stages(generate::program(seed), most));
        changed += u32::from(deep != shallow);
        assert_alike(&shallow, seed);
    }
    assert!(changed > 30, "only {changed} programs were deep enough");
}
