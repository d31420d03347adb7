//! Rust types, as inference and lowering see them. Lifetimes are rustc's business and are gone.

use crate::host_width::host_width;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use twinkernel_ir::Scalar;

/// An index into [`Definitions`](crate::typeck::definitions::Definitions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DefId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    /// A type that the IR has as it is.
    Exact(Scalar),
    Usize,
    Isize,
    U128,
    I128,
    Char,
}

impl Primitive {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(Self::Exact(match name {
            "usize" => return Some(Self::Usize),
            "isize" => return Some(Self::Isize),
            "u128" => return Some(Self::U128),
            "i128" => return Some(Self::I128),
            "char" => return Some(Self::Char),
            "bool" => Scalar::Bool,
            "u8" => Scalar::U8,
            "u16" => Scalar::U16,
            "u32" => Scalar::U32,
            "u64" => Scalar::U64,
            "i8" => Scalar::I8,
            "i16" => Scalar::I16,
            "i32" => Scalar::I32,
            "i64" => Scalar::I64,
            "f32" => Scalar::F32,
            "f64" => Scalar::F64,
            _ => return None,
        }))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact(scalar) => scalar.name(),
            Self::Usize => "usize",
            Self::Isize => "isize",
            Self::U128 => "u128",
            Self::I128 => "i128",
            Self::Char => "char",
        }
    }

    /// A 128-bit integer is two.
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Exact(scalar) => Some(scalar),
            Self::Usize | Self::Isize if host_width() == 32 => self.in_buffer(),
            Self::Usize => Some(Scalar::U64),
            Self::Isize => Some(Scalar::I64),
            Self::U128 | Self::I128 => None,
            Self::Char => Some(Scalar::U32),
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        self != Self::Char && self.scalar().is_none_or(Scalar::is_integer)
    }

    pub(crate) fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    /// What it is in a buffer, an item or a result, if that is less than in a variable.
    pub(crate) fn narrowed(self) -> Option<Scalar> {
        self.in_buffer().filter(|_| host_width() > 32)
    }

    fn in_buffer(self) -> Option<Scalar> {
        match self {
            Self::Usize => Some(Scalar::U32),
            Self::Isize => Some(Scalar::I32),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mutability {
    Shared,
    Mutable,
}

impl Mutability {
    pub(crate) fn of(keyword: Option<syn::Token![mut]>) -> Self {
        if keyword.is_some() { Self::Mutable } else { Self::Shared }
    }
}

/// The outermost layer of a type. The comments say what its parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Primitive(Primitive),
    Str,
    Never,
    Tuple,
    /// The element and the length.
    Array,
    Slice,
    Reference(Mutability),
    /// A struct or an enum, and its generic arguments.
    Adt(DefId),
    /// A function item, and its generic arguments after those of its impl or trait.
    Function(DefId),
    /// A tuple struct or a tuple variant as a function, and the type's generic arguments.
    Constructor(DefId, u32),
    /// The tuple of inputs and the output. Which closure it is, only its value says, except that
    /// the inference of the body which makes it sees a third part, a `ClosureIndex`.
    Closure,
    ClosureIndex(usize),
    /// The tuple of inputs and the output.
    FunctionPointer,
    /// `dyn Trait`: the trait's arguments after `Self`, and then the `Binding`s.
    Dynamic(DefId),
    /// What an associated type is in a `dyn`.
    Binding(DefId),
    Parameter(u32),
    /// An associated type as its trait declares it, and the trait's arguments.
    Projection(DefId),
    /// The result of a function that returns `impl Trait`, and the function's arguments.
    Opaque(DefId),
    /// A type that kernels lack, such as `String`, with the number of its reason. It can be named,
    /// but no value of it is ever made.
    Refused(u32),
    /// The value of a const generic. A `u128` wraps.
    Const(i128),
    /// `_`, before inference gives it a variable.
    Hole,
    Variable(u32),
    /// Its error is reported, so it fits everywhere.
    Error,
}

/// What a type holds anywhere inside, so that a fold can skip the rest.
pub(crate) mod holds {
    pub(crate) const PARAMETER: u8 = 1;
    pub(crate) const VARIABLE: u8 = 2;
    /// A projection, an opaque type or a hole.
    pub(crate) const PENDING: u8 = 4;
    pub(crate) const ERROR: u8 = 8;
    pub(crate) const CLOSURE: u8 = 16;
    pub(super) const CLOSURE_INDEX: u8 = 128;
}

#[derive(Clone, Debug)]
pub(crate) struct Ty(Rc<Node>);

#[derive(Debug)]
struct Node {
    kind: Kind,
    parts: Vec<Ty>,
    holds: u8,
    /// How many layers and leaves it has, saturating.
    size: u32,
}

impl Ty {
    pub(crate) fn new(kind: Kind, parts: Vec<Self>) -> Self {
        let mut holds = match kind {
            Kind::Parameter(_) => holds::PARAMETER,
            Kind::Variable(_) => holds::VARIABLE,
            Kind::Projection(_) | Kind::Opaque(_) | Kind::Hole => holds::PENDING,
            Kind::Error => holds::ERROR,
            Kind::Closure => holds::CLOSURE,
            Kind::ClosureIndex(_) => holds::CLOSURE_INDEX,
            _ => 0,
        };
        let mut size = 1u32;
        for part in &parts {
            holds |= part.0.holds;
            size = size.saturating_add(part.0.size);
        }
        Self(Rc::new(Node { kind, parts, holds, size }))
    }

    pub(crate) fn leaf(kind: Kind) -> Self {
        Self::new(kind, Vec::new())
    }

    pub(crate) fn primitive(primitive: Primitive) -> Self {
        Self::leaf(Kind::Primitive(primitive))
    }

    pub(crate) fn scalar(scalar: Scalar) -> Self {
        Self::primitive(Primitive::Exact(scalar))
    }

    pub(crate) fn bool() -> Self {
        Self::scalar(Scalar::Bool)
    }

    pub(crate) fn usize() -> Self {
        Self::primitive(Primitive::Usize)
    }

    pub(crate) fn unit() -> Self {
        Self::leaf(Kind::Tuple)
    }

    pub(crate) fn error() -> Self {
        Self::leaf(Kind::Error)
    }

    pub(crate) fn array(element: Self, len: usize) -> Self {
        Self::new(Kind::Array, vec![element, Self::leaf(Kind::Const(len as i128))])
    }

    pub(crate) fn slice(element: Self) -> Self {
        Self::new(Kind::Slice, vec![element])
    }

    pub(crate) fn reference(mutability: Mutability, target: Self) -> Self {
        Self::new(Kind::Reference(mutability), vec![target])
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    pub(crate) fn parts(&self) -> &[Self] {
        &self.0.parts
    }

    /// Asking a type for what it does not have is a type error. Either rustc reports that, or
    /// lowering does when it meets the result.
    fn part_if(&self, has_it: bool, index: usize) -> Self {
        self.0.parts.get(index).filter(|_| has_it).cloned().unwrap_or_else(Self::error)
    }

    /// What a reference refers to.
    pub(crate) fn referent(&self) -> Self {
        self.part_if(self.is_reference(), 0)
    }

    /// Of an array or a slice.
    pub(crate) fn element(&self) -> Self {
        self.part_if(matches!(self.0.kind, Kind::Array | Kind::Slice), 0)
    }

    /// A generic argument of a struct, an enum or a projection, whose first is the trait's `Self`.
    pub(crate) fn argument(&self, index: usize) -> Self {
        self.part_if(matches!(self.0.kind, Kind::Adt(_) | Kind::Projection(_)), index)
    }

    /// The tuple of inputs and the output of a closure or a function pointer.
    pub(crate) fn closure_signature(&self) -> (Self, Self) {
        let is_closure = matches!(self.0.kind, Kind::Closure | Kind::FunctionPointer);
        (self.part_if(is_closure, 0), self.part_if(is_closure, 1))
    }

    /// Closures of one signature then have one type, and share the library's instances.
    pub(crate) fn without_closure_indices(self) -> Self {
        if !self.holds(holds::CLOSURE_INDEX) {
            return self;
        }
        let parts = self.parts().iter().filter(|it| !matches!(it.kind(), Kind::ClosureIndex(_)));
        Self::new(self.kind(), parts.cloned().map(Self::without_closure_indices).collect())
    }

    /// What is left of an array of arrays without all its lengths.
    pub(crate) fn innermost_element(&self) -> Self {
        if self.0.kind == Kind::Array { self.element().innermost_element() } else { self.clone() }
    }

    pub(crate) fn holds(&self, what: u8) -> bool {
        self.0.holds & what != 0
    }

    pub(crate) fn size(&self) -> u32 {
        self.0.size
    }

    pub(crate) fn as_primitive(&self) -> Option<Primitive> {
        if let Kind::Primitive(primitive) = self.0.kind { Some(primitive) } else { None }
    }

    /// The type in the IR of a primitive that is one value there.
    pub(crate) fn as_scalar(&self) -> Option<Scalar> {
        self.as_primitive()?.scalar()
    }

    pub(crate) fn has_128_bits(&self) -> bool {
        matches!(self.as_primitive(), Some(Primitive::U128 | Primitive::I128))
    }

    pub(crate) fn is_reference(&self) -> bool {
        matches!(self.0.kind, Kind::Reference(_))
    }

    /// A slice or a `str`, whose references carry a length.
    pub(crate) fn is_unsized(&self) -> bool {
        matches!(self.0.kind, Kind::Slice | Kind::Str)
    }

    /// What is left without the references around it.
    pub(crate) fn peeled(&self) -> Self {
        if self.is_reference() { self.referent().peeled() } else { self.clone() }
    }

    /// An array's length, once it is known.
    pub(crate) fn array_len(&self) -> Option<u64> {
        match (self.0.kind, self.0.parts.get(1)?.kind()) {
            (Kind::Array, Kind::Const(len)) => u64::try_from(len).ok(),
            _ => None,
        }
    }

    pub(crate) fn map_parts(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self::new(self.0.kind, self.0.parts.iter().map(change).collect())
    }

    pub(crate) fn substitute(&self, arguments: &[Self]) -> Self {
        match self.0.kind {
            _ if !self.holds(holds::PARAMETER) => self.clone(),
            Kind::Parameter(index) => {
                arguments.get(index as usize).cloned().unwrap_or_else(Self::error)
            }
            _ => self.map_parts(|part| part.substitute(arguments)),
        }
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || (self.0.kind == other.0.kind && self.0.parts == other.0.parts)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The outer layer is enough to spread types, and hashing is slow in an unoptimised macro.
        self.0.kind.hash(state);
        state.write_u32(self.0.size);
    }
}

/// `arguments[0]: Trait<arguments[1..]>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bound {
    pub(crate) of: DefId,
    pub(crate) arguments: Vec<Ty>,
}

impl Bound {
    pub(crate) fn map(&self, change: impl FnMut(&Ty) -> Ty) -> Self {
        Self { of: self.of, arguments: self.arguments.iter().map(change).collect() }
    }

    pub(crate) fn substitute(&self, arguments: &[Ty]) -> Self {
        self.map(|ty| ty.substitute(arguments))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Predicate {
    Implements(Bound),
    /// A projection, and the type that it is.
    Equals(Ty, Ty),
}

impl Predicate {
    pub(crate) fn substitute(&self, arguments: &[Ty]) -> Self {
        match self {
            Self::Implements(bound) => Self::Implements(bound.substitute(arguments)),
            Self::Equals(left, right) => {
                Self::Equals(left.substitute(arguments), right.substitute(arguments))
            }
        }
    }
}

/// As much of a type as choosing among impls needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    /// For a tuple, with its length.
    Known(Kind, usize),
    Integer,
    Float,
}

impl Head {
    pub(crate) fn of(ty: &Ty) -> Self {
        Self::Known(ty.kind(), if ty.kind() == Kind::Tuple { ty.parts().len() } else { 0 })
    }

    /// Whether an impl for a type of this kind may apply.
    pub(crate) fn admits(self, kind: Kind) -> bool {
        match (self, kind) {
            (_, Kind::Parameter(_) | Kind::Projection(_)) => true,
            (Self::Known(own, _), _) => own == kind,
            (Self::Integer, Kind::Primitive(primitive)) => primitive.is_integer(),
            (Self::Float, Kind::Primitive(primitive)) => primitive.is_float(),
            _ => false,
        }
    }
}
