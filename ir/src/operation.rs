//! Operations, which give a value. Each means what it means in a release build of Rust.

use crate::{FunctionId, MemoryId, Operand, Place, Scalar, SiteId};
use serde::{Deserialize, Serialize};

/// The result's type is that of the value which the operation defines.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operation {
    Unary(UnaryOp, Operand),
    Binary {
        op: BinaryOp,
        left: Operand,
        right: Operand,
        /// Where a debug build would panic on overflow. Only the reference backend reports it.
        overflow: Option<SiteId>,
    },
    /// Two scalars of one type. Only `NotEqual` holds for a NaN, and `false < true`.
    Compare(Comparison, Operand, Operand),
    /// Rust's `as`: from a float it saturates, and NaN gives 0. Never to `Bool`, and from `Bool`
    /// only to an integer.
    Cast(Operand, Scalar),
    /// The same bits as another number type of the same size.
    Bitcast(Operand, Scalar),
    /// One of two scalars.
    Select {
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    Intrinsic(Intrinsic, Vec<Operand>),
    /// An array or a struct from all of its parts.
    Compose(Vec<Operand>),
    /// An array or a struct of zeros.
    Zero,
    /// A field of a struct value or an element of an array value.
    Extract(Operand, u32),
    Load(Place),
    /// How many elements a memory has, as a `U32`.
    Len(MemoryId),
    Call(FunctionId, Vec<Operand>),
    Thread(ThreadQuery),
    /// A relaxed operation on an element of an atomic memory. It gives the old value.
    Atomic(AtomicOp, Place),
    /// A barrier that also reads workgroup memory. All threads get the same value.
    UniformLoad(Place, SiteId),
    Subgroup(SubgroupOp, Operand, SiteId),
    /// Whether some thread of the workgroup has failed a check, as far as this one has heard.
    GroupFaulted(SiteId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    /// Floats only. An integer is subtracted from zero.
    Negate,
    /// Integers and `Bool`.
    Not,
}

/// Both operands have the result's type, except for shifts. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// For integers, earlier checks or a proof rule out a zero divisor and `MIN / -1`.
    Divide,
    /// Integers only, checked as `Divide` is.
    Remainder,
    /// Integers and `Bool`, like `Or` and `Xor`.
    And,
    Or,
    Xor,
    /// The amount is a `U32`, taken modulo the width of the left operand.
    ShiftLeft,
    /// Like `ShiftLeft`. Arithmetic for signed types.
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// What hardware does in an instruction or a few. All other numerics are library code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Intrinsic {
    /// Floats only, as are the rounding functions and `Sqrt`.
    Abs,
    Floor,
    Ceil,
    Trunc,
    RoundTiesEven,
    Sqrt,
    /// Integers and floats. If one float is NaN, the result is the other.
    Min,
    Max,
    /// `a * b + c`, fused where the hardware fuses.
    MulAdd,
    /// The float or `U32` itself, hidden from a driver that would optimise across it.
    Opaque,
    /// On `F32`. Only the passes for a GPU make this.
    Approximate(Approximation),
    /// Any integer, giving a `U32`, as do `LeadingZeros` and `TrailingZeros`.
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    /// A half of a `U64` or an `I64`, as a `U32`. Only the passes for a GPU that lacks those make
    /// this and the next two.
    LowWord,
    HighWord,
    /// A `U64` from its low and its high `U32`.
    JoinWords,
}

/// The approximate `f32` functions of a GPU, which `math = "fast"` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Approximation {
    Exp,
    Exp2,
    Ln,
    Log2,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
}

impl Intrinsic {
    pub fn operand_count(self) -> usize {
        match self {
            Self::MulAdd => 3,
            Self::Min
            | Self::Max
            | Self::JoinWords
            | Self::Approximate(Approximation::Pow | Approximation::Atan2) => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The getters of `Thread`. `InGrid` gives a `Bool` and the others a `U32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ThreadQuery {
    GlobalId(Axis),
    LocalId(Axis),
    GroupId(Axis),
    GlobalSize(Axis),
    GroupSize(Axis),
    GroupCount(Axis),
    /// `x + size.x * (y + size.y * z)` over the requested size, wrapping. For a padding thread, the
    /// larger of that and the requested total.
    Index,
    LocalIndex,
    GroupIndex,
    InGrid,
    SubgroupSize,
    SubgroupLane,
}

/// On `U32`, `I32`, `U64` and `I64`. Floats have all but the bitwise ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AtomicOp {
    Load,
    /// Has no result.
    Store(Operand),
    Swap(Operand),
    /// Never fails spuriously: it stored if and only if the old bits are those of `expected`.
    CompareExchange {
        expected: Operand,
        new: Operand,
    },
    Add(Operand),
    Subtract(Operand),
    Min(Operand),
    Max(Operand),
    And(Operand),
    Or(Operand),
    Xor(Operand),
}

impl AtomicOp {
    /// The value that is stored, or combined with the old one.
    pub fn operand(self) -> Option<Operand> {
        match self {
            Self::Load => None,
            Self::Store(value)
            | Self::Swap(value)
            | Self::CompareExchange { new: value, .. }
            | Self::Add(value)
            | Self::Subtract(value)
            | Self::Min(value)
            | Self::Max(value)
            | Self::And(value)
            | Self::Or(value)
            | Self::Xor(value) => Some(value),
        }
    }
}

/// On `U32`, `I32` and `F32`. `Any` and `All` are on `Bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SubgroupOp {
    Sum,
    Min,
    Max,
    InclusiveSum,
    ExclusiveSum,
    /// The value of this lane, which an earlier check keeps below the subgroup's size.
    Shuffle(Operand),
    Any,
    All,
}
