//! Walks the inside of an item, keeping track of its variables, and resolves the other paths.
//!
//! Afterwards a path to an item starts with `::`, followed by an [`ItemId`](super::ItemId) or a name
//! of the kernel library. Other paths are variables, generic parameters or primitives. Items inside
//! function bodies are gone, and so are `use` declarations.

use super::library_path::INFERRED_FLOAT;
use super::variables::{Hygiene, Variables, name_of};
use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, GenericArgument, GenericParam, Item, Pat, Path, QSelf, Stmt};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namespace {
    Types,
    Values,
    /// A generic argument: a type or a constant, but no variable.
    Generic,
}

/// What knows the items around the code.
pub(super) trait Names: Hygiene {
    /// Rewrites a path that starts with no variable and no generic parameter.
    fn resolve(&mut self, path: &mut Path, namespace: Namespace);
    /// Whether a lone name in a pattern is a constant or a variant, and so binds nothing.
    fn is_constant(&mut self, name: &Ident, can_fail: bool) -> bool;
    /// The name may be that of a trait's member.
    fn note_member(&mut self, name: &Ident);
    /// Takes a block's items, and gives the names that they hide.
    fn enter(&mut self, block: &syn::Block, items: Vec<Item>) -> Vec<String>;
    fn leave(&mut self);
}

pub(super) struct Walker<'n> {
    names: &'n mut dyn Names,
    variables: Variables,
    pub(super) generics: Vec<String>,
}

impl<'n> Walker<'n> {
    pub(super) fn new(names: &'n mut dyn Names) -> Self {
        Self { names, variables: Variables::default(), generics: Vec::new() }
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (variables, generics) = (self.variables.len(), self.generics.len());
        inside(self);
        self.variables.truncate(variables);
        self.generics.truncate(generics);
    }

    fn resolve_path(&mut self, path: &mut Path, namespace: Namespace) {
        let is_single = path.segments.len() == 1;
        if let (Some(last), false) = (path.segments.last(), is_single) {
            self.names.note_member(&last.ident);
        }
        let is_relative = path.leading_colon.is_none();
        let Some(first) = path.segments.first_mut() else { return };
        let name = name_of(&first.ident);
        let may_be_variable = is_single && namespace == Namespace::Values;
        let needs_nothing = is_relative
            && ((may_be_variable && self.variables.refer(&name, &mut first.ident, self.names))
                || (is_single && name == "self")
                || name == "Self"
                || self.generics.contains(&name));
        if !needs_nothing {
            self.names.resolve(path, namespace);
        }
    }

    /// Leaves its generic parameters in scope, for its members.
    pub(super) fn item(&mut self, item: &mut Item) {
        match &*item {
            Item::Struct(syn::ItemStruct { generics, .. })
            | Item::Enum(syn::ItemEnum { generics, .. })
            | Item::Type(syn::ItemType { generics, .. })
            | Item::Trait(syn::ItemTrait { generics, .. })
            | Item::Impl(syn::ItemImpl { generics, .. }) => self.declare_generics(generics),
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn label(&mut self, label: &mut Option<syn::Label>) {
        if let Some(syn::Label { name, .. }) = label {
            self.variables.bind(name.to_string(), &mut name.ident, self.names);
        }
    }

    pub(super) fn declare_generics(&mut self, generics: &syn::Generics) {
        let names = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(name_of(&parameter.ident)),
            GenericParam::Const(parameter) => Some(name_of(&parameter.ident)),
            GenericParam::Lifetime(_) => None,
        });
        self.generics.extend(names);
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
            self.names.note_member(&last.ident);
        }
    }

    fn function(&mut self, signature: &mut syn::Signature, body: Option<&mut syn::Block>) {
        self.scoped(|this| {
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

    /// Binds a pattern's variables in the innermost scope.
    fn pattern(&mut self, pattern: &mut Pat, can_fail: bool) {
        match pattern {
            Pat::Ident(binding) => {
                let name = name_of(&binding.ident);
                let is_bare = binding.by_ref.is_none()
                    && binding.mutability.is_none()
                    && binding.subpat.is_none();
                if is_bare && self.names.is_constant(&binding.ident, can_fail) {
                    let path = binding.ident.clone().into();
                    *pattern = Pat::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path });
                    return self.pattern(pattern, can_fail);
                }
                self.variables.bind(name, &mut binding.ident, self.names);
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

impl VisitMut for Walker<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let is_item = |statement: &mut Stmt| matches!(statement, Stmt::Item(item) if !matches!(item, Item::Macro(_)));
        let items = block.stmts.extract_if(.., is_item);
        let items: Vec<_> = items
            .filter_map(|item| if let Stmt::Item(item) = item { Some(item) } else { None })
            .collect();
        self.scoped(|this| {
            this.variables.hide(this.names.enter(block, items));
            block.stmts.retain_mut(|statement| {
                if let Stmt::Item(Item::Macro(rules)) = statement {
                    this.variables.define_macro(this.names.definition(&rules.mac));
                    return false;
                }
                this.visit_stmt_mut(statement);
                true
            });
            this.names.leave();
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
                self.scoped(|this| {
                    this.visit_expr_mut(&mut choice.cond);
                    this.visit_block_mut(&mut choice.then_branch);
                });
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            Expr::While(repeat) => self.scoped(|this| {
                this.label(&mut repeat.label);
                visit_mut::visit_expr_while_mut(this, repeat);
            }),
            Expr::Loop(syn::ExprLoop { label, body, .. })
            | Expr::Block(syn::ExprBlock { label, block: body, .. }) => self.scoped(|this| {
                this.label(label);
                this.visit_block_mut(body);
            }),
            Expr::Break(syn::ExprBreak { label: Some(label), .. })
            | Expr::Continue(syn::ExprContinue { label: Some(label), .. }) => {
                self.variables.refer(&label.to_string(), &mut label.ident, self.names);
                visit_mut::visit_expr_mut(self, expr);
            }
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.scoped(|this| {
                    this.label(&mut repeat.label);
                    this.pattern(&mut repeat.pat, false);
                    this.visit_block_mut(&mut repeat.body);
                });
            }
            Expr::Closure(closure) => self.scoped(|this| {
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
                self.names.note_member(&call.method);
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
        self.scoped(|this| {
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
        self.scoped(|this| {
            this.declare_generics(&member.generics);
            visit_mut::visit_impl_item_type_mut(this, member);
        });
    }

    fn visit_trait_item_type_mut(&mut self, member: &mut syn::TraitItemType) {
        self.scoped(|this| {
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

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        self.visit_type_mut(&mut block.self_ty);
        if let Some((path, _)) = &mut block.trait_ {
            self.visit_trait_path(path);
        }
        self.visit_generics_mut(&mut block.generics);
        block.items.iter_mut().for_each(|member| self.visit_impl_item_mut(member));
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
}
