//! Type inference, as rustc does it, from a body's syntax to the typed tree.
//!
//! A user's generic body is inferred once, with its parameters opaque, since substituting first
//! would pick `i32::abs` where rustc picks a trait's `abs`. The library's bodies are templates, and
//! are inferred for each list of arguments.

mod assignment;
mod autoderef;
mod call;
mod coerce;
mod control;
mod expression;
mod format;
mod literal;
mod method;
mod operator;
mod path;
mod pattern;
mod sight;
mod structure;

use crate::library::LangItem;
use crate::limits::TYPE_SIZE;
use crate::problem::{Problem, bug, type_too_large};
use crate::typeck::capture;
use crate::typeck::definitions::{Definitions, Origin, Syntax, TypeReader, name_of};
use crate::typeck::solve::{Solver, VariableKind};
use crate::typeck::ty::{DefId, Kind, Mutability, Primitive, Ty, holds};
use crate::typeck::typed::{Body, Code, Expr, ExprKind, TargetId, VariableId};
use proc_macro2::{Ident, Span};
use std::rc::Rc;
use twinkernel_ir::Scalar;

/// Infers a function or a constant. `template` has the generic arguments of one from the library.
pub(crate) fn infer(definitions: &Definitions, owner: DefId, template: Option<&[Ty]>) -> Body {
    let attempt = |float| {
        let inference = || Inference::new(definitions, owner, template, float);
        let (body, bare_constant, has_optional_code) = inference().run();
        if body.problems.is_empty() || !has_optional_code {
            return (body, bare_constant);
        }
        // The arguments of a panic may be the cause, and no kernel is refused over those.
        let (body, bare_constant, _) = Inference { has_panic_details: false, ..inference() }.run();
        (body, bare_constant)
    };
    let (mut as_double, bare_constant) = attempt(Scalar::F64);
    let Some(span) = bare_constant else { return as_double };
    // Only rustc knows where a bare `PI` was imported from, but seldom do both readings type-check.
    let (as_single, _) = attempt(Scalar::F32);
    let doubts = |body: &Body| body.problems.iter().filter(|problem| problem.is_doubt()).count();
    if doubts(&as_single) < doubts(&as_double) {
        return as_single;
    } else if doubts(&as_single) == 0 {
        let message = "a kernel cannot tell whether this constant is the `f32` or the `f64` one; \
                       write it as in `std::f32::consts::PI`";
        as_double.problems.push(Problem::refusal(span, message));
    }
    as_double
}

struct Inference<'a> {
    definitions: &'a Definitions,
    owner: DefId,
    origin: Origin,
    template: Option<&'a [Ty]>,
    solver: Solver<'a>,
    reader: TypeReader<'a>,
    variables: Vec<(Mutability, Ty)>,
    /// The variables in scope, innermost last.
    scope: Vec<(String, VariableId)>,
    targets: Vec<BreakScope>,
    target_count: u32,
    closure_count: usize,
    /// What `return` gives here.
    output: Ty,
    /// Whether the code so far never gets to this point.
    diverges: bool,
    bare_float_constant: Option<Span>,
    mentions: Vec<DefId>,
    /// The results of `collect` and its kin, which may turn out to be types that kernels lack.
    made: Vec<(Ty, Span)>,
    /// Whether the arguments of panics are inferred, and whether there were any.
    has_panic_details: bool,
    has_optional_code: bool,
}

/// A loop or a labelled block around this point.
struct BreakScope {
    id: TargetId,
    label: Option<String>,
    is_loop: bool,
    value: coerce::Join,
}

impl<'a> Inference<'a> {
    fn new(
        definitions: &'a Definitions,
        owner: DefId,
        template: Option<&'a [Ty]>,
        float: Scalar,
    ) -> Self {
        let assumptions =
            if template.is_some() { Vec::new() } else { definitions.assumptions(owner) };
        let mut reader = TypeReader::new(definitions, owner);
        reader.inferred_float = Primitive::Exact(float);
        Self {
            definitions,
            owner,
            origin: definitions.get(owner).origin,
            template,
            solver: Solver::new(definitions, assumptions),
            reader,
            variables: Vec::new(),
            scope: Vec::new(),
            targets: Vec::new(),
            target_count: 0,
            closure_count: 0,
            output: Ty::unit(),
            diverges: false,
            bare_float_constant: None,
            mentions: Vec::new(),
            made: Vec::new(),
            has_panic_details: true,
            has_optional_code: false,
        }
    }

