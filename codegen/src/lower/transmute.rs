//! `transmute` between plain types: those whose bytes on the host are specified, and are all data.

use super::layout::scalar_type;
use super::value::{Location, Value};
use super::{Flow, Lowering, Stop};
use crate::library::LangItem;
use crate::typeck::definitions::Definition;
use crate::typeck::ty::{DefId, Kind, Mutability, Primitive, Ty};
use std::collections::VecDeque;
use syn::punctuated::Punctuated;
use twinkernel_ir::{BinaryOp, Comparison, Literal, Operand, Scalar};

/// A longer value is converted in a loop, which only arrays allow.
const MOST_UNROLLED_BYTES: u64 = 4096;
/// A shorter array is not worth a loop.
const SHORT_BYTES: u64 = 64;

const NOT_PLAIN: Stop = Stop::Bug("a type that is not plain is taken as bytes");

/// Unsigned integers that hold a value's bytes in order. Every host is little-endian.
type Bytes = VecDeque<Operand>;

/// What the `repr` attributes of a type say.
#[derive(Default)]
struct Representation {
    is_ordered: bool,
    integer: Option<Scalar>,
    packed: Option<u64>,
    align: u64,
}

impl Representation {
    fn of(definition: &Definition) -> Self {
        let mut found = Self::default();
        let lists = definition.attributes.iter().filter(|it| it.path().is_ident("repr"));
        let parser = Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated;
        for hint in lists.filter_map(|list| list.parse_args_with(parser).ok()).flatten() {
            let number = hint.require_list().and_then(syn::MetaList::parse_args::<syn::LitInt>);
            let number = number.and_then(|number| number.base10_parse()).unwrap_or(1);
            match hint.path().get_ident().map(ToString::to_string).as_deref().unwrap_or("") {
                "C" | "transparent" => found.is_ordered = true,
                "packed" => found.packed = Some(number),
                "align" => found.align = found.align.max(number),
                name => {
                    let integer = Primitive::from_name(name).and_then(Primitive::scalar);
                    found.integer = found.integer.or(integer);
                }
            }
        }
        found
    }
}

fn unsigned(size: u32) -> Scalar {
    match size {
        1 => Scalar::U8,
        2 => Scalar::U16,
        4 => Scalar::U32,
        _ => Scalar::U64,
    }
}

