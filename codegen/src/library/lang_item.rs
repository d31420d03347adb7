//! The language items: the items of the library that the compiler itself relies on.

use twinkernel_ir::format::Style;
use twinkernel_ir::{BinaryOp, Comparison, UnaryOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LangItem {
    Option,
    Result,
    Ordering,
    Cell,
    Take,
    Atomic,
    AtomicOrdering,
    Range,
    RangeFrom,
    RangeFull,
    RangeInclusive,
    RangeTo,
    RangeToInclusive,
    Fn,
    Primitive,
    Indivisible,
    Provided,
    Any,
    Clone,
    Copy,
    Default,
    PartialEq,
    PartialOrd,
    Ord,
    Hash,
    Drop,
    FnOutput,
    Deref,
    DerefTarget,
    DerefMethod,
    DerefMutMethod,
    Iterator,
    IteratorItem,
    IteratorDrive,
    DriveByNext,
    DriveBySearch,
    CountByHand,
    NativeByte,
    IntoIter,
    From,
    Index,
    IndexMethod,
    IndexMutMethod,
    FloatRemainder,
    CheckedChar,
    Unary(UnaryOp),
    UnaryMethod(UnaryOp),
    Binary(BinaryOp),
    BinaryMethod(BinaryOp),
    /// The trait of `+=` and its kin.
    Compound(BinaryOp),
    CompoundMethod(BinaryOp),
    /// The method of `==` and its kin.
    Compare(Comparison),
    Formatter,
    FormatError,
    Format(Style),
    FormatMethod(Style),
}

/// Each row is an item with its name, or with its trait's name and its own. The rows also make a
/// `match`, so the build fails if an item has none.
macro_rules! table {
    ($($item:ident $(($op:path))? = $name:literal $(. $member:literal)?,)*) => {
        impl LangItem {
            pub(crate) const ALL: &[Self] = &[$(Self::$item $(($op))?),*];

            pub(crate) fn path(self) -> &'static [&'static str] {
                match self {
                    $(Self::$item $(($op))? => &[$name $(, $member)?],)*
                }
            }
        }
    };
}

