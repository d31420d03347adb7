//! Applies `cfg`s and expands macros in the linked copy of an item.
//!
//! Tokens that travel to another crate would be configured by that crate's features, so each
//! predicate is decided where the item is defined.

use super::tokens::{check_nesting, is_named};
use crate::library::macros::{self, refused};
use crate::limits::EXPRESSION_DEPTH;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ImplItem, Item, Meta, Stmt, Token, TraitItem};

/// Attributes that mean something to the compiler. The others are dropped, to travel light.
pub(super) const KEPT: &[&str] =
    &["derive", "default", "repr", "gpu", "gpu_kernel", "uniform", "shared", "cold", "test"];

/// What knows the options and the macros of the code's crate.
pub(super) trait Environment {
    fn holds(&mut self, predicate: TokenStream) -> bool;

    /// Whether it knows the user's macros. It then also links the items inside bodies by itself.
    fn has_source(&self) -> bool {
        false
    }

    /// `None` leaves the macro to the kernel library.
    fn expand(&mut self, _call: &syn::Macro) -> Option<syn::Result<TokenStream>> {
        None
    }

    fn define(&mut self, _rules: &syn::ItemMacro) {}
    fn enter(&mut self, _block: &syn::Block) {}
    fn leave(&mut self) {}
}

/// The predicates that rustc has decided, and the first that it has not.
struct Decisions {
    decided: Vec<(String, bool)>,
    undecided: Option<TokenStream>,
}

impl Environment for Decisions {
    fn holds(&mut self, predicate: TokenStream) -> bool {
        let text = predicate.to_string();
        let answer = self.decided.iter().find(|(decided, _)| *decided == text);
        answer.map(|(_, holds)| *holds).unwrap_or_else(|| {
            self.undecided.get_or_insert(predicate);
            false
        })
    }
}

/// Gives the errors found, or the first predicate that is not decided yet.
pub(super) fn apply(
    file: &mut syn::File,
    decided: &[(TokenStream, bool)],
) -> Result<Vec<syn::Error>, TokenStream> {
    let decided =
        decided.iter().map(|(predicate, holds)| (predicate.to_string(), *holds)).collect();
    let mut decisions = Decisions { decided, undecided: None };
    let mut pass = Configure::new(&mut decisions);
    file.items.retain_mut(|item| pass.keeps(item_attributes(item)));
    pass.visit_file_mut(file);
    let errors = pass.errors;
    decisions.undecided.map_or(Ok(errors), Err)
}

pub(super) struct Configure<'e> {
    environment: &'e mut dyn Environment,
    depth: usize,
    /// A token of the last expression entered.
    place: Span,
    errors: Vec<syn::Error>,
}

impl<'e> Configure<'e> {
    pub(super) fn new(environment: &'e mut dyn Environment) -> Self {
        Self { environment, depth: 0, place: Span::call_site(), errors: Vec::new() }
    }

    fn holds(&mut self, predicate: TokenStream) -> bool {
        self.environment.holds(predicate)
    }

    /// Whether the owner of these attributes stays. Leaves only the attributes that matter.
    fn keeps(&mut self, attributes: Option<&mut Vec<Attribute>>) -> bool {
        let Some(attributes) = attributes else { return true };
        let mut pending = std::mem::take(attributes);
        while let Some(attribute) = pending.pop() {
            match &attribute.meta {
                Meta::List(list)
                    if list.path.is_ident("cfg") && !self.holds(list.tokens.clone()) =>
                {
                    return false;
                }
                Meta::List(list) if list.path.is_ident("cfg_attr") => {
                    let parts =
                        list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
                    let mut parts = parts.into_iter().flatten();
                    if parts
                        .next()
                        .is_some_and(|predicate| self.holds(predicate.into_token_stream()))
                    {
                        pending.extend(parts.map(|meta| Attribute { meta, ..attribute.clone() }));
                    }
                }
                meta if KEPT.iter().any(|kept| is_named(meta.path(), kept)) => {
                    attributes.push(attribute)
                }
                _ => {}
            }
        }
        true
    }

