//! Rewrites a dependency's brief uses of raw pointers as checked accesses to a slice.
//!
//! Hashes and ciphers read words from bytes this way, and their users cannot rewrite them. The
//! pointer has to be made and used up in one expression, so that its slice is known.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Type, UnOp, parse_quote_spanned};

/// Runs after paths are resolved.
pub(super) struct BriefPointers;

/// `slice.as_ptr().add(offset) as *const Target`, whose last two parts may be missing.
struct Pointer<'e> {
    slice: &'e Expr,
    offset: Option<&'e Expr>,
    target: Option<&'e Type>,
}

fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        _ => expr,
    }
}

impl<'e> Pointer<'e> {
    /// `maker` is `as_ptr` or `as_mut_ptr`.
    fn read(expr: &'e Expr, maker: &str) -> Option<Self> {
        let call = match bare(expr) {
            Expr::Cast(cast) => {
                let Type::Ptr(pointer) = &*cast.ty else { return None };
                return Some(Self {
                    target: Some(&pointer.elem),
                    ..Self::read(&cast.expr, maker)?
                });
            }
            Expr::MethodCall(call) => call,
            _ => return None,
        };
        if call.method == maker {
            return Some(Self { slice: &call.receiver, offset: None, target: None });
        }
        let inner = Self::read(&call.receiver, maker)?;
        match (call.args.first(), call.turbofish.as_ref().and_then(|it| it.args.first())) {
            (offset @ Some(_), _)
                if call.method == "add" && inner.offset.is_none() && inner.target.is_none() =>
            {
                Some(Self { offset, ..inner })
            }
            (None, Some(syn::GenericArgument::Type(ty))) if call.method == "cast" => {
                Some(Self { target: Some(ty), ..inner })
            }
            _ => None,
        }
    }

    /// The slice from the pointer on.
    fn rest(&self, span: Span) -> Expr {
        let (slice, zero) = (self.slice, parse_quote_spanned!(span=> 0));
        let offset = self.offset.unwrap_or(&zero);
        parse_quote_spanned!(span=> (#slice)[(#offset)..])
    }

    /// What it points to, to be read.
    fn place(&self, span: Span) -> Expr {
        let rest = self.rest(span);
        match self.target {
            Some(target) => parse_quote_spanned!(span=> ::ptr_reinterpret::<_, #target>(&#rest)),
            None => parse_quote_spanned!(span=> #rest[0]),
        }
    }
}

/// The `data` of `&mut data as *mut _ as *mut u8`.
fn borrowed_as_bytes(expr: &Expr) -> Option<&Expr> {
    let Expr::Cast(outer) = bare(expr) else { return None };
    let (Type::Ptr(pointer), Expr::Cast(inner)) = (&*outer.ty, bare(&outer.expr)) else {
        return None;
    };
    let is_bytes = matches!(&*pointer.elem, Type::Path(ty) if ty.path.is_ident("u8"));
    (is_bytes && matches!(bare(&inner.expr), Expr::Reference(_))).then_some(&inner.expr)
}

fn rewritten(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(star), expr, .. }) => {
            Some(Pointer::read(expr, "as_ptr")?.place(star.span))
        }
        Expr::MethodCall(call)
            if ["read", "read_unaligned", "read_volatile"].iter().any(|it| call.method == it) =>
        {
            Some(Pointer::read(&call.receiver, "as_ptr")?.place(call.method.span()))
        }
        Expr::Call(call) => {
            let Expr::Path(function) = &*call.func else { return None };
            let (name, span) = (&function.path.segments.first()?.ident, function.span());
            let source = Pointer::read(call.args.first()?, "as_ptr")?;
            match Vec::from_iter(&call.args)[1..] {
                [] if name == "ptr_read" => Some(source.place(span)),
                [target, count] if name == "ptr_copy" && source.target.is_none() => {
                    let source = source.rest(span);
                    if let Some(number) = borrowed_as_bytes(target) {
                        return Some(
                            parse_quote_spanned!(span=> ::ptr_copy_to_number(&#source, #number, #count)),
                        );
                    }
                    let target = Pointer::read(target, "as_mut_ptr")
                        .filter(|it| it.target.is_none())?
                        .rest(span);
                    Some(
                        parse_quote_spanned!(span=> ::ptr_copy_to_slice(&#source, &mut #target, #count)),
                    )
                }
                _ => None,
            }
        }
        _ => None,
    }
}

impl VisitMut for BriefPointers {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(checked) = rewritten(expr) {
            *expr = checked;
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
