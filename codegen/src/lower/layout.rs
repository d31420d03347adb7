//! How a Rust type is made of parts, and its type in the IR if it has one.

use super::{Flow, Lowering, Stop};
use crate::library::LangItem;
use crate::typeck::solve::Solver;
use crate::typeck::ty::{Kind, Ty};
use std::rc::Rc;
use twinkernel_ir::{Scalar, Type};

/// Arrays of scalars up to this long are kept as separate values, which stay in registers.
const SHORT_ARRAY: u64 = 4;
/// The IR counts bytes in 32 bits, which a type below this leaves room for with any padding.
const LARGEST_IR_TYPE: u64 = 1 << 26;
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
    /// Its type in a buffer, if that differs, as it does for all that holds a `usize` or an `isize`.
    pub(super) narrowed: Option<Type>,
    /// In a buffer. Saturating, and without padding.
    pub(super) bytes: u64,
    /// Whether it holds a `Cell`, and so changes behind a shared reference.
    pub(super) has_cell: bool,
    /// Why kernels lack a type that it holds.
    pub(super) refusal: Option<String>,
}

impl Layout {
    pub(super) fn variant_count(&self) -> u32 {
        self.variant_starts.len() as u32
    }

    /// The variant of an enum that a part belongs to. The tag belongs to none.
    pub(super) fn variant_at(&self, position: u32) -> Option<u32> {
        self.variant_starts.iter().rposition(|start| *start <= position).map(|found| found as u32)
    }

    /// Where a field is among the parts.
    pub(super) fn position(&self, variant: u32, field: u32) -> Flow<u32> {
        let start = if self.variant_starts.is_empty() {
            Some(&0)
        } else {
            self.variant_starts.get(variant as usize)
        };
        let position =
            start.map(|start| start + field).filter(|at| (*at as usize) < self.parts.len());
        position.ok_or(Stop::Bug("a type lacks a field"))
    }
}

pub(super) fn scalar_type(ty: &Ty) -> Flow<Scalar> {
    ty.as_scalar().ok_or(Stop::Bug("a number has a type that is none"))
}

fn array_len(ty: &Ty) -> Flow<u64> {
    ty.array_len().ok_or(Stop::Bug("the length of an array is not known"))
}