    fn retain<T, P: Default>(
        &mut self,
        list: &mut Punctuated<T, P>,
        attributes: fn(&mut T) -> Option<&mut Vec<Attribute>>,
    ) {
        if list.iter_mut().any(|part| attributes(part).is_some_and(|found| !found.is_empty())) {
            let parts = std::mem::take(list).into_iter();
            *list = parts
                .filter_map(|mut part| self.keeps(attributes(&mut part)).then_some(part))
                .collect();
        }
    }

    fn expand_builtin(&mut self, call: &syn::Macro) -> Expr {
        let span = name_span(call);
        if is_named(&call.path, "cfg") {
            let value = syn::LitBool::new(self.holds(call.tokens.clone()), span);
            return Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit: syn::Lit::Bool(value) });
        }
        let has_source = self.environment.has_source();
        let inner = &mut |call: &syn::Macro| self.expand(call, expression)?.ok();
        macros::expand(call, has_source.then_some(inner))
            .unwrap_or_else(|error| refused(span, &error.to_string()))
    }

    /// What one of the user's macros makes. `None` for any other macro.
    fn expand<T>(
        &mut self,
        call: &syn::Macro,
        parse: fn(ParseStream) -> syn::Result<T>,
    ) -> Option<syn::Result<T>> {
        Some(self.environment.expand(call)?.and_then(|tokens| {
            check_nesting(&tokens)?;
            parse.parse2(tokens)
        }))
    }

    /// The statements that take the place of a call of one of the user's macros.
    fn expand_statement(&mut self, statement: &Stmt, is_last: bool) -> Option<Vec<Stmt>> {
        let (call, semicolon) = match statement {
            Stmt::Macro(call) => (&call.mac, call.semi_token),
            Stmt::Expr(Expr::Macro(call), semicolon) => (&call.mac, *semicolon),
            Stmt::Item(Item::Macro(call)) if call.ident.is_none() => (&call.mac, call.semi_token),
            _ => return None,
        };
        let failure = |error: syn::Error| {
            vec![Stmt::Expr(refused(name_span(call), &error.to_string()), None)]
        };
        let mut made = self.expand(call, syn::Block::parse_within)?.unwrap_or_else(failure);
        if let Some(Stmt::Expr(_, end) | Stmt::Macro(syn::StmtMacro { semi_token: end, .. })) =
            made.last_mut()
            && (semicolon.is_some() || !is_last)
        {
            end.get_or_insert(Token![;](name_span(call)));
        }
        Some(made)
    }
}

fn name_span(call: &syn::Macro) -> Span {
    call.path.segments.last().map_or_else(Span::call_site, |last| last.ident.span())
}

/// rustc lets a macro that gives an expression end in a `;`.
fn expression(input: ParseStream) -> syn::Result<Expr> {
    let expr = input.parse()?;
    input.parse::<Option<Token![;]>>()?;
    Ok(expr)
}

