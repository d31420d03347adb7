//! A kernel at each stage, in a form that the interpreter runs.

use twinkernel_codegen::__private::lower_text;
use twinkernel_ir::format::word_count;
use twinkernel_ir::interpreter::{Buffer, Fault, Mapper};
use twinkernel_ir::shader::Stop;
use twinkernel_ir::{Comparison, KernelForm, Operand, Operation, Program, Root, Scalar};
use twinkernel_ir::{Function, Statement, validate};
use twinkernel_middle::builder::Builder;
use twinkernel_middle::passes::{GpuProgram, Pass, Pipeline, WideTypes};

pub const ANY_DEPTH: u32 = u32::MAX;

/// How many random cases a test takes, unless `TWINKERNEL_SAMPLES` asks for another number.
pub fn samples(usual: usize) -> usize {
    std::env::var("TWINKERNEL_SAMPLES").map_or(usual, |count| count.parse().unwrap())
}

pub fn lower(source: &str) -> Program {
    lower_text(source, "kernel").unwrap_or_else(|error| panic!("{error}"))
}

/// Runs the passes of every target, and validates the program after each. `observe` sees it
/// before and after.
pub fn through_all(
    program: &Program,
    most_levels: u32,
    observe: &mut dyn FnMut(Pass, &Program, &Program),
) -> (Program, GpuProgram) {
    let optimised = checked(program, observe, |passes| passes.optimise().unwrap());
    checked(&optimised, observe, |passes| passes.lower_for_cpu().unwrap());
    let emulated = checked(&optimised, observe, |passes| passes.emulate(WideTypes::None).unwrap());
    let shortened = checked(&emulated, observe, |passes| passes.shorten(0).unwrap());
    let lowered = checked(&shortened, observe, |passes| passes.lower_for_gpu(most_levels).unwrap());
    (optimised, lowered)
}

fn checked<T>(
    program: &Program,
    observe: &mut dyn FnMut(Pass, &Program, &Program),
    run: impl FnOnce(Pipeline) -> T,
) -> T {
    let mut before = program.clone();
    run(Pipeline::observed(program.clone(), &mut |pass, after| {
        validate(after).unwrap_or_else(|error| panic!("after {pass:?}: {error}\n{after}"));
        observe(pass, &std::mem::replace(&mut before, after.clone()), after);
    }))
}

/// The program, the optimised one, and the one for a GPU. All should give the same.
pub fn stages(program: Program, most_levels: u32) -> [Program; 3] {
    let (optimised, lowered) = through_all(&program, most_levels, &mut |_, _, _| {});
    [program, optimised, reporting_at_end(lowered)]
}

/// Does what a GPU's entry point does: it runs the entry, and then reports the noted reason.
fn reporting_at_end(GpuProgram { mut program, faults, .. }: GpuProgram) -> Program {
    let Some(faults) = faults else { return program };
    let (inner, mut b) = (program.entry(), Builder::default());
    let parameters =
        inner.parameters.iter().map(|it| b.parameter(inner.values[it.index()].clone()));
    let call = Operation::Call(program.entry_id(), parameters.collect());
    let result: Option<Operand> = inner.result.clone().map(|ty| b.emit(call.clone(), ty));
    if result.is_none() {
        b.push(Statement::Run(call));
    }
    let reason = b.load(&Root::Private(faults.variable).into(), Scalar::U32.into());
    for (code, stop) in (1u32..).zip(faults.stops) {
        if let Stop::Check(site) = stop {
            let condition = b.compare(Comparison::NotEqual, reason, code.into());
            let variables = &faults.values[..word_count(&program.sites[site.index()].details)];
            let load = |it: &_| b.load(&Root::Private(*it).into(), Scalar::U32.into());
            let values = variables.iter().map(load).collect();
            b.push(Statement::Check { condition, site, values });
        }
    }
    b.push(Statement::Return(result));
    program.functions.push(Function { result: inner.result.clone(), ..b.finish() });
    validate(&program).unwrap();
    program
}

/// Maps each list of items, with one table of `u32`s.
pub fn map(program: &Program, items: &[Vec<Vec<u8>>]) -> Vec<Result<Vec<u8>, Fault>> {
    let KernelForm::Map { output, .. } = &program.form else { panic!("not a map kernel") };
    let table: Vec<_> = (0..40_u32).flat_map(|index| (index * 7 % 13).to_le_bytes()).collect();
    let mut mapper = Mapper::new(program, &[], vec![Buffer::Table { bytes: &table, len: 40 }]);
    let run = |items: &Vec<Vec<u8>>| {
        items.iter().enumerate().for_each(|(index, item)| mapper.set_item(index, item));
        let mut bytes = vec![0; output.size() as usize];
        mapper.run(0, &mut bytes, &|| false).unwrap().map_or(Ok(bytes), Err)
    };
    items.iter().map(run).collect()
}
