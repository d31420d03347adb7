//! Walks the inside of an item, keeping track of the variables in scope.

use super::paths::Namespace;
use super::scope::{Scope, is_capitalised, name_of};
use super::{INFERRED_FLOAT, Resolver};
use crate::link::proofs;
use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericArgument, GenericParam, Pat, Path, QSelf, Stmt};

impl Resolver<'_> {
    pub(super) fn declare_generics(&mut self, generics: &syn::Generics) {
        let names = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(name_of(&parameter.ident)),
            GenericParam::Const(parameter) => Some(name_of(&parameter.ident)),
            GenericParam::Lifetime(_) => None,
        });
        if let Some(scope) = self.scopes.last_mut() {
            scope.generics.extend(names);
        }
    }

    pub(super) fn visit_trait_path(&mut self, path: &mut Path) {
        self.visit_qualified(&mut None, path, Namespace::Types);
    }

    fn visit_qualified(
        &mut self,
        qself: &mut Option<QSelf>,
        path: &mut Path,
        namespace: Namespace,
    ) {
        path.segments
            .iter_mut()
            .for_each(|segment| self.visit_path_arguments_mut(&mut segment.arguments));
        let Some(qself) = qself else { return self.resolve_path(path, namespace) };
        self.visit_type_mut(&mut qself.ty);
        let members = path.segments.len() - qself.position;
        if qself.position > 0 {
            self.resolve_path(path, Namespace::Types);
            qself.position = path.segments.len().saturating_sub(members).max(1);
        } else if let Some(last) = path.segments.last() {
            self.mentions.members.insert(name_of(&last.ident));
        }
    }

    fn function(&mut self, signature: &mut syn::Signature, body: Option<&mut syn::Block>) {
        self.scoped(Scope::default(), |this| {
            this.declare_generics(&signature.generics);
            this.visit_generics_mut(&mut signature.generics);
            this.visit_return_type_mut(&mut signature.output);
            for input in &mut signature.inputs {
                match input {
                    syn::FnArg::Typed(typed) => {
                        this.visit_type_mut(&mut typed.ty);
                        this.pattern(&mut typed.pat, false);
                    }
                    syn::FnArg::Receiver(receiver) => this.visit_receiver_mut(receiver),
                }
            }
            if let Some(body) = body {
                this.visit_block_mut(body);
            }
        });
    }

    /// Binds a pattern's variables in the innermost scope. Where the pattern can fail, a
    /// capitalised name is a constant or a variant.
    fn pattern(&mut self, pattern: &mut Pat, can_fail: bool) {
        match pattern {
            Pat::Ident(binding) => {
                let name = name_of(&binding.ident);
                let is_bare = binding.by_ref.is_none()
                    && binding.mutability.is_none()
                    && binding.subpat.is_none();
                if can_fail && is_bare && is_capitalised(&name) {
                    let path = binding.ident.clone().into();
                    *pattern = Pat::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path });
                    return self.pattern(pattern, can_fail);
                }
                if can_fail && is_bare {
                    self.prove(format!("binding {name}"), || proofs::is_binding(&binding.ident));
                }
                self.bind(&mut binding.ident);
                if let Some((_, inner)) = &mut binding.subpat {
                    self.pattern(inner, can_fail);
                }
            }
            Pat::Struct(structure) => {
                self.visit_qualified(&mut structure.qself, &mut structure.path, Namespace::Types);
                for field in &mut structure.fields {
                    // The shorthand always binds, and spelling it out lets the variable be renamed.
                    let is_shorthand = field.colon_token.replace(Default::default()).is_none();
                    self.pattern(&mut field.pat, can_fail && !is_shorthand);
                }
            }
            Pat::TupleStruct(tuple) => {
                self.visit_qualified(&mut tuple.qself, &mut tuple.path, Namespace::Values);
                tuple.elems.iter_mut().for_each(|part| self.pattern(part, can_fail));
            }
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
                elems.iter_mut().for_each(|part| self.pattern(part, can_fail));
            }
            Pat::Or(or) => or.cases.iter_mut().for_each(|case| self.pattern(case, can_fail)),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. }) => {
                self.pattern(pat, can_fail);
            }
            Pat::Type(typed) => {
                self.visit_type_mut(&mut typed.ty);
                self.pattern(&mut typed.pat, can_fail);
            }
            Pat::Guard(guarded) => {
                self.pattern(&mut guarded.pat, can_fail);
                self.visit_expr_mut(&mut guarded.guard);
            }
            other => visit_mut::visit_pat_mut(self, other),
        }
    }
}