impl Lowering<'_> {
    pub(super) fn layout(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        self.nested_layout(ty, 0)
    }

    fn nested_layout(&mut self, ty: &Ty, depth: u32) -> Flow<Rc<Layout>> {
        if let Some(known) = self.session.layouts.borrow().get(ty) {
            return Ok(known.clone());
        }
        let scalar = |scalar: Scalar| Layout {
            ir: Some(scalar.into()),
            bytes: scalar.size().into(),
            ..Layout::default()
        };
        let mut layout = match ty.kind() {
            _ if depth > DEEPEST_TYPE => Layout { bytes: u64::MAX, ..Layout::default() },
            Kind::Primitive(primitive) => match (primitive.scalar(), primitive.narrowed()) {
                (Some(own), narrowed) => Layout {
                    ir: Some(own.into()),
                    narrowed: narrowed.map(Type::from),
                    ..scalar(narrowed.unwrap_or(own))
                },
                (None, _) => {
                    self.layout_of_parts(vec![Ty::scalar(Scalar::U64); 2], Vec::new(), depth)?
                }
            },
            Kind::Adt(_) if self.is_atomic(ty) => scalar(scalar_type(&ty.argument(0))?),
            Kind::Array => {
                let (element, len) =
                    (self.nested_layout(&ty.element(), depth + 1)?, array_len(ty)?);
                let bytes = element.bytes.max(1).saturating_mul(len);
                let [ir, narrowed] = [&element.ir, &element.narrowed].map(|element| {
                    let element = element.clone().filter(|_| bytes < LARGEST_IR_TYPE)?;
                    Some(Type::Array(element.into(), len as u32))
                });
                let (has_cell, refusal) = (element.has_cell, element.refusal.clone());
                Layout { ir, narrowed, bytes, has_cell, refusal, ..Layout::default() }
            }
            Kind::Refused(_) => {
                Layout { refusal: self.definitions.reason_to_refuse(ty), ..Layout::default() }
            }
            Kind::Tuple => self.layout_of_parts(ty.parts().to_vec(), Vec::new(), depth)?,
            Kind::Adt(id) => {
                let is_enum = self.definitions.get(id).is_enum();
                let (mut parts, mut starts) =
                    (Vec::from_iter(is_enum.then(|| Ty::scalar(Scalar::U32))), Vec::new());
                for fields in self.definitions.fields(id).iter() {
                    starts.extend(is_enum.then_some(parts.len() as u32));
                    parts.extend(fields.iter().map(|field| {
                        Solver::concrete(self.definitions, &field.substitute(ty.parts()), self.here)
                    }));
                }
                self.layout_of_parts(parts, starts, depth)?
            }
            Kind::Function(_) | Kind::Constructor(..) | Kind::Never => {
                self.layout_of_parts(Vec::new(), Vec::new(), depth)?
            }
            Kind::FunctionPointer => {
                self.layout_of_parts(vec![Ty::scalar(Scalar::U32)], Vec::new(), depth)?
            }
            // These exist only at build time. Their size counts towards the limit of one value.
            Kind::Reference(_) | Kind::Closure | Kind::Dynamic(_) | Kind::Slice | Kind::Str => {
                Layout { bytes: 8, ..Layout::default() }
            }
            _ => return Err(Stop::Bug("a type is not known")),
        };
        let is_cell = |id| self.definitions.get(id).lang_item == Some(LangItem::Cell);
        layout.has_cell |= matches!(ty.kind(), Kind::Adt(id) if is_cell(id));
        let layout = Rc::new(layout);
        self.session.layouts.borrow_mut().insert(ty.clone(), layout.clone());
        Ok(layout)
    }

    fn layout_of_parts(
        &mut self,
        parts: Vec<Ty>,
        variant_starts: Vec<u32>,
        depth: u32,
    ) -> Flow<Layout> {
        let layouts = parts
            .iter()
            .map(|part| self.nested_layout(part, depth + 1))
            .collect::<Flow<Vec<_>>>()?;
        let bytes = layouts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.bytes));
        let ir = layouts
            .iter()
            .map(|part| part.ir.clone())
            .collect::<Option<_>>()
            .filter(|_| bytes < LARGEST_IR_TYPE)
            .map(Type::Struct);
        let is_narrowed = ir.is_some() && layouts.iter().any(|part| part.narrowed.is_some());
        let stored = layouts.iter().filter_map(|part| part.narrowed.clone().or(part.ir.clone()));
        let narrowed = is_narrowed.then(|| Type::Struct(stored.collect()));
        let refusal = layouts.iter().find_map(|part| part.refusal.clone());
        let has_cell = layouts.iter().any(|part| part.has_cell);
        Ok(Layout { parts, variant_starts, ir, narrowed, bytes, has_cell, refusal })
    }

    /// Whether a value needs storage even where it is not `mut`.
    pub(super) fn has_cell(&mut self, ty: &Ty) -> Flow<bool> {
        let may_hold_one = matches!(ty.kind(), Kind::Adt(_) | Kind::Tuple | Kind::Array);
        Ok(may_hold_one && self.layout(ty)?.has_cell)
    }

    pub(super) fn is_atomic(&self, ty: &Ty) -> bool {
        matches!(ty.kind(), Kind::Adt(id) if self.definitions.get(id).lang_item == Some(LangItem::Atomic))
    }

    /// The layout of a value that is about to be made.
    pub(super) fn sized(&mut self, ty: &Ty) -> Flow<Rc<Layout>> {
        let layout = self.layout(ty)?;
        if layout.bytes > self.largest_value {
            let (name, limit) = (self.definitions.describe(ty), self.largest_value / 1024);
            let what = if self.is_constant() { "constant" } else { "value" };
            return self.refuse(format!(
                "`{name}` is larger than the {limit} KiB that a {what} in a kernel may have; keep it in a \
                 buffer, and take a slice of it as a parameter"
            ));
        }
        Ok(layout)
    }

    /// The type of each part of a value that is held as `Value::Parts`, or `None` for other values.
    pub(super) fn split_types(&mut self, ty: &Ty) -> Flow<Option<Vec<Ty>>> {
        Ok(match ty.kind() {
            Kind::Array => {
                let (element, len) = (ty.element(), array_len(ty)?);
                let is_short = len == 0 || (len <= SHORT_ARRAY && element.as_scalar().is_some());
                (is_short || self.layout(&element)?.ir.is_none())
                    .then(|| vec![element; len as usize])
            }
            Kind::Primitive(_) if ty.has_128_bits() => Some(self.layout(ty)?.parts.clone()),
            Kind::Tuple
            | Kind::Adt(_)
            | Kind::Function(_)
            | Kind::FunctionPointer
            | Kind::Constructor(..)
            | Kind::Refused(_)
            | Kind::Never => Some(self.layout(ty)?.parts.clone()),
            _ => None,
        })
    }

    /// The types for a value of `count` parts, which may also be the elements of a long array.
    pub(super) fn part_types(&mut self, ty: &Ty, count: usize) -> Flow<Vec<Ty>> {
        let types = match ty.array_len() {
            Some(len) => vec![ty.element(); len as usize],
            None => self.layout(ty)?.parts.clone(),
        };
        if types.len() == count {
            Ok(types)
        } else {
            Err(Stop::Bug("a value does not fit its type"))
        }
    }
}