table! {
    // Types.
    Option = "Option",
    Result = "Result",
    Ordering = "Ordering",
    Cell = "Cell",
    Take = "Take",
    Atomic = "Atomic",
    AtomicOrdering = "AtomicOrdering",
    Range = "Range",
    RangeFrom = "RangeFrom",
    RangeFull = "RangeFull",
    RangeInclusive = "RangeInclusive",
    RangeTo = "RangeTo",
    RangeToInclusive = "RangeToInclusive",

    // Traits whose impls the compiler knows or writes.
    Fn = "Fn",
    Primitive = "Primitive",
    Indivisible = "Indivisible",
    Provided = "Provided",
    Any = "Any",
    Clone = "Clone",
    Copy = "Copy",
    Default = "Default",
    PartialEq = "PartialEq",
    PartialOrd = "PartialOrd",
    Ord = "Ord",
    Hash = "Hash",
    Drop = "Drop",
    FnOutput = "Fn"."Output",

    // What syntax stands for.
    Iterator = "Iterator",
    IteratorItem = "Iterator"."Item",
    IteratorDrive = "Iterator"."drive",
    DriveByNext = "drive_by_next",
    DriveBySearch = "drive_by_search",
    CountByHand = "count_by_hand",
    NativeByte = "native_byte",
    Deref = "Deref",
    DerefTarget = "Deref"."Target",
    DerefMethod = "Deref"."deref",
    DerefMutMethod = "DerefMut"."deref_mut",
    IntoIter = "IntoIterator"."into_iter",
    From = "From"."from",
    Index = "Index",
    IndexMethod = "Index"."index",
    IndexMutMethod = "IndexMut"."index_mut",
    FloatRemainder = "float_remainder",
    CheckedChar = "char_from_u32_unchecked",

    // Operators.
    Unary(UnaryOp::Negate) = "Neg", UnaryMethod(UnaryOp::Negate) = "Neg"."neg",
    Unary(UnaryOp::Not) = "Not", UnaryMethod(UnaryOp::Not) = "Not"."not",
    Binary(BinaryOp::Add) = "Add", BinaryMethod(BinaryOp::Add) = "Add"."add",
    Binary(BinaryOp::Subtract) = "Sub", BinaryMethod(BinaryOp::Subtract) = "Sub"."sub",
    Binary(BinaryOp::Multiply) = "Mul", BinaryMethod(BinaryOp::Multiply) = "Mul"."mul",
    Binary(BinaryOp::Divide) = "Div", BinaryMethod(BinaryOp::Divide) = "Div"."div",
    Binary(BinaryOp::Remainder) = "Rem", BinaryMethod(BinaryOp::Remainder) = "Rem"."rem",
    Binary(BinaryOp::And) = "BitAnd", BinaryMethod(BinaryOp::And) = "BitAnd"."bitand",
    Binary(BinaryOp::Or) = "BitOr", BinaryMethod(BinaryOp::Or) = "BitOr"."bitor",
    Binary(BinaryOp::Xor) = "BitXor", BinaryMethod(BinaryOp::Xor) = "BitXor"."bitxor",
    Binary(BinaryOp::ShiftLeft) = "Shl", BinaryMethod(BinaryOp::ShiftLeft) = "Shl"."shl",
    Binary(BinaryOp::ShiftRight) = "Shr", BinaryMethod(BinaryOp::ShiftRight) = "Shr"."shr",
    Compound(BinaryOp::Add) = "AddAssign",
    Compound(BinaryOp::Subtract) = "SubAssign",
    Compound(BinaryOp::Multiply) = "MulAssign",
    Compound(BinaryOp::Divide) = "DivAssign",
    Compound(BinaryOp::Remainder) = "RemAssign",
    Compound(BinaryOp::And) = "BitAndAssign",
    Compound(BinaryOp::Or) = "BitOrAssign",
    Compound(BinaryOp::Xor) = "BitXorAssign",
    Compound(BinaryOp::ShiftLeft) = "ShlAssign",
    Compound(BinaryOp::ShiftRight) = "ShrAssign",
    CompoundMethod(BinaryOp::Add) = "AddAssign"."add_assign",
    CompoundMethod(BinaryOp::Subtract) = "SubAssign"."sub_assign",
    CompoundMethod(BinaryOp::Multiply) = "MulAssign"."mul_assign",
    CompoundMethod(BinaryOp::Divide) = "DivAssign"."div_assign",
    CompoundMethod(BinaryOp::Remainder) = "RemAssign"."rem_assign",
    CompoundMethod(BinaryOp::And) = "BitAndAssign"."bitand_assign",
    CompoundMethod(BinaryOp::Or) = "BitOrAssign"."bitor_assign",
    CompoundMethod(BinaryOp::Xor) = "BitXorAssign"."bitxor_assign",
    CompoundMethod(BinaryOp::ShiftLeft) = "ShlAssign"."shl_assign",
    CompoundMethod(BinaryOp::ShiftRight) = "ShrAssign"."shr_assign",
    Compare(Comparison::Equal) = "PartialEq"."eq",
    Compare(Comparison::NotEqual) = "PartialEq"."ne",
    Compare(Comparison::Less) = "PartialOrd"."lt",
    Compare(Comparison::LessOrEqual) = "PartialOrd"."le",
    Compare(Comparison::Greater) = "PartialOrd"."gt",
    Compare(Comparison::GreaterOrEqual) = "PartialOrd"."ge",

    // Formatting.
    Formatter = "Formatter",
    FormatError = "FmtError",
    Format(Style::Display) = "Display", FormatMethod(Style::Display) = "Display"."fmt",
    Format(Style::Debug) = "Debug", FormatMethod(Style::Debug) = "Debug"."fmt",
    Format(Style::LowerHex) = "LowerHex", FormatMethod(Style::LowerHex) = "LowerHex"."fmt",
    Format(Style::UpperHex) = "UpperHex", FormatMethod(Style::UpperHex) = "UpperHex"."fmt",
    Format(Style::Binary) = "Binary", FormatMethod(Style::Binary) = "Binary"."fmt",
    Format(Style::Octal) = "Octal", FormatMethod(Style::Octal) = "Octal"."fmt",
    Format(Style::LowerExp) = "LowerExp", FormatMethod(Style::LowerExp) = "LowerExp"."fmt",
    Format(Style::UpperExp) = "UpperExp", FormatMethod(Style::UpperExp) = "UpperExp"."fmt",
}

impl LangItem {
    pub(crate) fn at(path: &[&str]) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.path() == path)
    }

    /// Whether the compiler writes the impls of `#[derive]` for it.
    pub(crate) fn is_derivable(self) -> bool {
        use LangItem::{Clone, Default, Hash, Ord, PartialEq, PartialOrd};
        matches!(self, Clone | Default | PartialEq | PartialOrd | Ord | Hash)
    }

    /// For a member, that of its trait.
    pub(crate) fn name(self) -> &'static str {
        self.path()[0]
    }
}

/// The variants that can be named without their enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LangVariant {
    None,
    Some,
    Ok,
    Err,
    Less,
    Equal,
    Greater,
    Relaxed,
}

impl LangVariant {
    pub(crate) const ALL: [Self; 8] = [
        Self::None,
        Self::Some,
        Self::Ok,
        Self::Err,
        Self::Less,
        Self::Equal,
        Self::Greater,
        Self::Relaxed,
    ];

    /// Its enum and its name.
    pub(crate) fn path(self) -> (LangItem, &'static str) {
        match self {
            Self::None => (LangItem::Option, "None"),
            Self::Some => (LangItem::Option, "Some"),
            Self::Ok => (LangItem::Result, "Ok"),
            Self::Err => (LangItem::Result, "Err"),
            Self::Less => (LangItem::Ordering, "Less"),
            Self::Equal => (LangItem::Ordering, "Equal"),
            Self::Greater => (LangItem::Ordering, "Greater"),
            Self::Relaxed => (LangItem::AtomicOrdering, "Relaxed"),
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| variant.path().1 == name)
    }
}
