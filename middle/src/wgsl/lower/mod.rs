//! Lowers the IR's functions, and wraps the entry in an entry point.
//!
//! A thread that faults records why in `Variable::Fault` and returns. The entry point reports it.
//! In a kernel with barriers it cannot return: see `survival`.

mod control;
mod grid;
mod jumps;
mod map;
mod operations;
mod report;
mod survival;

use super::build::{Builder, Shader, Value};
use super::fences::buffer_fences;
use crate::analysis::{Divergence, Effects, Uniformity};
use crate::edit::contains;
use naga::Handle;
use std::collections::{HashMap, HashSet};
use twinkernel_ir::shader::Interface;
use twinkernel_ir::{
    Function, FunctionId, KernelForm, Operand, Operation, Program, SiteId, Statement,
};

pub fn module(program: &Program) -> (naga::Module, Interface) {
    let mut shader = Shader::new(program);
    let mut kernel = Kernel::new(program);
    let mode = if kernel.uniformity.is_some() { Mode::Surviving(Vec::new()) } else { Mode::Alive };
    let body = kernel.function(&mut shader, kernel.entry(), mode);
    let (function, workgroup_size) = match &program.form {
        KernelForm::Map { items, .. } => map::entry_point(&mut shader, &mut kernel, body, items),
        KernelForm::Grid { workgroup_size } => {
            let function = grid::entry_point(&mut shader, &mut kernel, body);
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

/// What is known about the whole program, and the functions that are lowered so far.
struct Kernel<'p> {
    program: &'p Program,
    effects: Vec<Effects>,
    /// Whether each function can stop its thread, at a check or in a loop that may never end.
    stops: Vec<bool>,
    /// There is a barrier or the like, so the grid is padded.
    synchronises: bool,
    /// Present if threads must go on after a fault.
    uniformity: Option<Uniformity>,
    /// Some loop is not counted, so it might wait for what a stopped thread never stored.
    has_open_loops: bool,
    fences: HashSet<SiteId>,
    lowered: HashMap<(FunctionId, Mode), Handle<naga::Function>>,
    cut_detector: Option<Handle<naga::Function>>,
    first_loop: Option<SiteId>,
}

/// Who runs a copy of a function.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mode {
    Alive,
    /// The whole workgroup, stopped threads too. It says which arguments they all agree on.
    Surviving(Vec<bool>),
}

impl<'p> Kernel<'p> {
    fn new(program: &'p Program) -> Self {
        let effects = Effects::of_functions(program);
        let synchronises = effects.last().is_some_and(|entry| entry.synchronises);
        let is_open = |statement: &Statement| matches!(statement, Statement::Loop { .. });
        let mut kernel = Self {
            program,
            stops: Vec::new(),
            synchronises,
            uniformity: None,
            has_open_loops: program.functions.iter().any(|f| contains(&f.body, &is_open)),
            fences: if synchronises { buffer_fences(program, &effects) } else { HashSet::new() },
            effects,
            lowered: HashMap::new(),
            cut_detector: None,
            first_loop: None,
        };
        for function in &program.functions {
            kernel.stops.push(function.approximation.is_none() && kernel.can_stop(&function.body));
        }
        if synchronises && kernel.stops[kernel.entry().index()] {
            kernel.uniformity = Some(Uniformity::of(program));
        }
        kernel
    }

    fn entry(&self) -> FunctionId {
        FunctionId::new(self.program.functions.len() - 1)
    }

    fn can_stop(&self, block: &[Statement]) -> bool {
        contains(block, &|statement| match statement {
            Statement::Let(_, Operation::Call(callee, _))
            | Statement::Run(Operation::Call(callee, _)) => self.stops[callee.index()],
            _ => matches!(statement, Statement::Check { .. } | Statement::Loop { .. }),
        })
    }

    fn function(
        &mut self,
        shader: &mut Shader<'p>,
        id: FunctionId,
        mode: Mode,
    ) -> Handle<naga::Function> {
        let key = (id, mode);
        if let Some(known) = self.lowered.get(&key) {
            return *known;
        }
        if let (Mode::Surviving(agreed), Some(uniformity)) = (&key.1, &mut self.uniformity) {
            let divergence =
                |agreed: &bool| if *agreed { Divergence::Workgroup } else { Divergence::Thread };
            uniformity.enter_call(id, &agreed.iter().map(divergence).collect::<Vec<_>>());
        }
        let function = &self.program.functions[id.index()];
        let lowering = Lowering {
            b: Builder::new(shader, &function.name),
            kernel: self,
            id,
            function,
            values: vec![None; function.values.len()],
            locals: vec![None; function.locals.len()],
            frames: vec![jumps::Frame::function()],
            surviving: key.1 != Mode::Alive,
            parted: None,
        };
        let lowered = lowering.finish();
        let handle = shader.module.functions.append(lowered, naga::Span::UNDEFINED);
        self.lowered.insert(key, handle);
        handle
    }
}

/// One function on its way to naga.
struct Lowering<'a, 'p> {
    b: Builder<'a, 'p>,
    kernel: &'a mut Kernel<'p>,
    id: FunctionId,
    function: &'p Function,
    values: Vec<Option<Value>>,
    locals: Vec<Option<Value>>,
    /// What a jump from here can leave, starting with the function.
    frames: Vec<jumps::Frame>,
    /// Threads that have stopped run this code too.
    surviving: bool,
    /// The outermost frame at whose end some threads are already waiting.
    parted: Option<usize>,
}

impl Lowering<'_, '_> {
    fn finish(mut self) -> naga::Function {
        let function = self.function;
        for parameter in &function.parameters {
            let ty = self.b.shader.ty(&function.values[parameter.index()]);
            self.values[parameter.index()] = Some(self.b.argument("argument", ty, None));
        }
        let result = function.result.as_ref().map(|ty| self.b.shader.ty(ty));
        self.b.function.result = result.map(|ty| naga::FunctionResult { ty, binding: None });
        self.block(&function.body);
        if result.is_some() && !self.b.has_left() {
            self.return_nothing();
        }
        self.b.finish()
    }

    fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Literal(literal) => self.b.literal(literal),
            Operand::Value(value) => {
                let value = self.values[value.index()].expect("a value is defined before its uses");
                self.b.pin(value);
                value
            }
        }
    }

    /// Returns with no result that anybody will use.
    fn return_nothing(&mut self) {
        let value = self.function.result.as_ref().map(|ty| self.b.zero(ty));
        self.b.push(naga::Statement::Return { value });
    }

    fn nested(&mut self, build: impl FnOnce(&mut Self)) -> naga::Block {
        let outer = self.b.open();
        build(self);
        self.b.close(outer)
    }

    fn when(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let accept = self.nested(build);
        self.b.push(naga::Statement::If { condition, accept, reject: naga::Block::new() });
    }
}