fn byte(value: u64) -> Operand {
    Literal::from_bits(Scalar::U8, value).into()
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl Lowering<'_> {
    pub(super) fn transmute(&mut self, value: &Value, from: &Ty, to: &Ty) -> Flow<Value> {
        if from == to {
            return Ok(value.clone());
        }
        let shared = Kind::Reference(Mutability::Shared);
        if from.kind() == shared && to.kind() == shared && !from.referent().is_unsized() {
            // Nothing changes behind a shared reference, so a copy serves as well.
            let (from, to) = (from.referent(), to.referent());
            let copy = self.read(&value.referent()?, &from)?;
            return Ok(Location::Value(self.transmute(&copy, &from, &to)?).borrow());
        }
        let size = self.plain_layout(from)?.0;
        if size != self.plain_layout(to)?.0 {
            // rustc refuses this for `transmute`, and `bytemuck::cast` panics.
            return self.fault("cast between types of different sizes");
        }
        let source = Location::Value(value.clone());
        let lengths = from.array_len().zip(to.array_len());
        let rounds = lengths.map_or(1, |(from, to)| greatest_common_divisor(from, to)).max(1);
        if size / rounds > MOST_UNROLLED_BYTES {
            return self.refuse("this is too large to convert in one piece; convert its parts");
        }
        let Some((from_len, to_len)) = lengths.filter(|_| rounds > 1 && size > SHORT_BYTES) else {
            let mut bytes = Bytes::new();
            self.take_apart(&source, from, &mut bytes)?;
            return self.put_together(to, &mut bytes);
        };
        let (target, steps) = (self.variable(to)?, [from_len, to_len].map(|len| len / rounds));
        self.counted(0u32.into(), (rounds as u32).into(), false, &|this, round| {
            let chunk = |this: &mut Self, whole, step: u64| {
                let start = this.code.binary(BinaryOp::Multiply, round, (step as u32).into());
                this.subslice(whole, start, (step as u32).into())
            };
            let [from, to] = [(from, steps[0]), (to, steps[1])]
                .map(|(ty, step)| Ty::array(ty.element(), step as usize));
            let (source, mut bytes) = (chunk(this, &source, steps[0]), Bytes::new());
            this.take_apart(&source, &from, &mut bytes)?;
            let (value, target) =
                (this.put_together(&to, &mut bytes)?, chunk(this, &target, steps[1]));
            this.write(&target, &value, &to)
        })?;
        self.read(&target, to)
    }

    /// The first bytes of a slice of `element`s.
    pub(super) fn transmute_start(
        &mut self,
        slice: &Location,
        element: &Ty,
        to: &Ty,
    ) -> Flow<Value> {
        let size = self.plain_layout(to)?.0;
        if size > MOST_UNROLLED_BYTES {
            return self.refuse("this is too large to convert in one piece; convert its parts");
        }
        let count = size.div_ceil(self.plain_layout(element)?.0.max(1)) as u32;
        let fits = self.code.compare(Comparison::LessOrEqual, count.into(), slice.slice_parts()?.2);
        self.check(fits, "a read through a pointer goes past the end of its slice")?;
        let mut bytes = Bytes::new();
        self.take_apart(slice, &Ty::array(element.clone(), count as usize), &mut bytes)?;
        self.put_together(to, &mut bytes)
    }

    /// `mem::zeroed`.
    pub(super) fn zeroed(&mut self, ty: &Ty) -> Flow<Value> {
        if let Some(scalar) = ty.as_scalar() {
            return Ok(Operand::from(Literal::zero(scalar)).into());
        }
        match ty.kind() {
            Kind::Array => self.zeroed(&ty.element()).and_then(|zero| self.repeat(zero, ty)),
            // Where the fields are makes no difference.
            Kind::Tuple | Kind::Adt(_) if self.has_open_fields(ty) => {
                let parts = self.layout(ty)?.parts.clone();
                Ok(Value::Parts(parts.iter().map(|part| self.zeroed(part)).collect::<Flow<_>>()?))
            }
            _ => {
                let size = self.plain_layout(ty)?.0;
                self.put_together(ty, &mut (0..size).map(|_| byte(0)).collect())
            }
        }
    }

    /// Whether it is a tuple or a struct, and any valid fields make a valid value.
    fn has_open_fields(&self, ty: &Ty) -> bool {
        let Kind::Adt(id) = ty.kind() else { return ty.kind() == Kind::Tuple };
        let definition = self.definitions.get(id);
        !definition.is_enum()
            && (!definition.is_library() || Representation::of(&definition).is_ordered)
    }

    /// The size and the alignment on the host. It refuses a type that is not plain.
    fn plain_layout(&mut self, ty: &Ty) -> Flow<(u64, u64)> {
        let layout = self.sized(ty)?;
        let reason = match ty.kind() {
            Kind::Primitive(primitive) => {
                let size =
                    primitive.scalar().map_or(size_of::<u128>() as u64, |it| it.size().into());
                return Ok((size, size));
            }
            Kind::Array => {
                let (size, align) = self.plain_layout(&ty.element())?;
                return Ok((size * ty.array_len().unwrap_or(0), align));
            }
            Kind::Tuple if layout.parts.is_empty() => return Ok((0, 1)),
            Kind::Adt(id) if self.definitions.get(id).is_enum() => match self.tag_type(id) {
                Some(tag) if layout.parts.len() == 1 => {
                    return Ok((tag.size().into(), tag.size().into()));
                }
                _ => "only an enum with no fields and a `#[repr]` such as `u8` has plain bytes",
            },
            Kind::Adt(id) if self.has_open_fields(ty) => {
                let repr = Representation::of(&self.definitions.get(id));
                let (mut size, mut align, mut with_bytes, mut is_padded) =
                    (0u64, repr.align.max(1), 0, false);
                for field in &layout.parts {
                    let (field_size, natural) = self.plain_layout(field)?;
                    let field_align = repr.packed.map_or(natural, |most| natural.min(most));
                    is_padded |= !size.is_multiple_of(field_align);
                    with_bytes += u32::from(field_size > 0);
                    (size, align) = (size + field_size, align.max(field_align));
                }
                if !repr.is_ordered && with_bytes > 1 {
                    "Rust may reorder its fields; give it `#[repr(C)]`"
                } else if is_padded || !size.is_multiple_of(align) {
                    "it has padding; add fields that fill it"
                } else {
                    return Ok((size, align));
                }
            }
            Kind::Tuple | Kind::Adt(_) => "Rust does not specify its layout",
            _ => "kernels have no addresses",
        };
        let name = self.definitions.describe(ty);
        self.refuse(format!("a kernel cannot take `{name}` as bytes: {reason}"))
    }

    fn tag_type(&self, id: DefId) -> Option<Scalar> {
        Representation::of(&self.definitions.get(id)).integer
    }

    fn take_apart(&mut self, location: &Location, ty: &Ty, bytes: &mut Bytes) -> Flow<()> {
        let number = match ty.kind() {
            Kind::Primitive(_) if !ty.has_128_bits() => self.read(location, ty)?.scalar(ty)?,
            Kind::Adt(id) if self.definitions.get(id).is_enum() => {
                let (discriminants, tag) = (self.discriminants(id)?, self.tag(location)?);
                self.by_variant(tag, &discriminants, self.tag_type(id).ok_or(NOT_PLAIN)?)
            }
            Kind::Array => {
                return (0..ty.array_len().unwrap_or(0) as u32).try_for_each(|index| {
                    let element = self.element(location, index.into())?;
                    self.take_apart(&element, &ty.element(), bytes)
                });
            }
            _ => {
                return (0..).zip(&self.layout(ty)?.parts).try_for_each(|(position, field)| {
                    self.take_apart(&location.field(position)?, field, bytes)
                });
            }
        };
        bytes.push_back(match self.code.scalar_of(number) {
            Scalar::Bool => self.code.cast(number, Scalar::U8),
            scalar => self.code.bitcast(number, unsigned(scalar.size())),
        });
        Ok(())
    }

    fn put_together(&mut self, ty: &Ty, bytes: &mut Bytes) -> Flow<Value> {
        Ok(match ty.kind() {
            Kind::Primitive(Primitive::Char) => {
                let code = self.next_number(Scalar::U32, bytes)?.into();
                return self.call_lang_item(LangItem::CheckedChar, Vec::new(), vec![code], ty);
            }
            Kind::Primitive(Primitive::Exact(Scalar::Bool)) => {
                let number = self.next_number(Scalar::U8, bytes)?;
                let is_valid = self.code.compare(Comparison::Less, number, byte(2));
                self.check(is_valid, "invalid value for `bool`")?;
                self.code.compare(Comparison::NotEqual, number, byte(0)).into()
            }
            Kind::Primitive(_) if !ty.has_128_bits() => {
                self.next_number(scalar_type(ty)?, bytes)?.into()
            }
            Kind::Adt(id) if self.definitions.get(id).is_enum() => {
                let scalar = self.tag_type(id).ok_or(NOT_PLAIN)?;
                let (number, discriminants) =
                    (self.next_number(scalar, bytes)?, self.discriminants(id)?);
                let count = Operand::from(discriminants.len() as u32);
                let tag = (0u32..).zip(&*discriminants).fold(count, |tag, (position, value)| {
                    let value = Literal::from_bits(scalar, *value as u64).into();
                    let is_this = self.code.compare(Comparison::Equal, number, value);
                    self.code.select(is_this, position.into(), tag)
                });
                let is_valid = self.code.compare(Comparison::Less, tag, count);
                let name = self.definitions.describe(ty);
                self.check(is_valid, &format!("invalid value for `{name}`"))?;
                Value::Parts([tag.into()].into())
            }
            Kind::Array => {
                let elements = (0..ty.array_len().unwrap_or(0))
                    .map(|_| self.put_together(&ty.element(), bytes))
                    .collect::<Flow<_>>()?;
                self.array(elements, ty)?
            }
            _ => {
                let layout = self.layout(ty)?;
                let fields = layout.parts.iter().map(|field| self.put_together(field, bytes));
                Value::Parts(fields.collect::<Flow<_>>()?)
            }
        })
    }

    /// Takes a number from the front, joining or halving the pieces as needed.
    fn next_number(&mut self, scalar: Scalar, bytes: &mut Bytes) -> Flow<Operand> {
        let bits = unsigned(scalar.size());
        let (mut number, mut filled) = (Operand::from(Literal::zero(bits)), 0);
        while filled < bits.size() {
            let piece = bytes.pop_front().ok_or(NOT_PLAIN)?;
            let size = self.code.scalar_of(piece).size();
            if filled + size > bits.size() {
                let high = self.code.binary(BinaryOp::ShiftRight, piece, (4 * size).into());
                for half in [high, piece] {
                    bytes.push_front(self.code.cast(half, unsigned(size / 2)));
                }
                continue;
            }
            let piece = self.code.cast(piece, bits);
            let piece = self.code.binary(BinaryOp::ShiftLeft, piece, (8 * filled).into());
            (number, filled) = (self.code.binary(BinaryOp::Or, number, piece), filled + size);
        }
        Ok(self.code.bitcast(number, scalar))
    }
}
