//! What each parameter of a kernel is for.

use crate::problem::SHARED_FORMS;
use proc_macro2::Span;
use quote::format_ident;
use syn::{Attribute, Error, FnArg, Ident, Meta, Pat, PatType, Type, spanned::Spanned};
use twinkernel_ir::Scalar;

#[derive(Clone)]
pub struct Parameter {
    /// The binding's name, or `parameter_<position>` for any other pattern.
    pub name: Ident,
    /// The pattern's span.
    pub span: Span,
    pub role: Role,
    /// The type as written.
    pub ty: Type,
    /// What a slice or a shared array holds, as written, so `AtomicU32` for an atomic. For a
    /// by-value parameter, its type.
    pub element: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Thread,
    /// A map kernel's by-value parameter.
    Item,
    /// A `#[uniform]` parameter, or a grid kernel's by-value one.
    Uniform,
    /// `&[T]`.
    Table,
    /// `&mut [T]`.
    Writable,
    /// `&[AtomicU32]` and the like.
    Atomic,
    /// Workgroup memory. If `dynamic`, it is a slice that the launch sizes, else an array.
    Shared {
        atomic: bool,
        dynamic: bool,
    },
}

impl Parameter {
    /// The number in each element, if they are atomics.
    pub fn atomic_scalar(&self) -> Option<Scalar> {
        atomic_scalar(&self.element)
    }

    pub(super) fn parse(input: &FnArg, position: usize, is_grid: bool) -> syn::Result<Self> {
        let FnArg::Typed(typed) = input else {
            let message = "a kernel is a free function: move it out of the `impl`, and pass the \
                           value as a `#[uniform]` parameter";
            return Err(Error::new_spanned(input, message));
        };
        let (role, element) = classify(typed, position, is_grid)?;
        let is_for_grids = matches!(role, Role::Writable | Role::Atomic | Role::Shared { .. });
        if is_for_grids && !is_grid {
            let message = "a map kernel only reads its slices and returns its result: to write \
                           memory, make it a grid kernel by taking a `Thread` first";
            return Err(Error::new_spanned(&typed.ty, message));
        }
        check_element(element)?;
        let span = typed.pat.span();
        let name = match &*typed.pat {
            Pat::Ident(binding) => binding.ident.clone(),
            _ => format_ident!("parameter_{position}", span = span),
        };
        Ok(Self { name, span, role, ty: (*typed.ty).clone(), element: element.clone() })
    }
}

fn classify(typed: &PatType, position: usize, is_grid: bool) -> syn::Result<(Role, &Type)> {
    let ty = &*typed.ty;
    let refuse = |message: &str| Err(Error::new_spanned(ty, message));
    if let Some(cfg) = typed.attrs.iter().find(|attribute| attribute.path().is_ident("cfg")) {
        let message = "a kernel's parameters cannot be conditional: put `#[cfg]` on the kernel";
        return Err(Error::new_spanned(cfg, message));
    }
    let (uniform, shared) = (marker(&typed.attrs, "uniform")?, marker(&typed.attrs, "shared")?);
    if shared {
        return if uniform {
            refuse("a parameter is `#[uniform]` or `#[shared]`, not both")
        } else {
            classify_shared(ty)
        };
    }
    let Type::Reference(reference) = bare(ty) else {
        return match is_named(ty, "Thread") {
            true if position == 0 && !uniform => Ok((Role::Thread, ty)),
            true => refuse("`Thread` must be a kernel's first parameter, with no attribute"),
            false if uniform || is_grid => Ok((Role::Uniform, ty)),
            false => Ok((Role::Item, ty)),
        };
    };
    if is_named(&reference.elem, "str") {
        return refuse(
            "text cannot travel to a device: take `&[u8]`, give it `text.as_bytes()`, and call `str::from_utf8`",
        );
    }
    let Type::Slice(slice) = bare(&reference.elem) else {
        return refuse(
            "a kernel takes values and slices, not other references: take this by value \
             (`#[uniform]` if it is the same for all items), or as a slice `&[T]`",
        );
    };
    match (reference.mutability.is_some(), is_atomic(&slice.elem)) {
        (true, true) => refuse("atomics are changed through a shared reference: remove `mut`"),
        (true, false) => Ok((Role::Writable, &slice.elem)),
        (false, true) => Ok((Role::Atomic, &slice.elem)),
        (false, false) => Ok((Role::Table, &slice.elem)),
    }
}

fn classify_shared(ty: &Type) -> syn::Result<(Role, &Type)> {
    if let Type::Reference(reference) = bare(ty) {
        let contents = match bare(&reference.elem) {
            Type::Array(array) => Some((&*array.elem, false)),
            Type::Slice(slice) => Some((&*slice.elem, true)),
            // It may be an alias of an array, which lowering finds out.
            alias @ Type::Path(_) => Some((alias, false)),
            _ => None,
        };
        if let Some((element, dynamic)) = contents
            && reference.mutability.is_some() != is_atomic(element)
        {
            return Ok((Role::Shared { atomic: is_atomic(element), dynamic }, element));
        }
    }
    Err(Error::new_spanned(ty, SHARED_FORMS))
}

/// Refuses the types that are plainly no `Element`. rustc reports the others.
pub(super) fn check_element(ty: &Type) -> syn::Result<()> {
    let message = match bare(ty) {
        Type::Array(array) => return check_element(&array.elem),
        Type::Tuple(tuple) => return tuple.elems.iter().try_for_each(check_element),
        Type::Reference(_) => "a reference cannot travel to or from a device: use the value itself",
        Type::ImplTrait(_) => {
            "`impl Trait` cannot be in a kernel's signature: name the type, or use a generic \
             parameter with `instances(..)`"
        }
        _ if is_named(ty, "Vec") => {
            "a kernel cannot allocate, so it has no `Vec`: take a slice `&[T]`, or use an array"
        }
        _ => return Ok(()),
    };
    Err(Error::new_spanned(ty, message))
}

fn marker(attributes: &[Attribute], name: &str) -> syn::Result<bool> {
    match attributes.iter().find(|attribute| attribute.path().is_ident(name)) {
        Some(attribute) if !matches!(attribute.meta, Meta::Path(_)) => {
            Err(Error::new_spanned(attribute, format!("`#[{name}]` takes no arguments")))
        }
        found => Ok(found.is_some()),
    }
}

pub(super) fn is_thread(input: &FnArg) -> bool {
    matches!(input, FnArg::Typed(typed) if is_named(&typed.ty, "Thread"))
}

fn is_atomic(ty: &Type) -> bool {
    atomic_scalar(ty).is_some()
}

fn atomic_scalar(ty: &Type) -> Option<Scalar> {
    let atomics = [
        ("AtomicU32", Scalar::U32),
        ("AtomicI32", Scalar::I32),
        ("AtomicU64", Scalar::U64),
        ("AtomicI64", Scalar::I64),
        ("AtomicF32", Scalar::F32),
        ("AtomicF64", Scalar::F64),
    ];
    atomics.into_iter().find(|(name, _)| is_named(ty, name)).map(|(_, scalar)| scalar)
}

fn is_named(ty: &Type, name: &str) -> bool {
    let Type::Path(path) = bare(ty) else { return false };
    path.path.segments.last().is_some_and(|last| last.ident == name)
}

/// Looks through parentheses, and the invisible ones of `macro_rules!`.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}