impl VisitMut for Configure<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Expr::Macro(call) = expr
            && let Some(made) = self.expand(&call.mac, expression)
        {
            *expr = match made {
                Ok(made @ Expr::Macro(_)) => made,
                Ok(made) => Expr::Group(syn::ExprGroup {
                    attrs: Vec::new(),
                    group_token: syn::token::Group(name_span(&call.mac)),
                    expr: Box::new(made),
                }),
                Err(error) => refused(name_span(&call.mac), &error.to_string()),
            };
        }
        match expr {
            Expr::Macro(call) => *expr = self.expand_builtin(&call.mac),
            // An invisible group, as around a `macro_rules!` argument, would be lost on the way.
            Expr::Group(group) => {
                let inner = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
                *expr = if matches!(inner, Expr::Path(_) | Expr::Lit(_) | Expr::Group(_)) {
                    inner
                } else {
                    let paren_token = syn::token::Paren(group.group_token.span);
                    Expr::Paren(syn::ExprParen {
                        attrs: Vec::new(),
                        paren_token,
                        expr: Box::new(inner),
                    })
                };
                return self.visit_expr_mut(expr);
            }
            Expr::Match(choice) => choice.arms.retain_mut(|arm| self.keeps(Some(&mut arm.attrs))),
            Expr::Struct(value) => self.retain(&mut value.fields, |field| Some(&mut field.attrs)),
            Expr::Array(syn::ExprArray { elems: parts, .. })
            | Expr::Tuple(syn::ExprTuple { elems: parts, .. })
            | Expr::Call(syn::ExprCall { args: parts, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: parts, .. }) => {
                self.retain(parts, expression_attributes);
            }
            _ => {}
        }
        self.place = own_token(expr).unwrap_or(self.place);
        // An operator's operands are a level further down.
        if self.depth + usize::from(matches!(expr, Expr::Binary(_))) > EXPRESSION_DEPTH {
            *expr = too_deep(self.place);
            return;
        }
        self.depth += 1;
        visit_mut::visit_expr_mut(self, expr);
        self.depth -= 1;
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.environment.enter(block);
        let mut pending: Vec<_> = block.stmts.drain(..).rev().collect();
        while let Some(mut statement) = pending.pop() {
            if !self.keeps(statement_attributes(&mut statement)) {
                continue;
            } else if let Some(made) = self.expand_statement(&statement, pending.is_empty()) {
                pending.extend(made.into_iter().rev());
                continue;
            }
            match &statement {
                Stmt::Macro(call) => {
                    statement = Stmt::Expr(self.expand_builtin(&call.mac), call.semi_token);
                }
                Stmt::Item(Item::Macro(rules)) if self.environment.has_source() => {
                    self.environment.define(rules);
                }
                Stmt::Item(_) if self.environment.has_source() => continue,
                Stmt::Item(Item::Macro(rules)) => {
                    let span = rules.ident.as_ref().map_or_else(Span::call_site, syn::Ident::span);
                    let message = "`macro_rules!` is expanded only where the crate's files can be \
                                   read; write a closure or a nested function instead";
                    statement = Stmt::Expr(refused(span, message), Some(Token![;](span)));
                }
                _ => {}
            }
            self.visit_stmt_mut(&mut statement);
            block.stmts.push(statement);
        }
        self.environment.leave();
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        loop {
            *ty = match ty {
                syn::Type::Group(group) => {
                    std::mem::replace(&mut *group.elem, syn::Type::Verbatim(quote!()))
                }
                syn::Type::Macro(call) if self.depth < EXPRESSION_DEPTH => {
                    match self.expand(&call.mac, |it| it.parse()) {
                        Some(Ok(made)) => made,
                        _ => break,
                    }
                }
                _ => break,
            };
        }
        self.depth += 1;
        visit_mut::visit_type_mut(self, ty);
        self.depth -= 1;
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        while let syn::Pat::Macro(call) = pattern
            && self.depth < EXPRESSION_DEPTH
            && let Some(Ok(made)) = self.expand(&call.mac, syn::Pat::parse_multi_with_leading_vert)
        {
            *pattern = made;
        }
        self.depth += 1;
        visit_mut::visit_pat_mut(self, pattern);
        self.depth -= 1;
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            // A module inside a marked one has its own link steps.
            Item::Mod(_) => return,
            Item::Enum(item) => self.retain(&mut item.variants, |variant| Some(&mut variant.attrs)),
            Item::Impl(item) => item.items.retain_mut(|member| match member {
                ImplItem::Fn(syn::ImplItemFn { attrs, .. })
                | ImplItem::Const(syn::ImplItemConst { attrs, .. })
                | ImplItem::Type(syn::ImplItemType { attrs, .. }) => self.keeps(Some(attrs)),
                ImplItem::Macro(call) => {
                    let message =
                        "`#[gpu]` cannot see the members that a macro makes; write them out";
                    self.errors.push(syn::Error::new_spanned(&call.mac.path, message));
                    false
                }
                _ => false,
            }),
            Item::Trait(item) => item.items.retain_mut(|member| match member {
                TraitItem::Fn(syn::TraitItemFn { attrs, .. })
                | TraitItem::Const(syn::TraitItemConst { attrs, .. })
                | TraitItem::Type(syn::TraitItemType { attrs, .. }) => self.keeps(Some(attrs)),
                _ => false,
            }),
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn visit_fields_mut(&mut self, fields: &mut syn::Fields) {
        if let syn::Fields::Named(syn::FieldsNamed { named: list, .. })
        | syn::Fields::Unnamed(syn::FieldsUnnamed { unnamed: list, .. }) = fields
        {
            self.retain(list, |field| Some(&mut field.attrs));
        }
        visit_mut::visit_fields_mut(self, fields);
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.retain(&mut signature.inputs, |input| match input {
            syn::FnArg::Typed(typed) => Some(&mut typed.attrs),
            syn::FnArg::Receiver(_) => None,
        });
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_pat_struct_mut(&mut self, pattern: &mut syn::PatStruct) {
        self.retain(&mut pattern.fields, |field| Some(&mut field.attrs));
        visit_mut::visit_pat_struct_mut(self, pattern);
    }
}

