//! The entry point of a grid kernel.

use super::kernel::Kernel;
use crate::wgsl::build::{Array, Builder, Shader, Value};
use naga::BinaryOperator as Op;
use twinkernel_ir::shader::LaunchWord;
use twinkernel_ir::{Axis, MemoryId, MemorySpace, ThreadQuery};

pub fn entry_point(shader: &mut Shader, kernel: &mut Kernel, guards_lanes: bool) -> naga::Function {
    let mut b = Builder::entry_point(shader);
    // Every axis needs its override, for the workgroup size.
    let threads = b.product(ThreadQuery::GroupSize);
    let mut work = |b: &mut Builder| {
        clear_workgroup_memory(b, threads);
        run_thread(b, kernel);
    };
    if guards_lanes {
        let is_thread = is_real_lane(&mut b);
        b.when(is_thread, work);
    } else {
        work(&mut b);
    }
    b.take_function()
}

/// A false lane reads zeros and yet keeps loops going.
fn is_real_lane(b: &mut Builder) -> Value {
    let [own, width] =
        [ThreadQuery::LocalId, ThreadQuery::GroupSize].map(|query| b.thread(query(Axis::X), false));
    // Without the zero, the driver knows the answer.
    let zero = b.launch_word(LaunchWord::Zero);
    let width = b.apply(Op::Add, zero, width);
    b.apply(Op::Less, own, width)
}

fn run_thread(b: &mut Builder, kernel: &mut Kernel) {
    let is_padded = kernel.program.is_padded;
    let mut run = |b: &mut Builder| {
        let index = |b: &mut Builder| b.thread(ThreadQuery::Index, is_padded);
        kernel.run(b, Vec::new(), index);
        kernel.report_cut(b, index);
    };
    if is_padded {
        run(b);
    } else {
        let in_grid = b.thread(ThreadQuery::InGrid, true);
        b.when(in_grid, run);
    }
}

fn clear_workgroup_memory(b: &mut Builder, threads: Value) {
    let mut has_cleared = false;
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
