//! The types of generated values. All are `Copy` and `PartialEq`.

use super::Generator;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Integer {
        bits: u32,
        signed: bool,
    },
    Float {
        bits: u32,
    },
    /// `usize` or `isize`.
    Size {
        signed: bool,
    },
    Ordering,
    Array(Rc<Type>, usize),
    Tuple(Vec<Type>),
    Option(Rc<Type>),
    Result(Rc<Type>, Rc<Type>),
    Struct(Rc<Record>),
    Enum(String, Rc<[Record]>),
    /// The `T` of a generic function.
    Parameter,
}

/// A struct, or a variant of an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// What constructs it, such as `S1`, `E2::V0` or `Some`.
    pub path: String,
    pub fields: Vec<Type>,
    pub has_names: bool,
}

/// The widest numbers that a program has, but for those of `integers.rs` and the sizes.
/// Its trace and its outputs are that wide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widest {
    Bits32,
    Bits64,
}

impl Widest {
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits32 => 32,
            Self::Bits64 => 64,
        }
    }

    pub fn unsigned(self) -> Type {
        unsigned(self.bits())
    }

    pub fn signed(self) -> Type {
        signed(self.bits())
    }
}

pub const U32: Type = unsigned(32);
pub const USIZE: Type = Type::Size { signed: false };

pub const fn unsigned(bits: u32) -> Type {
    Type::Integer { bits, signed: false }
}

pub const fn signed(bits: u32) -> Type {
    Type::Integer { bits, signed: true }
}

impl Type {
    pub fn optional(&self) -> Self {
        Self::Option(self.clone().into())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Self::Integer { signed: true, .. } | Self::Size { signed: true })
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer { .. } | Self::Float { .. })
    }

    /// The parts that a place can name, each with the text that follows the place. An array's one
    /// part has no text, since it takes an index.
    pub fn parts(&self) -> Vec<(String, Type)> {
        let fields = |record: &Record| {
            let named = record.fields.iter().enumerate();
            named.map(|(index, ty)| (format!(".{}", record.field(index)), ty.clone())).collect()
        };
        match self {
            Self::Array(element, _) => vec![(String::new(), (**element).clone())],
            Self::Tuple(parts) => fields(&Record::positional("", parts.clone())),
            Self::Struct(record) => fields(record),
            _ => Vec::new(),
        }
    }

    /// The ways to construct or match a value that is no scalar and no array.
    pub fn variants(&self) -> Vec<Record> {
        let holding = |path, ty: &Type| Record::positional(path, vec![ty.clone()]);
        let unit = |path: &str| Record::positional(path, Vec::new());
        match self {
            Self::Ordering => {
                ["Less", "Equal", "Greater"].map(|name| unit(&format!("{self}::{name}"))).into()
            }
            Self::Tuple(parts) => vec![Record::positional("", parts.clone())],
            Self::Option(some) => vec![holding("Some", some), unit("None")],
            Self::Result(ok, error) => vec![holding("Ok", ok), holding("Err", error)],
            Self::Struct(record) => vec![(**record).clone()],
            Self::Enum(_, variants) => variants.to_vec(),
            _ => Vec::new(),
        }
    }

    /// Whether this or one of its [`parts`](Self::parts), at any depth, is `wanted`.
    pub fn reaches(&self, wanted: &dyn Fn(&Type) -> bool) -> bool {
        wanted(self) || self.parts().iter().any(|(_, part)| part.reaches(wanted))
    }

    /// Whether this can be written outside a generic function.
    pub fn is_concrete(&self) -> bool {
        let in_variants = self.variants().into_iter().flat_map(|variant| variant.fields);
        let mut inner = in_variants.chain(self.parts().into_iter().map(|(_, part)| part));
        *self != Self::Parameter && inner.all(|ty| ty.is_concrete())
    }

    pub fn has_default(&self) -> bool {
        !self.reaches(&|ty| {
            matches!(ty, Self::Ordering | Self::Result(..) | Self::Enum(..) | Self::Parameter)
        })
    }
}

impl Record {
    pub fn positional(path: &str, fields: Vec<Type>) -> Self {
        Self { path: path.to_owned(), fields, has_names: false }
    }

    pub fn field(&self, index: usize) -> String {
        if self.has_names { format!("m{index}") } else { index.to_string() }
    }

    /// A value, a pattern or a declaration, from one text for each field.
    pub fn with(&self, parts: impl IntoIterator<Item = String>) -> String {
        let path = &self.path;
        let parts = parts.into_iter();
        if self.has_names {
            let named =
                parts.enumerate().map(|(index, part)| format!("{}: {part}", self.field(index)));
            format!("{path} {{ {} }}", list(named))
        } else if self.fields.is_empty() {
            path.clone()
        } else {
            format!("{path}({})", list(parts))
        }
    }
}

