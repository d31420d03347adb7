//! The entry point of a grid kernel.

use super::Kernel;
use super::report::report;
use crate::wgsl::build::{Array, Builder, Shader, Value, Variable};
use naga::{BinaryOperator as Op, BuiltIn, Handle};
use twinkernel_ir::shader::{LaunchWord, Setting};
use twinkernel_ir::{Axis, KernelForm, MemoryId, MemorySpace, Scalar, SubgroupOp, ThreadQuery};

const WIDEST_SOFTWARE_VECTOR: u32 = 16;

pub fn entry_point(
    shader: &mut Shader,
    kernel: &mut Kernel,
    body: Handle<naga::Function>,
) -> naga::Function {
    let mut b = Builder::new(shader, "main");
    b.at_start(read_builtins);
    // Every axis needs its override, for the workgroup size.
    let threads = b.product(ThreadQuery::GroupSize);
    let is_thread = is_real_lane(&mut b);
    let mut work = |b: &mut Builder| {
        clear_workgroup_memory(b, threads);
        run_thread(b, kernel, body);
    };
    match is_thread {
        Some(is_thread) => b.when(is_thread, work),
        None => work(&mut b),
    }
    b.finish()
}

/// Old lavapipe fills up each row of a workgroup with lanes that read zeros and yet keep loops
/// going, which puts the rows' barriers out of step. It is `None` if no row can have such lanes.
fn is_real_lane(b: &mut Builder) -> Option<Value> {
    if let KernelForm::Grid { workgroup_size: Some([width, ..]) } = b.shader.program.form
        && width.is_multiple_of(WIDEST_SOFTWARE_VECTOR)
    {
        return None;
    }
    let [own, width] =
        [ThreadQuery::LocalId, ThreadQuery::GroupSize].map(|query| b.thread(query(Axis::X), false));
    // Without the zero, the driver knows the answer.
    let zero = b.launch_word(LaunchWord::Zero);
    let width = b.apply(Op::Add, zero, width);
    let (is_inside, always) = (b.apply(Op::Less, own, width), b.literal(true.into()));
    let is_software = b.setting(Setting::CutsLoops);
    Some(b.select(is_software, is_inside, always))
}

fn run_thread(b: &mut Builder, kernel: &mut Kernel, body: Handle<naga::Function>) {
    let is_padded = kernel.synchronises;
    let mut run = |b: &mut Builder| {
        b.call(body, Vec::new());
        let index = |b: &mut Builder| b.thread(ThreadQuery::Index, is_padded);
        report(b, Variable::Fault, index);
        kernel.report_cut(b, index);
    };
    if is_padded {
        run(b);
    } else {
        let in_grid = b.thread(ThreadQuery::InGrid, true);
        b.when(in_grid, run);
    }
}

fn read_builtins(b: &mut Builder) {
    let (word, vector) = (b.shader.word_type(), b.shader.words_type(naga::VectorSize::Tri));
    let mut builtins = vec![
        (Variable::LocalId, "local", vector, BuiltIn::LocalInvocationId),
        (Variable::LocalIndex, "flat_local", word, BuiltIn::LocalInvocationIndex),
        (Variable::GroupId, "group", vector, BuiltIn::WorkGroupId),
    ];
    if b.shader.uses(Variable::SubgroupSize) {
        b.shader.interface.needs.subgroups = true;
        builtins.push((Variable::SubgroupSize, "lanes", word, BuiltIn::SubgroupSize));
    }
    for (variable, name, ty, builtin) in builtins {
        let value = b.argument(name, ty, Some(builtin));
        b.set(variable, value);
    }
    if b.shader.uses(Variable::SubgroupLane) {
        // naga refuses the built-in lane in a workgroup of more than one dimension.
        let one = b.word(1);
        let lane = b.subgroup(SubgroupOp::ExclusiveSum, Scalar::U32, &[one]);
        b.set(Variable::SubgroupLane, lane);
    }
}

fn clear_workgroup_memory(b: &mut Builder, threads: Value) {
    let mut has_cleared = b.shader.uses(Variable::GroupFailed);
    if has_cleared {
        let zero = b.word(0);
        b.set(Variable::GroupFailed, zero);
    }
    for (id, memory) in (0..).zip(&b.shader.program.memories) {
        let array = Array::Memory(MemoryId(id));
        if matches!(memory.space, MemorySpace::Shared { .. }) && b.shader.is_declared(array) {
            let thread = b.thread(ThreadQuery::LocalIndex, false);
            b.clear_shared(array, thread, threads);
            has_cleared = true;
        }
    }
    if has_cleared {
        b.barrier(false);
    }
}
