//! Functions that call each other from anywhere in the general grammar, also through pointers.
//!
//! Each passes on less `fuel` than it was given, so they end.

use super::scope::{Access, Cycle, Kind};
use super::types::{Type, U32, list};
use super::{BUDGET, Generator};
use std::mem::replace;

impl Generator {
    pub fn recursion_block(&mut self) {
        let names = (0..self.pick(&[1, 1, 2, 3])).map(|_| self.fresh("r")).collect();
        let mut parameters: Vec<_> = (0..self.between(1, 3)).map(|_| self.parameter()).collect();
        parameters.push((Kind::Trace, Access::Write));
        let result = Some(self.any_type()).filter(Type::is_concrete).unwrap_or(U32);
        let cycle = Cycle { names, parameters, result };
        for name in &cycle.names {
            let outer = (replace(&mut self.nesting, 0), replace(&mut self.budget, BUDGET));
            self.item(|g| g.in_function(&cycle.result, |g| g.define_member(name, &cycle)));
            (self.nesting, self.budget) = outer;
        }
        // The arguments can then refer to these.
        for (kind, _) in &cycle.parameters {
            match kind {
                Kind::Reference(ty) => _ = self.bind(ty),
                Kind::Slice(ty) => _ = self.bind(&Type::Array(ty.clone().into(), 3)),
                _ => {}
            }
        }
        self.bind_call(&cycle, "p.min(2)");
        self.observe_variables(Access::Write, 0);
    }

    fn define_member(&mut self, name: &str, cycle: &Cycle) {
        let mut declarations = vec!["fuel: u32".to_owned()];
        for (kind, access) in &cycle.parameters {
            let name = self.fresh("v");
            declarations.push(match kind {
                // With `impl`, each call would be of another function.
                Kind::Closure { parameter, result, .. } => {
                    format!("mut {name}: &mut dyn FnMut({parameter}) -> {result}")
                }
                _ => self.declaration(&name, kind, *access),
            });
            self.declare_parameter(&name, kind, *access);
        }
        let result = &cycle.result;
        self.indented(&format!("fn {name}({}) -> {result}", list(declarations)), |g| {
            g.indented("if fuel == 0", |g| {
                g.assignment();
                let value = g.in_context(result);
                g.line(format!("return {value};"));
            });
            g.scope.cycle = Some(cycle.clone());
            for _ in 0..g.between(1, 3) {
                g.statement();
            }
            let value = if g.chance(30) {
                g.cycle_call(cycle, "fuel - 1")
            } else {
                g.bind_call(cycle, "fuel - 1");
                g.statement();
                g.observe_variables(Access::Read, 0);
                g.in_context(result)
            };
            g.line(value);
        });
    }

    /// Inside a member of a cycle, it sometimes writes a call. Gives whether it did.
    pub fn recursive_statement(&mut self) -> bool {
        let cycle = self.scope.cycle.clone().filter(|_| self.chance(20));
        cycle.map(|cycle| self.bind_call(&cycle, "fuel - 1")).is_some()
    }

    /// Likewise, as a part of an expression.
    pub fn recursive_call(&mut self, ty: &Type) -> Option<String> {
        let cycle = self.scope.cycle.clone().filter(|cycle| cycle.result == *ty)?;
        Some(self.cycle_call(&cycle, "fuel - 1"))
    }

    fn bind_call(&mut self, cycle: &Cycle, fuel: &str) {
        let call = self.cycle_call(cycle, fuel);
        let name = self.declare_fresh(Kind::Value(cycle.result.clone()), Access::Read);
        self.line(format!("let {name} = {call};"));
        self.observe(&name, &cycle.result);
    }

    fn cycle_call(&mut self, cycle: &Cycle, fuel: &str) -> String {
        let (first, second) = (self.pick(&cycle.names), self.pick(&cycle.names));
        let callee = match self.below(6) {
            0 => self.fill(&format!("(if $B {{ {first} }} else {{ {second} }})"), &[]),
            1 => format!("[{first}, {second}][{}]", self.index(2)),
            _ => first,
        };
        let (mark, mut arguments) = (self.mark(), vec![fuel.to_owned()]);
        for (kind, access) in &cycle.parameters {
            let borrow = if let Kind::Closure { .. } = kind { "&mut " } else { "" };
            let argument = self.holding(mark, |g| g.nested(|g| g.argument(kind, *access)));
            arguments.push(format!("{borrow}{argument}"));
        }
        format!("{callee}({})", list(arguments))
    }
}
