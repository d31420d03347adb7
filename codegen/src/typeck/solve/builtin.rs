//! The impls that no text could define: operators on numbers, and calls.

use super::{Selection, Solver, VariableKind};
use crate::library::LangItem;
use crate::typeck::ty::{Kind, Mutability, Predicate, Ty};
use twinkernel_ir::BinaryOp;

impl Solver<'_> {
    /// The primitive, or the literal's variable, that `ty` is or refers to.
    pub(crate) fn scalar_operand(&self, ty: &Ty) -> Option<Ty> {
        let mut ty = self.shallow(ty);
        if ty.is_reference() {
            ty = self.shallow(&ty.referent());
        }
        let is_literal =
            matches!(self.variable_kind(&ty), Some(VariableKind::Integer | VariableKind::Float));
        (is_literal || ty.as_primitive().is_some()).then_some(ty)
    }

    fn is_unknown_operand(&self, ty: &Ty) -> bool {
        let ty = self.shallow(ty);
        self.variable_kind(&if ty.is_reference() { ty.referent() } else { ty })
            == Some(VariableKind::Any)
    }

    pub(super) fn select_builtin(&mut self, of: LangItem, arguments: &[Ty]) -> Option<Selection> {
        if of == LangItem::Fn {
            let (inputs, output) = self.signature_of(&arguments[0])?;
            return Some(if self.unify(&inputs, &arguments[1]) {
                Selection::Builtin(output)
            } else {
                Selection::Missing
            });
        }
        let subject = self.shallow(&arguments[0]);
        let is_primitive = !subject.is_reference() && self.scalar_operand(&subject).is_some();
        let holds_if =
            |holds| Some(if holds { Selection::Builtin(Ty::unit()) } else { Selection::Missing });
        if of == LangItem::Primitive {
            return holds_if(is_primitive);
        } else if of == LangItem::Provided {
            return holds_if(match subject.kind() {
                Kind::Adt(id) => self.definitions.get(id).is_library(),
                _ => subject.is_reference(),
            });
        } else if of.is_derivable() && matches!(subject.kind(), Kind::Refused(_)) {
            // A derived impl needs these for a variant that is never made.
            return Some(Selection::Assumed);
        } else if of == LangItem::Indivisible {
            use Kind::{Closure, Constructor, Function, FunctionPointer, Reference};
            return holds_if(
                is_primitive
                    || matches!(
                        subject.kind(),
                        Reference(Mutability::Shared)
                            | Closure
                            | FunctionPointer
                            | Function(_)
                            | Constructor(..)
                    ),
            );
        }
        let operator = match of {
            LangItem::Binary(op) | LangItem::Compound(op) => Some(op),
            LangItem::Unary(_) => None,
            _ => return None,
        };
        if self.is_unknown_operand(&arguments[0]) {
            return Some(Selection::Ambiguous);
        }
        let left = self.scalar_operand(&arguments[0])?;
        let Some(op) = operator else { return Some(Selection::Builtin(left)) };
        if self.is_unknown_operand(&arguments[1]) {
            return Some(Selection::Ambiguous);
        }
        let right = self.scalar_operand(&arguments[1])?;
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        (is_shift || self.unify(&left, &right)).then_some(Selection::Builtin(left))
    }

    /// The tuple of inputs and the output of what can be called.
    pub(crate) fn signature_of(&mut self, callee: &Ty) -> Option<(Ty, Ty)> {
        let callee = self.shallow(callee);
        let (inputs, output) = match callee.kind() {
            Kind::Closure | Kind::FunctionPointer => return Some(callee.closure_signature()),
            Kind::Dynamic(_) => {
                let output = Kind::Projection(self.definitions.lang_item(LangItem::FnOutput));
                return self.assumed_for(&callee).into_iter().rev().find_map(|it| match it {
                    Predicate::Equals(call, value)
                        if call.kind() == output && call.argument(0) == callee =>
                    {
                        Some((call.argument(1), value))
                    }
                    _ => None,
                });
            }
            Kind::Reference(_) => return self.signature_of(&callee.referent()),
            Kind::Function(id) => {
                let function = self.definitions.function_type(id);
                (function.inputs.clone(), function.output.clone())
            }
            Kind::Constructor(id, variant) => (
                self.definitions.fields(id)[variant as usize].clone(),
                self.definitions.type_of(id),
            ),
            _ => return self.required_signature(&callee),
        };
        let inputs = Ty::new(Kind::Tuple, inputs).substitute(callee.parts());
        Some((self.normalize(&inputs), self.normalize(&output.substitute(callee.parts()))))
    }
}
