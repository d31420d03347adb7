//! Prints the IR's functions as naga's, and wraps the entry in an entry point.
//!
//! The passes have already turned checks into plain code. What is left of faults here is that the
//! entry point reports the reason which a thread has noted.

mod attempts;
mod control;
mod function;
mod grid;
mod jumps;
mod kernel;
mod map;
mod messages;
mod operations;

use super::Dialect;
use super::build::Shader;
use crate::passes::GpuProgram;
use kernel::Kernel;
use twinkernel_ir::KernelForm;
use twinkernel_ir::shader::Interface;

pub fn module(lowered: &GpuProgram, dialect: Dialect) -> (naga::Module, Interface) {
    let program = &lowered.program;
    let mut shader = Shader::new(program, dialect);
    let mut kernel = Kernel::new(lowered, &mut shader);
    for function in &program.functions {
        let printed = function::Printer::new(&mut shader, &mut kernel, function).finish();
        kernel.functions.push(printed);
    }
    let (function, workgroup_size) = match &program.form {
        KernelForm::Map { items, .. } => map::entry_point(&mut shader, &mut kernel, items),
        KernelForm::Grid { workgroup_size } => {
            let function = grid::entry_point(&mut shader, &mut kernel, dialect.guards_lanes);
            (function, workgroup_size.unwrap_or([1; 3]))
        }
    };
    shader.module.entry_points.push(naga::EntryPoint {
        name: "main".into(),
        stage: naga::ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size,
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
    shader.finish()
}
