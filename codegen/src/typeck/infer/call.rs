//! Calls and closures.

use super::Inference;
use super::operator::without_parentheses;
use crate::library::{LangItem, Marker};
use crate::typeck::ty::{DefId, Kind, Ty};
use crate::typeck::typed::{Closure, Code, Expr, ExprKind};
use proc_macro2::Span;
use std::rc::Rc;
use syn::punctuated::Punctuated;

pub(super) type Arguments = Punctuated<syn::Expr, syn::Token![,]>;

impl Inference<'_> {
    pub(super) fn call(&mut self, syntax: &syn::ExprCall, expected: Option<&Ty>) -> Expr {
        let callee = self.expression(&syntax.func, None);
        self.finish_call(callee, None, &syntax.args, expected)
    }

    /// A function item with all its generic arguments, whose bounds now have to hold.
    pub(super) fn function(&mut self, id: DefId, arguments: Vec<Ty>, span: Span) -> Expr {
        self.solver.here = span;
        self.solver.require_predicates(id, &arguments);
        if !self.definitions.get(id).is_library() {
            self.mentions.push(id);
        }
        Expr { kind: ExprKind::Function, ty: Ty::new(Kind::Function(id), arguments), span }
    }

    /// A call that the source does not spell out.
    pub(super) fn call_with(
        &mut self,
        item: LangItem,
        types: Vec<Ty>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let function = Ty::new(Kind::Function(self.definitions.lang_item(item)), types);
        self.solver.here = span;
        let Some((_, ty)) = self.solver.signature_of(&function) else {
            return self.internal_error(span, "a function has no signature");
        };
        let callee = Expr { kind: ExprKind::Function, ty: function, span };
        Expr { kind: ExprKind::Call(Box::new(callee), arguments), ty, span }
    }

    pub(super) fn finish_call(
        &mut self,
        callee: Expr,
        receiver: Option<Expr>,
        written: &Arguments,
        expected: Option<&Ty>,
    ) -> Expr {
        let span = callee.span;
        self.known(&callee.ty);
        let skipped = usize::from(receiver.is_some());
        let signature = self
            .solver
            .signature_of(&callee.ty)
            .map(|(inputs, output)| (self.solver.shallow(&inputs), output));
        let Some((inputs, output)) =
            signature.filter(|(inputs, _)| inputs.parts().len() == skipped + written.len())
        else {
            written.iter().for_each(|argument| drop(self.expression(argument, Some(&Ty::error()))));
            return self.doubt_about(&callee.ty, span, |ty| {
                format!("kernels cannot call `{ty}` with these arguments")
            });
        };
        let receiver = receiver.map(|receiver| self.coerce(receiver, &inputs.parts()[0]));
        let inputs = &inputs.parts()[skipped..];
        // As in `Some(&array)` for an `Option<&[T]>`, the expected result can ask for a coercion.
        let hints = self.solver.probe(|solver| {
            let is_guided = expected
                .is_some_and(|ty| !solver.shallow(ty).is_reference() && solver.unify(&output, ty));
            inputs
                .iter()
                .map(|input| if is_guided { solver.resolve(input) } else { input.clone() })
                .collect::<Vec<_>>()
        });
        // Closures go last, since the other arguments tell the types of their parameters.
        let mut arguments: Vec<_> = written.iter().map(|_| None).collect();
        for closures in [false, true] {
            for (position, syntax) in written.iter().enumerate() {
                if matches!(without_parentheses(syntax), syn::Expr::Closure(_)) == closures {
                    let is_hinted = !closures || hints[position].kind() == Kind::FunctionPointer;
                    let hint = if is_hinted { &hints[position] } else { &inputs[position] };
                    let argument = self.expression(syntax, Some(hint));
                    let argument =
                        self.try_coerce(argument, hint).unwrap_or_else(|unchanged| *unchanged);
                    arguments[position] = Some(self.coerce(argument, &inputs[position]));
                }
            }
        }
        let arguments = receiver.into_iter().chain(arguments.into_iter().flatten()).collect();
        if let Kind::Function(id) = callee.ty.kind()
            && self.definitions.get(id).has(Marker::Converts)
            && !self.is_library()
        {
            self.made.push((output.clone(), span));
        }
        Expr {
            kind: ExprKind::Call(Box::new(callee), arguments),
            ty: self.solver.shallow(&output),
            span,
        }
    }

    pub(super) fn closure(&mut self, syntax: &syn::ExprClosure, expected: Option<&Ty>) -> Expr {
        if let Some(keyword) = syntax.asyncness {
            return self.refuse(keyword, "kernels have no `async`; use a plain closure");
        }
        self.solver.solve();
        let is_unchecked = expected.is_some_and(|ty| self.solver.shallow(ty).kind() == Kind::Error);
        let required = expected.and_then(|ty| match self.solver.shallow(ty).kind() {
            Kind::FunctionPointer | Kind::Dynamic(_) => self.solver.signature_of(ty),
            _ => self.solver.required_signature(ty),
        });
        let inputs = required
            .as_ref()
            .map(|(inputs, _)| self.solver.shallow(inputs))
            .filter(|inputs| inputs.parts().len() == syntax.inputs.len());
        let mut unknown = || if is_unchecked { Ty::error() } else { self.fresh() };
        let inputs = inputs.unwrap_or_else(|| {
            Ty::new(Kind::Tuple, syntax.inputs.iter().map(|_| unknown()).collect())
        });
        let output = match &syntax.output {
            syn::ReturnType::Type(_, written) => self.read_type(written),
            syn::ReturnType::Default => required.map_or_else(unknown, |(_, output)| output),
        };

        let outer = (
            std::mem::replace(&mut self.output, output.clone()),
            std::mem::take(&mut self.targets),
        );
        let code = self.perhaps(|this| {
            let parameters = syntax
                .inputs
                .iter()
                .zip(inputs.parts())
                .map(|(input, ty)| this.pattern(input, ty))
                .collect();
            Code { parameters, value: this.coerced(&syntax.body, &output), output: output.clone() }
        });
        (self.output, self.targets) = outer;
        let index = Ty::leaf(Kind::ClosureIndex(self.closure_count));
        let closure =
            Closure { index: self.closure_count, code, is_move: syntax.capture.is_some() };
        self.closure_count += 1;
        Expr {
            kind: ExprKind::Closure(Rc::new(closure)),
            ty: Ty::new(Kind::Closure, vec![inputs, output, index]),
            span: syntax.inputs_begin.span,
        }
    }
}
