//! Keeps control flow within the depth that drivers take.
//!
//! Mesa has no early exits. It puts all that follows `if c { return }` in an `else`, so a run of
//! checks or of `match` arms nests as deeply as it is long, and past 80 levels lavapipe computes
//! wrong results. FXC stops at 64 levels, and Tint at about as many.

mod depth;
mod linearise;
mod spill;

pub use spill::spill_escaping_values;

use depth::Depths;
use twinkernel_ir::Program;

/// How deep the code that is left whole may be. Each call and loop on the way adds to that.
const SEGMENT_LEVELS: [u32; 3] = [24, 8, 2];

/// Gives the depth that is left, which only dozens of nested loops or calls keep above the limit.
pub fn limit_nesting(program: &mut Program, most_levels: u32) -> u32 {
    let mut levels = Depths::of_program(program).of_entry();
    if levels <= most_levels {
        return levels;
    }
    let original = program.functions.clone();
    for segment_levels in SEGMENT_LEVELS {
        let (mut functions, mut depths) = (original.clone(), Depths::default());
        for function in &mut functions {
            linearise::linearise(function, &depths, segment_levels);
            spill_escaping_values(function);
            depths.push(function);
        }
        if depths.of_entry() < levels {
            (levels, program.functions) = (depths.of_entry(), functions);
        }
        if levels <= most_levels {
            break;
        }
    }
    levels
}