impl VisitMut for Resolver<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let items = block.stmts.extract_if(.., |statement| matches!(statement, Stmt::Item(_)));
        let items: Vec<_> = items
            .filter_map(|item| if let Stmt::Item(item) = item { Some(item) } else { None })
            .collect();
        self.scoped(Scope::default(), |this| {
            for (id, item) in this.declare(items) {
                this.define(id, item);
            }
            block.stmts.iter_mut().for_each(|statement| this.visit_stmt_mut(statement));
        });
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.pattern(
            &mut local.pat,
            local.init.as_ref().is_some_and(|init| init.diverge.is_some()),
        );
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.pattern(&mut test.pat, true);
            }
            Expr::If(choice) => {
                self.scoped(Scope::default(), |this| {
                    this.visit_expr_mut(&mut choice.cond);
                    this.visit_block_mut(&mut choice.then_branch);
                });
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            Expr::While(repeat) => {
                self.scoped(Scope::default(), |this| visit_mut::visit_expr_while_mut(this, repeat));
            }
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.scoped(Scope::default(), |this| {
                    this.pattern(&mut repeat.pat, false);
                    this.visit_block_mut(&mut repeat.body);
                });
            }
            Expr::Closure(closure) => self.scoped(Scope::default(), |this| {
                closure.inputs.iter_mut().for_each(|input| this.pattern(input, false));
                this.visit_return_type_mut(&mut closure.output);
                this.visit_expr_mut(&mut closure.body);
            }),
            Expr::Struct(value) => {
                self.visit_qualified(&mut value.qself, &mut value.path, Namespace::Types);
                for field in &mut value.fields {
                    field.colon_token.get_or_insert_default();
                    self.visit_expr_mut(&mut field.expr);
                }
                if let Some(rest) = &mut value.rest {
                    self.visit_expr_mut(rest);
                }
            }
            Expr::MethodCall(call) => {
                self.mentions.members.insert(name_of(&call.method));
                visit_mut::visit_expr_method_call_mut(self, call);
            }
            Expr::Cast(cast) => {
                visit_mut::visit_expr_cast_mut(self, cast);
                // `PI as f32` is the same number whichever `PI` it is.
                if let (Expr::Path(constant), syn::Type::Path(target)) =
                    (&mut *cast.expr, &*cast.ty)
                    && let Some(float) = constant.path.segments.first_mut()
                    && float.ident == INFERRED_FLOAT
                    && target.path.is_ident("f32")
                {
                    float.ident = Ident::new("f32", float.ident.span());
                }
            }
            other => visit_mut::visit_expr_mut(self, other),
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(Scope::default(), |this| {
            this.pattern(&mut arm.pat, true);
            this.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        self.function(&mut function.sig, Some(&mut function.block));
    }

    fn visit_impl_item_fn_mut(&mut self, function: &mut syn::ImplItemFn) {
        self.function(&mut function.sig, Some(&mut function.block));
    }

    fn visit_trait_item_fn_mut(&mut self, function: &mut syn::TraitItemFn) {
        self.function(&mut function.sig, function.default.as_mut());
    }

    fn visit_impl_item_type_mut(&mut self, member: &mut syn::ImplItemType) {
        self.scoped(Scope::default(), |this| {
            this.declare_generics(&member.generics);
            visit_mut::visit_impl_item_type_mut(this, member);
        });
    }

    fn visit_trait_item_type_mut(&mut self, member: &mut syn::TraitItemType) {
        self.scoped(Scope::default(), |this| {
            this.declare_generics(&member.generics);
            visit_mut::visit_trait_item_type_mut(this, member);
        });
    }

    fn visit_expr_path_mut(&mut self, value: &mut syn::ExprPath) {
        self.visit_qualified(&mut value.qself, &mut value.path, Namespace::Values);
    }

    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        self.visit_qualified(&mut ty.qself, &mut ty.path, Namespace::Types);
    }

    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        self.visit_trait_path(&mut bound.path);
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        match argument {
            // The `N` of `Grid<N>` parses as a type, but may be a constant.
            GenericArgument::Type(syn::Type::Path(ty)) => {
                self.visit_qualified(&mut ty.qself, &mut ty.path, Namespace::Generic);
            }
            other => visit_mut::visit_generic_argument_mut(self, other),
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
