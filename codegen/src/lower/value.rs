//! Values and locations while a function is lowered. Their structure is known at build time, and
//! only the operands in them are left to run time.

use super::frame::Callable;
use super::slot::Slot;
use std::rc::Rc;
use twinkernel_ir::{LocalId, MemoryId, Operand, Place, Root};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Operand(Operand),
    /// A tuple, a struct, a short array, or an enum's tag and the fields of all its variants.
    Parts(Rc<[Value]>),
    /// An array in a place that does not change.
    Array(Rc<Place>),
    /// An array of copies of one value.
    Repeat(Rc<Value>),
    Reference(Rc<Location>),
    Callable(Rc<Callable>),
    /// The message of a fault.
    Text(Rc<str>),
    /// What no run of the program looks at, such as a field of another variant.
    Absent,
}

#[derive(Clone, PartialEq)]
pub(super) enum Location {
    /// An immutable variable or a temporary.
    Value(Value),
    /// What is read from a frozen place needs no copy.
    Place { place: Rc<Place>, is_frozen: bool },
    /// A mutable variable, split into its fields.
    Parts(Rc<[Location]>),
    /// A mutable variable that holds a reference or a closure.
    Slot(Slot),
    /// A whole memory. Only the base of a slice is one.
    Memory(MemoryId),
    /// Consecutive elements of an array or a memory, as a slice or as a shorter array.
    Slice { base: Rc<Location>, start: Operand, len: Operand },
    /// The elements of consecutive arrays of `width`, as one sequence. Only the base of a slice is one.
    Flat { rows: Rc<Location>, width: u32 },
    /// The option that `tag` selects, or the last. GPUs cannot choose between pointers.
    Choice { tag: Operand, options: Rc<[Location]> },
}

/// Replaces an operand. Visiting is replacing by the same.
pub(super) type Rewrite<'a> = dyn FnMut(Leaf) -> Leaf + 'a;

/// What a value holds of one particular IR function.
#[derive(Clone, Copy)]
pub(super) enum Leaf {
    Operand(Operand),
    Local(LocalId),
}

fn rewrite_operand(operand: Operand, rewrite: &mut Rewrite) -> Operand {
    if let Leaf::Operand(changed) = rewrite(Leaf::Operand(operand)) { changed } else { operand }
}

fn rewrite_place(place: &Place, rewrite: &mut Rewrite) -> Rc<Place> {
    if let Root::Local(local) = place.root {
        rewrite(Leaf::Local(local));
    }
    let mut place = place.clone();
    place.operands_mut(&mut |operand| *operand = rewrite_operand(*operand, rewrite));
    Rc::new(place)
}

impl From<Operand> for Value {
    fn from(operand: Operand) -> Self {
        Self::Operand(operand)
    }
}

impl Value {
    pub(super) fn unit() -> Self {
        Self::Parts(Rc::new([]))
    }

    pub(super) fn part(&self, index: usize) -> Self {
        match self {
            Self::Parts(parts) => parts.get(index).cloned().unwrap_or(Self::Absent),
            Self::Repeat(element) => Self::clone(element),
            _ => Self::Absent,
        }
    }

    /// What a reference refers to.
    pub(super) fn referent(&self) -> Location {
        match self {
            Self::Reference(location) => Location::clone(location),
            Self::Text(_) => Location::Value(self.clone()),
            _ => Location::ABSENT,
        }
    }

    pub(super) fn rewrite(&self, rewrite: &mut Rewrite) -> Self {
        match self {
            Self::Operand(operand) => rewrite_operand(*operand, rewrite).into(),
            Self::Parts(parts) => {
                Self::Parts(parts.iter().map(|part| part.rewrite(rewrite)).collect())
            }
            Self::Array(place) => Self::Array(rewrite_place(place, rewrite)),
            Self::Repeat(element) => Self::Repeat(Rc::new(element.rewrite(rewrite))),
            Self::Reference(location) => location.rewrite(rewrite).borrow(),
            Self::Callable(callable) => {
                Self::Callable(Rc::new(callable.map_captures(|capture| capture.rewrite(rewrite))))
            }
            Self::Text(_) | Self::Absent => self.clone(),
        }
    }
}

impl Location {
    pub(super) const ABSENT: Self = Self::Value(Value::Absent);

    pub(super) fn borrow(self) -> Value {
        match self {
            Self::Value(text @ Value::Text(_)) => text,
            other => Value::Reference(Rc::new(other)),
        }
    }

    pub(super) fn mutable(place: Place) -> Self {
        Self::Place { place: Rc::new(place), is_frozen: false }
    }

    pub(super) fn frozen(place: Place) -> Self {
        Self::Place { place: Rc::new(place), is_frozen: true }
    }

    pub(super) fn rewrite(&self, rewrite: &mut Rewrite) -> Self {
        match self {
            Self::Value(value) => Self::Value(value.rewrite(rewrite)),
            Self::Place { place, is_frozen } => {
                Self::Place { place: rewrite_place(place, rewrite), is_frozen: *is_frozen }
            }
            Self::Parts(parts) => {
                Self::Parts(parts.iter().map(|part| part.rewrite(rewrite)).collect())
            }
            Self::Slot(slot) => {
                rewrite(Leaf::Local(slot.tag_local()));
                self.clone()
            }
            Self::Memory(_) => self.clone(),
            Self::Flat { rows, width } => {
                Self::Flat { rows: Rc::new(rows.rewrite(rewrite)), width: *width }
            }
            Self::Slice { base, start, len } => Self::Slice {
                base: Rc::new(base.rewrite(rewrite)),
                start: rewrite_operand(*start, rewrite),
                len: rewrite_operand(*len, rewrite),
            },
            Self::Choice { tag, options } => Self::Choice {
                tag: rewrite_operand(*tag, rewrite),
                options: options.iter().map(|option| option.rewrite(rewrite)).collect(),
            },
        }
    }
}

/// A value taken apart into what is known at build time and what is not.
pub(super) struct Split {
    /// The value with a placeholder for each operand.
    pub(super) shape: Value,
    pub(super) operands: Vec<Operand>,
    pub(super) newest_local: Option<LocalId>,
}

impl Split {
    pub(super) fn new(value: &Value) -> Self {
        let (mut operands, mut newest_local) = (Vec::new(), None);
        let shape = value.rewrite(&mut |leaf| {
            match leaf {
                Leaf::Operand(operand) => operands.push(operand),
                Leaf::Local(local) => newest_local = newest_local.max(Some(local)),
            }
            Leaf::Operand(false.into())
        });
        Self { shape, operands, newest_local }
    }

    /// Puts operands into a shape.
    pub(super) fn fill(shape: &Value, operands: impl IntoIterator<Item = Operand>) -> Value {
        let mut operands = operands.into_iter();
        shape.rewrite(&mut |leaf| match leaf {
            Leaf::Operand(_) => operands.next().map_or(leaf, Leaf::Operand),
            Leaf::Local(_) => leaf,
        })
    }
}