    fn run(mut self) -> (Body, Option<Span>, bool) {
        let definition = self.definitions.get(self.owner);
        self.solver.here = definition.span;
        let (parameters, value) = match &definition.syntax {
            Syntax::Function { signature, body: Some(block) } => {
                let parameters = self.function_header(signature);
                let value = self.block(block, Some(&self.output.clone()), None);
                (parameters, value)
            }
            Syntax::Constant { value: Some(value), .. } => {
                self.output = self.instantiate(&self.definitions.type_of(self.owner));
                (Vec::new(), self.expression(value, Some(&self.output.clone())))
            }
            _ => (
                Vec::new(),
                self.doubt(definition.span, format!("`{}` has no body", definition.name)),
            ),
        };
        let value = self.coerce(value, &self.output.clone());
        let unmet = self.solver.finish(self.template.is_some());
        for (ty, span) in std::mem::take(&mut self.made) {
            if let Kind::Refused(_) = self.solver.shallow(&ty).kind() {
                self.refuse_type(&ty, span);
            }
        }
        // After another problem, this one is most likely its echo.
        if self.reader.problems.is_empty() && !self.definitions.has_problems() {
            self.reader.problems.extend(unmet);
        }
        let mut body = Body {
            code: Rc::new(Code { parameters, value, output: self.output }),
            variables: self.variables,
            captures: Vec::new(),
            solution: self.solver.solution(),
            mentions: self.mentions,
            problems: self.reader.problems,
        };
        if self.closure_count > 0 && body.problems.is_empty() {
            match capture::analyse(self.definitions, &body, self.template.is_some()) {
                Ok(captures) => body.captures = captures,
                Err(problem) => body.problems.push(problem),
            }
        }
        (body, self.bare_float_constant, self.has_optional_code)
    }

    fn function_header(
        &mut self,
        signature: &syn::Signature,
    ) -> Vec<crate::typeck::typed::Pattern> {
        if let Some(keyword) = signature.asyncness {
            self.refuse(keyword, "kernels have no `async`; call a plain function");
        }
        let function = self.definitions.function_type(self.owner);
        self.output = match (&signature.output, function.output.kind()) {
            (syn::ReturnType::Type(_, written), Kind::Opaque(_)) => self.hidden_type(written),
            (syn::ReturnType::Type(_, written), Kind::Projection(id)) if id == self.owner => {
                self.hidden_type(written)
            }
            _ => self.instantiate(&function.output),
        };
        let parameter = |(input, ty): (&syn::FnArg, &Ty)| {
            let ty = self.instantiate(ty);
            match input {
                syn::FnArg::Typed(typed) => self.pattern(&typed.pat, &ty),
                syn::FnArg::Receiver(receiver) => self.binding(
                    &Ident::from(receiver.self_token),
                    Mutability::of(receiver.mutability),
                    &ty,
                ),
            }
        };
        signature.inputs.iter().zip(&function.inputs).map(parameter).collect()
    }

    /// A result type with a variable for each `impl Trait`.
    fn hidden_type(&mut self, written: &syn::Type) -> Ty {
        let ty = self.read_type(written);
        if let syn::Type::ImplTrait(opaque) = written {
            let mut predicates = Vec::new();
            let placeholder = Ty::leaf(Kind::Parameter(
                self.definitions.generics(self.owner).parameters.len() as u32,
            ));
            opaque
                .bounds
                .iter()
                .for_each(|bound| self.reader.read_bound(&placeholder, bound, &mut predicates));
            let mut arguments = self
                .template
                .map_or_else(|| self.definitions.generics(self.owner).identity(), <[Ty]>::to_vec);
            arguments.push(ty.clone());
            predicates
                .iter()
                .for_each(|predicate| self.solver.require(&predicate.substitute(&arguments)));
        }
        ty
    }

