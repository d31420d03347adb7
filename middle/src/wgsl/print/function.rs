//! One function on its way to naga.

use super::kernel::Kernel;
use crate::wgsl::build::{Builder, Callee, Location, Shader, Value};
use std::collections::HashMap;
use twinkernel_ir::{Function, Label, Operand, ValueId};

pub struct Printer<'a, 'p> {
    pub b: Builder<'a, 'p>,
    pub kernel: &'a mut Kernel<'p>,
    pub function: &'p Function,
    pub values: Vec<Option<Value>>,
    pub locals: Vec<Option<Value>>,
    /// The large values, each of which is only stored: where it is, or `None` for zeros.
    pub large: HashMap<ValueId, Option<Location>>,
    /// The blocks and loops around this point, outermost first.
    pub constructs: Vec<Construct>,
}

/// A `loop`, or a `switch` that stands for a block.
pub struct Construct {
    pub label: Label,
    pub is_loop: bool,
    /// The flag of a `break` of this construct that is on its way out of an inner one.
    pub breaking: Option<Value>,
    /// The same for a `continue`.
    pub continuing: Option<Value>,
    /// The jumps that leave this construct for one further out.
    pub passing: Vec<Jump>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Jump {
    /// A position among the constructs.
    pub target: usize,
    pub continues: bool,
}

impl<'a, 'p> Printer<'a, 'p> {
    pub fn new(
        shader: &'a mut Shader<'p>,
        kernel: &'a mut Kernel<'p>,
        function: &'p Function,
    ) -> Self {
        Self {
            b: Builder::new(shader, &function.name),
            kernel,
            function,
            values: vec![None; function.values.len()],
            locals: vec![None; function.locals.len()],
            large: HashMap::new(),
            constructs: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Callee {
        let function = self.function;
        self.b.has_barriers = self.is_entry() && self.kernel.program.is_padded;
        for parameter in &function.parameters {
            let ty = self.b.shader.ty(&function.values[parameter.index()]);
            self.values[parameter.index()] = Some(self.b.argument("argument", ty, None));
        }
        let result = function.result.as_ref().map(|ty| self.b.shader.ty(ty));
        self.b.function.result = result.map(|ty| naga::FunctionResult { ty, binding: None });
        self.block(&function.body);
        // No path gets here, but naga cannot always tell.
        if let Some(ty) = function.result.as_ref().filter(|_| !self.b.has_left()) {
            let value = Some(self.b.zero(ty));
            self.b.push(naga::Statement::Return { value });
        }
        self.b.declare()
    }

    pub fn is_entry(&self) -> bool {
        std::ptr::eq(self.function, self.kernel.program.entry())
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Literal(literal) => self.b.literal(literal),
            Operand::Value(value) => {
                let value = self.values[value.index()].expect("a value is defined before its uses");
                self.b.pin(value);
                value
            }
        }
    }

    pub fn nested(&mut self, print: impl FnOnce(&mut Self)) -> naga::Block {
        let outer = self.b.open();
        print(self);
        self.b.close(outer)
    }
}
