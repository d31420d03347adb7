//! Values and locations while a function is lowered. Their structure is known at build time, and
//! only the operands in them are left to run time.

use super::instance::Instance;
use super::{Flow, Stop};
use crate::typeck::ty::Ty;
use crate::typeck::typed::{self, Capture};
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
    Closure(Rc<Closure>),
    /// The body of a `for` loop, which the library's iterators call like a closure. Since every
    /// call is inlined, `break` and `return` can jump out through them.
    ForBody(usize),
    /// What no run of the program looks at: a field of another variant, or the result of an access
    /// that a failed check keeps from running. It may stand for any value.
    Undefined,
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
    /// A slice, cut into arrays of `width`. Only the base of a slice is one.
    Rows { items: Rc<Location>, width: u32 },
    /// The bytes of all string literals, one after the other. Only the base of a slice is this.
    Texts,
    /// The bytes of a slice of integers of this type, to read. Only the base of a slice is one.
    Bytes { numbers: Rc<Location>, ty: Ty },
    /// The option that `tag` selects, or the last. GPUs cannot choose between pointers.
    Choice { tag: Operand, options: Rc<[Location]> },
    /// A value of this type, as a `dyn Trait`.
    Dynamic { ty: Ty, value: Rc<Location> },
}

/// An index into the lowering's slots, with the local that tells what the slot holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub(super) index: usize,
    pub(super) tag: LocalId,
    /// Which frame's it is, if it lives on the stack of a recursion.
    pub(super) frame: Option<Operand>,
}

#[derive(Clone)]
pub(super) struct Closure {
    pub(super) source: Rc<typed::Closure>,
    /// Of the function that made it.
    pub(super) instance: Rc<Instance>,
    /// One for each of [`Self::captures`]: the borrowed place, or the closure's own copy.
    pub(super) locations: Vec<Location>,
    /// The type of each location.
    pub(super) types: Rc<[Ty]>,
}

impl Closure {
    pub(super) fn captures(&self) -> &[Capture] {
        &self.instance.body.captures[self.source.index]
    }

    /// Whether both have one type in Rust.
    pub(super) fn has_code_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source)
            && self.instance.arguments == other.instance.arguments
    }

    /// The same code with other captures.
    pub(super) fn with(&self, locations: Vec<Location>) -> Value {
        let Self { source, instance, types, .. } = self;
        let (source, instance, types) = (source.clone(), instance.clone(), types.clone());
        Value::Closure(Rc::new(Self { source, instance, locations, types }))
    }
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        self.has_code_of(other) && self.locations == other.locations
    }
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

    pub(super) fn part(&self, index: usize) -> Flow<Self> {
        match self {
            Self::Parts(parts) if index < parts.len() => Ok(parts[index].clone()),
            Self::Repeat(element) => Ok(Self::clone(element)),
            Self::Undefined => Ok(Self::Undefined),
            _ => Err(Stop::Bug("a value lacks a part that its type has")),
        }
    }

    /// What a reference refers to.
    pub(super) fn referent(&self) -> Flow<Location> {
        match self {
            Self::Reference(location) => Ok(Location::clone(location)),
            Self::Undefined => Ok(Location::UNDEFINED),
            _ => Err(Stop::Bug("a reference has a value that is none")),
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
            Self::Closure(closure) => closure
                .with(closure.locations.iter().map(|location| location.rewrite(rewrite)).collect()),
            Self::ForBody(_) | Self::Undefined => self.clone(),
        }
    }
}

impl Location {
    pub(super) const UNDEFINED: Self = Self::Value(Value::Undefined);

    pub(super) fn borrow(self) -> Value {
        Value::Reference(Rc::new(self))
    }

    pub(super) fn mutable(place: Place) -> Self {
        Self::Place { place: Rc::new(place), is_frozen: false }
    }

    pub(super) fn frozen(place: Place) -> Self {
        Self::Place { place: Rc::new(place), is_frozen: true }
    }

    /// One frame's part of a variable on a stack, whose only operands are placeholders for that.
    pub(super) fn in_frame(&self, frame: Operand) -> Self {
        self.rewrite(&mut |_| Leaf::Operand(frame))
    }

    /// What it is made of, or refers to.
    pub(super) fn inner(&self) -> Vec<Self> {
        match self {
            Self::Value(Value::Parts(parts)) => parts.iter().cloned().map(Self::Value).collect(),
            Self::Value(Value::Closure(closure)) => closure.locations.clone(),
            Self::Value(Value::Reference(only))
            | Self::Slice { base: only, .. }
            | Self::Flat { rows: only, .. }
            | Self::Rows { items: only, .. }
            | Self::Bytes { numbers: only, .. }
            | Self::Dynamic { value: only, .. } => vec![Self::clone(only)],
            Self::Parts(all) | Self::Choice { options: all, .. } => all.to_vec(),
            Self::Value(_) | Self::Place { .. } | Self::Slot(_) | Self::Memory(_) | Self::Texts => {
                Vec::new()
            }
        }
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
                rewrite(Leaf::Local(slot.tag));
                let frame = slot.frame.map(|frame| rewrite_operand(frame, rewrite));
                Self::Slot(Slot { frame, ..*slot })
            }
            Self::Dynamic { ty, value } => {
                Self::Dynamic { ty: ty.clone(), value: Rc::new(value.rewrite(rewrite)) }
            }
            Self::Memory(_) | Self::Texts => self.clone(),
            Self::Rows { items, width } => {
                Self::Rows { items: Rc::new(items.rewrite(rewrite)), width: *width }
            }
            Self::Bytes { numbers, ty } => {
                Self::Bytes { numbers: Rc::new(numbers.rewrite(rewrite)), ty: ty.clone() }
            }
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

    /// Puts operands into a shape, in the order in which they were taken out.
    pub(super) fn fill(shape: &Value, operands: &[Operand]) -> Flow<Value> {
        let mut used = 0;
        let value = shape.rewrite(&mut |leaf| {
            let Leaf::Operand(_) = leaf else { return leaf };
            used += 1;
            operands.get(used - 1).copied().map_or(leaf, Leaf::Operand)
        });
        if used == operands.len() { Ok(value) } else { Err(Stop::Bug("a shape has other indices")) }
    }
}
