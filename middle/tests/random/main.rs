//! The passes, on seeded random programs.

mod generate;

use twinkernel_ir::interpreter::{Buffer, Fault, Mapper};
use twinkernel_ir::{Program, validate};
use twinkernel_middle::passes::Pipeline;
use twinkernel_middle::wgsl::{self, Dialect};

const ITEMS: [u32; 9] = [0, 1, 2, 5, 11, 39, i32::MAX as u32 - 1, u32::MAX - 2, u32::MAX];

fn results(program: &Program) -> Vec<Result<[u8; 4], Fault>> {
    let table: Vec<_> = (0..40_u32).flat_map(|index| (index * 7 % 13).to_le_bytes()).collect();
    let mut mapper = Mapper::new(program, &[], vec![Buffer::Table { bytes: &table, len: 40 }]);
    let pairs = ITEMS.into_iter().flat_map(|a| ITEMS.map(|b| [a, b]));
    let run = |items: [u32; 2]| {
        mapper.set_item(0, &items[0].to_le_bytes());
        mapper.set_item(1, &items[1].to_le_bytes());
        let mut output = [0; 4];
        mapper.run(0, &mut output, &|| false).unwrap().map_or(Ok(output), Err)
    };
    pairs.map(run).collect()
}

#[test]
fn results_and_faults_stay_the_same() {
    for seed in 0..300 {
        let original = generate::program(seed);
        let mut check = |pass, program: &Program| {
            validate(program).unwrap_or_else(|e| panic!("seed {seed}, {pass:?}: {e}\n{program}"));
        };
        let optimised = Pipeline::observed(original.clone(), &mut check).optimise().unwrap();
        assert!(results(&original) == results(&optimised), "seed {seed}:\n{original}\n{optimised}");
        wgsl::compile(&optimised, Dialect::Portable).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
    }
}
