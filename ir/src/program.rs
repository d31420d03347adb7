//! A whole kernel: its interface, its functions and their tables.

use crate::format::{Channel, Formats, Piece, word_count};
use crate::{
    Function, FunctionId, Literal, Namings, Operand, Place, PrivateId, RecordId, Root, SiteId, Type,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The Rust function's name.
    pub name: String,
    pub form: KernelForm,
    /// Whole workgroups run, past the edge of the grid too. It holds for a kernel that was written
    /// with a barrier or another collective operation, even if the optimiser finds that none runs.
    pub is_padded: bool,
    /// The source has a number type of 64 bits or more. Without one, 64 bits come only from `usize`.
    pub names_wide_types: bool,
    /// A map kernel's `#[uniform]` parameters, or a grid kernel's by-value ones, in order.
    pub uniforms: Vec<Uniform>,
    /// The slice and `#[shared]` parameters in order, whether the code uses them or not.
    pub memories: Vec<Memory>,
    pub constants: Vec<Constant>,
    /// Only the passes for a GPU make these.
    pub privates: Vec<Private>,
    /// Each function comes after those that it calls, so the last is the entry.
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    /// In order, the checks that may fail because of what another thread stored, or did not. Such
    /// a fault is not reported if its workgroup had one before the last collective operation.
    pub reliant_sites: Vec<SiteId>,
    /// In a padded grid, each printed record starts with a word that tells the threads of one index apart.
    pub formats: Formats,
    pub namings: Namings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum KernelForm {
    /// The entry takes one parameter per item and returns an `output`.
    Map { items: Vec<Item>, output: Type },
    /// The entry takes and returns nothing.
    Grid { workgroup_size: Option<[u32; 3]> },
}

impl Default for KernelForm {
    fn default() -> Self {
        Self::Grid { workgroup_size: None }
    }
}

/// A per-item parameter of a map kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uniform {
    pub name: String,
    pub ty: Type,
}

/// A variable of each thread that all functions reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Private {
    pub name: String,
    pub ty: Type,
    pub initial: Initial,
    /// It ends as a map's output, which the entry then does not return.
    pub is_output: bool,
}

/// What a private variable holds when the entry starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Initial {
    Zeros,
    /// It is written before it is read.
    Any,
    /// One of a map's items, which the entry then does not take as a parameter.
    Item(u32),
}

/// An array outside the thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub name: String,
    pub element: Type,
    pub space: MemorySpace,
    /// The element is a scalar that only [`Operation::Atomic`](crate::Operation::Atomic) reaches.
    pub atomic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemorySpace {
    /// A buffer that the kernel only reads.
    Table,
    /// A buffer that the kernel may write. Grid kernels only.
    Writable,
    /// Zeroed workgroup memory. With no `len`, the launch gives the size. Grid kernels only.
    Shared { len: Option<u32> },
}

/// An aggregate that is known at build time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constant {
    pub ty: Type,
    /// Every scalar of the value, depth first.
    pub scalars: Vec<Literal>,
}

/// A line of the user's code that a fault or a finding can name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub file: String,
    pub line: u32,
    /// What a fault here says. Empty where the site only locates an access or a condition.
    pub message: String,
    /// How Rust's whole message ends, after any records that the thread wrote before the check.
    pub details: Vec<Piece>,
    /// The thread takes so many items of a map, and the check's last value is the one that faults.
    pub run: Option<u32>,
}

impl Program {
    pub fn entry(&self) -> &Function {
        self.functions.last().expect("a program has an entry")
    }

    pub fn entry_id(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }

    pub fn is_reliant(&self, site: SiteId) -> bool {
        self.reliant_sites.binary_search(&site).is_ok()
    }

    /// Whether a record is printed, and is not part of a panic's message.
    pub fn is_printed(&self, record: RecordId) -> bool {
        self.formats.records[record.index()].channel != Channel::Panic
    }

    /// How many words a `Show` of this record writes.
    pub fn recorded_words(&self, record: RecordId) -> usize {
        let label = usize::from(self.is_padded && self.is_printed(record));
        label + word_count(&self.formats.records[record.index()].pieces)
    }

    /// The private variable that starts as one of a map's items, if there is one.
    pub fn item_variable(&self, item: u32) -> Option<PrivateId> {
        self.privates.iter().position(|it| it.initial == Initial::Item(item)).map(PrivateId::new)
    }

    /// The private variable that ends as a map's output, if there is one.
    pub fn output_variable(&self) -> Option<PrivateId> {
        self.privates.iter().position(|it| it.is_output).map(PrivateId::new)
    }

    /// All uniforms as one struct, which is how a backend is given them.
    pub fn uniforms_type(&self) -> Type {
        Type::Struct(self.uniforms.iter().map(|uniform| uniform.ty.clone()).collect())
    }

    pub fn operand_type(&self, function: &Function, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => function.values[value.index()].clone(),
            Operand::Literal(literal) => literal.scalar().into(),
        }
    }

    /// The type at a root. For a memory, that is its element.
    pub fn root_type<'a>(&'a self, function: &'a Function, root: Root) -> &'a Type {
        match root {
            Root::Local(local) => &function.locals[local.index()],
            Root::Private(private) => &self.privates[private.index()].ty,
            Root::Constant(constant) => &self.constants[constant.index()].ty,
            Root::Uniform(uniform) => &self.uniforms[uniform.index()].ty,
            Root::Element { memory, .. } => &self.memories[memory.index()].element,
        }
    }

    pub fn place_type<'a>(&'a self, function: &'a Function, place: &Place) -> &'a Type {
        place.steps.iter().fold(self.root_type(function, place.root), |ty, step| ty.at(*step))
    }

    /// The form in which a program is embedded in the user's binary.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every part of a program has a known length")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) of the same version wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}