/// Places the kinds that nest without brackets. A whole expression's span would take recursion.
fn own_token(expr: &Expr) -> Option<Span> {
    Some(match expr {
        Expr::Assign(node) => node.eq_token.span,
        Expr::Binary(node) => node.op.span(),
        Expr::Break(node) => node.break_token.span,
        Expr::Call(node) => node.paren_token.span.open(),
        Expr::Cast(node) => node.as_token.span,
        Expr::Closure(node) => node.inputs_begin.span,
        Expr::Field(node) => node.dot_token.span,
        Expr::If(node) => node.if_token.span,
        Expr::Index(node) => node.bracket_token.span.open(),
        Expr::Match(node) => node.match_token.span,
        Expr::MethodCall(node) => node.method.span(),
        Expr::Range(node) => node.limits.span(),
        Expr::Reference(node) => node.and_token.span,
        Expr::Return(node) => node.return_token.span,
        Expr::Try(node) => node.question_token.span,
        Expr::Unary(node) => node.op.span(),
        _ => return None,
    })
}

fn too_deep(span: Span) -> Expr {
    let message = format!(
        "this expression nests deeper than the {EXPRESSION_DEPTH} levels that a kernel allows; \
         split it with `let`"
    );
    refused(span, &message)
}

/// Expands to a `match` that gives the attributes of any of the listed variants.
macro_rules! attributes_of {
    ($node:expr, $kind:ident: $($variant:ident)*) => {
        match $node {
            $($kind::$variant(node) => Some(&mut node.attrs),)*
            _ => None,
        }
    };
}

pub(super) fn item_attributes(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    attributes_of!(item, Item: Const Enum Fn Impl Macro Mod Static Struct Trait Type Union Use)
}

fn statement_attributes(statement: &mut Stmt) -> Option<&mut Vec<Attribute>> {
    match statement {
        Stmt::Local(local) => Some(&mut local.attrs),
        Stmt::Item(item) => item_attributes(item),
        Stmt::Expr(expr, _) => expression_attributes(expr),
        Stmt::Macro(call) => Some(&mut call.attrs),
    }
}

fn expression_attributes(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    attributes_of!(expr, Expr: Array Assign Binary Block Break Call Cast Closure Const Continue Field
        ForLoop Group If Index Lit Loop Macro Match MethodCall Paren Path Range Reference Repeat Return
        Struct Try Tuple Unary Unsafe While)
}
