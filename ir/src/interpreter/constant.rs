//! Computes constants at build time.

use super::fault::Cause;
use super::flatten::flatten;
use super::instruction::Instruction;
use super::memory::Surroundings;
use super::thread::{Pause, Thread};
use crate::{FunctionId, Literal, Program, SiteId};

/// Why a function gave no constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantError {
    /// The check at this site failed.
    Fault(SiteId),
    /// The arithmetic at this site overflowed.
    Overflow(SiteId),
    TooManySteps,
    /// The function needs something that is only known at run time, or lacks a check.
    NotConstant,
}

/// Runs a function without parameters, and gives the scalars of its result, depth first.
///
/// A step is about one statement. Only this function and those that it calls have to be valid.
pub fn evaluate_constant(
    program: &Program,
    function: FunctionId,
    mut step_limit: u64,
) -> Result<Vec<Literal>, ConstantError> {
    let code = flatten(program, function, Vec::new());
    let reaches_outside = code.instructions.iter().any(|instruction| {
        use Instruction::{Atomic, Len, Load, Store, Thread};
        matches!(instruction, Load(..) | Store { .. } | Atomic { .. } | Len(..) | Thread(..))
    });
    if reaches_outside || code.reads_uniforms || !code.entry.parameters.is_empty() {
        return Err(ConstantError::NotConstant);
    }
    let mut thread = Thread::new(&code);
    match thread.run(&code, &mut Surroundings::default(), &mut step_limit) {
        Pause::Finished => Ok(thread.registers[code.entry.result.range()].to_vec()),
        Pause::OutOfSteps => Err(ConstantError::TooManySteps),
        Pause::Faulted(Some(site), Cause::Check(_)) => Err(ConstantError::Fault(site)),
        Pause::Faulted(Some(site), Cause::Overflow { .. }) => Err(ConstantError::Overflow(site)),
        _ => Err(ConstantError::NotConstant),
    }
}
