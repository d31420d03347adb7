//! The macros that format: printing, `write!` and panics.
//!
//! rustc has checked that each argument has its trait, and lowering finds the impl.

use super::Inference;
use super::call::Arguments;
use super::operator::without_parentheses;
use crate::library::LangItem;
use crate::library::macros::template::{self, Part, Placeholder};
use crate::library::macros::{Invocation, Purpose};
use crate::typeck::ty::{Kind, Mutability, Ty};
use crate::typeck::typed::{Expr, ExprKind, Format, FormatTarget};
use twinkernel_ir::format::Channel;

impl Inference<'_> {
    pub(super) fn format(&mut self, invocation: &Invocation, written: &Arguments) -> Expr {
        let (purpose, span) = (invocation.purpose, invocation.span);
        let (target, ty) = match (purpose, written.last()) {
            (Purpose::Print, _) => (FormatTarget::Print(Channel::Stdout), Ty::unit()),
            (Purpose::Eprint | Purpose::Dbg, _) => {
                (FormatTarget::Print(Channel::Stderr), Ty::unit())
            }
            (Purpose::Panic, _) => {
                (FormatTarget::Panic(self.message(&invocation.message)), Ty::leaf(Kind::Never))
            }
            (Purpose::Write, Some(formatter)) => {
                let formatter = self.expression(formatter, None);
                let ty = self.known(&formatter.ty);
                if self.solver.resolve(&ty).peeled() != self.adt(LangItem::Formatter, Vec::new()) {
                    let message = "a kernel formats nothing itself, so `write!` takes only a \
                                   `fmt::Formatter`; use `print!`, or return the numbers";
                    return self.refuse(syn::Ident::new("write", span), message);
                }
                let error = self.adt(LangItem::FormatError, Vec::new());
                (FormatTarget::Write, self.adt(LangItem::Result, vec![Ty::unit(), error]))
            }
            (Purpose::Write | Purpose::Arguments, _) => {
                let message =
                    "in a kernel, `format_args!` can only be an argument of another macro";
                return self.refuse(syn::Ident::new("format_args", span), message);
            }
        };
        let mut format = Format { target, parts: Vec::new(), arguments: Vec::new() };
        if purpose == Purpose::Dbg {
            let (items, (file, line)) =
                (&self.definitions.items, self.definitions.items.place(span));
            format.parts.push(Part::Text(format!("[{file}:{line}:{}]", items.column(span))));
        }
        if purpose != Purpose::Panic || self.has_panic_details {
            let parts =
                self.parts(invocation, written, purpose == Purpose::Panic, &mut format.arguments);
            format.parts.extend(parts);
        }
        Expr { kind: ExprKind::Format(Box::new(format)), ty, span }
    }

    /// Adds to `arguments`. A `format_args!` among them is spliced in.
    fn parts(
        &mut self,
        invocation: &Invocation,
        written: &Arguments,
        is_optional: bool,
        arguments: &mut Vec<Option<Expr>>,
    ) -> Vec<Part> {
        let (given, mut names) = (invocation.names.len(), invocation.names.clone());
        let parts = template::parse(&invocation.template, &mut names);
        let (Ok(parts), true) = (parts, names.len() == given && given <= written.len()) else {
            self.internal_error(invocation.span, "a format string has changed");
            return Vec::new();
        };
        // For each of its own, the position among all, or the parts that stand for it.
        let mut found = Vec::new();
        for argument in written.iter().take(given) {
            if let syn::Expr::Call(call) = without_parentheses(argument)
                && let Some(inner) =
                    Invocation::of(&call.func).filter(|it| it.purpose == Purpose::Arguments)
            {
                found.push(Err(self.parts(&inner, &call.args, is_optional, arguments)));
                continue;
            }
            let value = if is_optional {
                self.optional(argument)
            } else {
                Some(self.expression(argument, None))
            };
            arguments.push(value.map(|value| Self::borrow(Mutability::Shared, value)));
            found.push(Ok(arguments.len() - 1));
        }
        let mut all = Vec::new();
        for part in parts {
            let Part::Placeholder(placeholder) = part else {
                all.push(part);
                continue;
            };
            let [width, precision] = [placeholder.width, placeholder.precision].map(|count| {
                let position = *found[count?].as_ref().ok()?;
                if let Some(count) = &arguments[position] {
                    self.solver.unify(&count.ty.referent(), &Ty::usize());
                }
                Some(position)
            });
            match &found[placeholder.value] {
                &Ok(value) => all.push(Part::Placeholder(Placeholder {
                    value,
                    width,
                    precision,
                    ..placeholder
                })),
                Err(inner) => all.extend(inner.iter().cloned()),
            }
        }
        all
    }

    /// An argument of a panic. `None` if a kernel cannot have it.
    fn optional(&mut self, argument: &syn::Expr) -> Option<Expr> {
        let (problems, mentions) = (self.reader.problems.len(), self.mentions.len());
        let (closure_count, diverges) = (self.closure_count, self.diverges);
        let (value, is_clean) = self.definitions.tentatively(|| self.expression(argument, None));
        self.has_optional_code = true;
        // Their problems are found if they are lowered, and so spoil only this argument.
        self.mentions.truncate(mentions);
        if is_clean && self.reader.problems.len() == problems {
            return Some(value);
        }
        self.reader.problems.truncate(problems);
        (self.closure_count, self.diverges) = (closure_count, diverges);
        None
    }
}
