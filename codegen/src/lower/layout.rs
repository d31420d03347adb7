//! How a Rust type is made of parts, and its type in the IR if it has one.

use super::{Flow, Lowering};
use crate::limits::VALUE_BYTES;
use crate::typeck::solve::Solver;
use crate::typeck::ty::{Kind, Ty};
use std::rc::Rc;
use twinkernel_ir::{Scalar, Type};

/// Arrays of scalars up to this long are kept as separate values, which stay in registers.
const SHORT_ARRAY: u64 = 4;
/// No valid type nests deeper, so a type that does contains itself.
const DEEPEST_TYPE: u32 = 128;

#[derive(Default)]
pub(super) struct Layout {
    /// The fields of a tuple or a struct. For an enum, its tag and the fields of all variants.
    pub(super) parts: Vec<Ty>,
    /// For an enum, where each variant's fields start among the parts.
    variant_starts: Vec<u32>,
    /// `None` if it holds a reference or a closure, or is far too large.
    pub(super) ir: Option<Type>,
    /// Saturating, and without padding.
    pub(super) bytes: u64,
}

impl Layout {
    pub(super) fn variant_count(&self) -> u32 {
        self.variant_starts.len() as u32
    }

    pub(super) fn position(&self, variant: u32, field: u32) -> u32 {
        self.variant_starts.get(variant as usize).unwrap_or(&0) + field
    }
}

impl Lowering<'_> {
    pub(super) fn layout(&mut self, ty: &Ty) -> Rc<Layout> {
        self.nested_layout(ty, 0)
    }

    fn nested_layout(&mut self, ty: &Ty, depth: u32) -> Rc<Layout> {
        if let Some(known) = self.session.layouts.borrow().get(ty) {
            return known.clone();
        }
        let scalar = |scalar: Scalar| Layout {
            ir: Some(scalar.into()),
            bytes: scalar.size().into(),
            ..Layout::default()
        };
        let layout = Rc::new(match ty.kind() {
            _ if depth > DEEPEST_TYPE => Layout { bytes: u64::MAX, ..Layout::default() },
            Kind::Primitive(primitive) => scalar(primitive.scalar()),
            Kind::Adt(_) if self.is_atomic(ty) => scalar(self.scalar_type(&ty.part(0))),
            Kind::Array => {
                let (element, len) =
                    (self.nested_layout(&ty.part(0), depth + 1), ty.array_len().unwrap_or(0));
                let bytes = element.bytes.max(1).saturating_mul(len);
                let ir = element
                    .ir
                    .clone()
                    .filter(|_| bytes < 1 << 26)
                    .map(|element| Type::Array(element.into(), len as u32));
                Layout { ir, bytes, ..Layout::default() }
            }
            Kind::Tuple => self.layout_of_parts(ty.parts().to_vec(), Vec::new(), depth),
            Kind::Adt(id) => {
                let is_enum = self.definitions.get(id).is_enum();
                let (mut parts, mut starts) =
                    (Vec::from_iter(is_enum.then(|| Ty::scalar(Scalar::U32))), Vec::new());
                for fields in self.definitions.fields(id).iter() {
                    starts.extend(is_enum.then_some(parts.len() as u32));
                    parts.extend(fields.iter().map(|field| {
                        Solver::concrete(self.definitions, &field.substitute(ty.parts()))
                    }));
                }
                self.layout_of_parts(parts, starts, depth)
            }
            Kind::Function(_) | Kind::Constructor(..) | Kind::Never => {
                self.layout_of_parts(Vec::new(), Vec::new(), depth)
            }
            _ => Layout { bytes: 8, ..Layout::default() },
        });
        self.session.layouts.borrow_mut().insert(ty.clone(), layout.clone());
        layout
    }

    fn layout_of_parts(&mut self, parts: Vec<Ty>, variant_starts: Vec<u32>, depth: u32) -> Layout {
        let layouts: Vec<_> =
            parts.iter().map(|part| self.nested_layout(part, depth + 1)).collect();
        let bytes = layouts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.bytes));
        let ir = layouts
            .iter()
            .map(|part| part.ir.clone())
            .collect::<Option<_>>()
            .filter(|_| bytes < 1 << 26)
            .map(Type::Struct);
        Layout { parts, variant_starts, ir, bytes }
    }

    pub(super) fn is_atomic(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), Kind::Adt(id) if { let definition = self.definitions.get(id); definition.is_library() && definition.has("atomic") })
    }

    pub(super) fn scalar_type(&self, ty: &Ty) -> Scalar {
        ty.as_primitive().map_or(Scalar::U32, crate::typeck::ty::Primitive::scalar)
    }

    /// The layout of a value that is about to be made.
    pub(super) fn sized(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        let layout = self.layout(ty);
        if layout.bytes > self.largest_value {
            let (name, limit) = (self.definitions.describe(ty), self.largest_value / 1024);
            let what = if self.largest_value == VALUE_BYTES { "value" } else { "constant" };
            return self.refuse(format!(
                "`{name}` is larger than the {limit} KiB that a {what} in a kernel may have; keep it in a \
                 buffer, and take a slice of it as a parameter"
            ));
        }
        Ok(layout)
    }

    /// The type of each part of a value that is held as `Value::Parts`, or `None` for other values.
    pub(super) fn split_types(&mut self, ty: &Ty) -> Option<Vec<Ty>> {
        match ty.kind() {
            Kind::Array => {
                let (element, len) = (ty.part(0), ty.array_len().unwrap_or(0));
                let is_short = len == 0 || (len <= SHORT_ARRAY && element.as_primitive().is_some());
                (is_short || self.layout(&element).ir.is_none())
                    .then(|| vec![element; len as usize])
            }
            Kind::Tuple
            | Kind::Adt(_)
            | Kind::Function(_)
            | Kind::Constructor(..)
            | Kind::Never => Some(self.layout(ty).parts.clone()),
            _ => None,
        }
    }
}