    /// A type in terms of the owner's parameters, as it is in this body.
    fn instantiate(&mut self, ty: &Ty) -> Ty {
        match self.template {
            Some(arguments) => self.solver.normalize(&ty.substitute(arguments)),
            None => self.solver.normalize(ty),
        }
    }

    fn read_type(&mut self, written: &syn::Type) -> Ty {
        let ty = self.reader.read(written);
        self.instantiate(&ty)
    }

    fn fresh(&mut self) -> Ty {
        self.solver.fresh(VariableKind::Any)
    }

    /// The type with its outermost layer, after drawing what conclusions there are.
    fn known(&mut self, ty: &Ty) -> Ty {
        if self.solver.variable_kind(ty).is_some() {
            self.solver.solve();
        }
        self.solver.shallow(ty)
    }

    fn adt(&self, item: LangItem, arguments: Vec<Ty>) -> Ty {
        Ty::new(Kind::Adt(self.definitions.lang_item(item)), arguments)
    }

    fn declare(&mut self, name: &Ident, mutability: Mutability, ty: Ty) -> VariableId {
        let id = self.unnamed_variable(mutability, ty);
        self.scope.push((name_of(name), id));
        id
    }

    fn unnamed_variable(&mut self, mutability: Mutability, ty: Ty) -> VariableId {
        self.variables.push((mutability, ty));
        VariableId(self.variables.len() as u32 - 1)
    }

    fn use_variable(&self, id: VariableId, span: Span) -> Expr {
        Expr { kind: ExprKind::Variable(id), ty: self.variables[id.0 as usize].1.clone(), span }
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let result = inside(self);
        self.scope.truncate(outer);
        result
    }

    fn is_library(&self) -> bool {
        self.origin == Origin::Library
    }

    fn error(span: Span) -> Expr {
        Expr { kind: ExprKind::Error, ty: Ty::error(), span }
    }

    fn refuse(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) -> Expr {
        self.reader.problems.push(Problem::refusal_of(tokens, message));
        Self::error(Span::call_site())
    }

    fn doubt(&mut self, span: Span, message: impl std::fmt::Display) -> Expr {
        self.reader.problems.push(Problem::doubt(span, message));
        Self::error(span)
    }

    fn internal_error(&mut self, span: Span, what: &str) -> Expr {
        self.doubt(span, bug(what))
    }

    fn describe(&self, ty: &Ty) -> String {
        self.definitions.describe(&self.solver.resolve(ty))
    }

    /// Reports why kernels lack this type, or the one that it refers to, if they do.
    fn refuse_type(&mut self, ty: &Ty, span: Span) -> Option<Expr> {
        let reason = self.definitions.reason_to_refuse(&self.solver.resolve(ty))?;
        self.reader.problems.push(Problem::refusal(span, reason));
        Some(Self::error(span))
    }

    /// Doubts something about a type, unless that type comes from a problem that is reported.
    fn doubt_about(&mut self, ty: &Ty, span: Span, message: impl FnOnce(String) -> String) -> Expr {
        if let Some(error) = self.refuse_type(ty, span) {
            return error;
        } else if self.solver.resolve(ty).holds(holds::ERROR)
            && (self.definitions.has_problems() || !self.reader.problems.is_empty())
        {
            return Self::error(span);
        }
        self.doubt(span, message(self.describe(ty)))
    }

    fn expect_equal(&mut self, actual: &Ty, expected: &Ty, span: Span) {
        if self.solver.unify(actual, expected) || self.refuse_type(expected, span).is_some() {
            return;
        }
        if [actual, expected].iter().any(|ty| Solver::is_too_large(&self.solver.resolve(ty))) {
            self.doubt(span, type_too_large(TYPE_SIZE));
        } else {
            let expected = self.describe(expected);
            self.doubt_about(actual, span, |actual| {
                format!("a kernel needs `{expected}` here, but takes this to be `{actual}`; write the type out")
            });
        }
    }
}