pub fn list(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = |signed: &bool| if *signed { 'i' } else { 'u' };
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Integer { bits, signed } => write!(f, "{}{bits}", sign(signed)),
            Self::Float { bits } => write!(f, "f{bits}"),
            Self::Size { signed } => write!(f, "{}size", sign(signed)),
            Self::Ordering => f.write_str("core::cmp::Ordering"),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Tuple(parts) => write!(f, "({})", list(parts)),
            Self::Option(some) => write!(f, "Option<{some}>"),
            Self::Result(ok, error) => write!(f, "Result<{ok}, {error}>"),
            Self::Struct(record) => f.write_str(&record.path),
            Self::Enum(name, _) => f.write_str(name),
            Self::Parameter => f.write_str("T"),
        }
    }
}

impl Generator {
    pub fn integer_type(&mut self) -> Type {
        if let Some(Some(ty)) = self.has_all_integers.then(|| self.uncommon_integer_type()) {
            return ty;
        }
        Type::Integer { bits: self.width(&[8, 8, 16, 32, 32, 32, 64]), signed: self.chance(45) }
    }

    pub fn float_type(&mut self) -> Type {
        Type::Float { bits: self.width(&[32, 32, 64]) }
    }

    fn width(&mut self, choices: &[u32]) -> u32 {
        self.pick(choices).min(self.widest.bits())
    }

    pub fn number_type(&mut self) -> Type {
        if self.chance(78) { self.integer_type() } else { self.float_type() }
    }

    pub fn scalar_type(&mut self) -> Type {
        match self.below(16) {
            0 | 1 => Type::Bool,
            2 => Type::Size { signed: self.chance(25) },
            _ => self.number_type(),
        }
    }

    /// Any type, and often one that is in use, so that values meet.
    pub fn any_type(&mut self) -> Type {
        let in_use = self.local_types();
        if !in_use.is_empty() && self.chance(35) { self.pick(&in_use) } else { self.new_type(2) }
    }

    pub fn new_type(&mut self, depth: u32) -> Type {
        if depth == 0 || self.chance(if depth == 1 { 75 } else { 45 }) {
            return self.scalar_type();
        }
        let inner = depth - 1;
        match self.below(14) {
            0..=2 => Type::Array(self.new_type(inner).into(), self.between(1, 4)),
            3 | 4 => Type::Tuple(self.field_types(2, inner)),
            5..=7 => self.new_type(inner).optional(),
            8 => Type::Result(self.new_type(inner).into(), self.scalar_type().into()),
            9 => Type::Ordering,
            10 | 11 => self.struct_type(inner),
            _ => self.enum_type(inner),
        }
    }

    fn field_types(&mut self, fewest: usize, depth: u32) -> Vec<Type> {
        (0..self.between(fewest, fewest + 1)).map(|_| self.new_type(depth)).collect()
    }

    fn record(&mut self, path: String, fewest: usize, depth: u32) -> Record {
        let fields = self.field_types(fewest, depth);
        Record { path, has_names: !fields.is_empty() && self.chance(55), fields }
    }

    pub fn struct_type(&mut self, depth: u32) -> Type {
        let (name, fewest) = (self.fresh("S"), self.pick(&[0, 1, 2, 2, 2]));
        let record = Rc::new(self.record(name, fewest, depth));
        let ty = Type::Struct(record.clone());
        let default = if ty.has_default() { ", Default" } else { "" };
        let body = record.with(record.fields.iter().map(Type::to_string));
        let end = if record.has_names { "" } else { ";" };
        self.add_item(vec![
            format!("#[derive(Clone, Copy, PartialEq{default})]"),
            format!("struct {body}{end}"),
        ]);
        ty
    }

    fn enum_type(&mut self, depth: u32) -> Type {
        let name = self.fresh("E");
        let mut variants: Vec<_> = (0..self.between(1, 4))
            .map(|index| {
                let fewest = self.below(2);
                self.record(format!("V{index}"), fewest, depth)
            })
            .collect();
        let body = list(variants.iter().map(|it| it.with(it.fields.iter().map(Type::to_string))));
        self.add_item(vec![
            "#[derive(Clone, Copy, PartialEq)]".to_owned(),
            format!("enum {name} {{ {body} }}"),
        ]);
        for variant in &mut variants {
            variant.path = format!("{name}::{}", variant.path);
        }
        Type::Enum(name, variants.into())
    }
}
