//! What a kernel from source text takes.

mod shape;

pub(crate) use shape::Shape;

#[derive(Default)]
pub(crate) struct Signature {
    pub kernel: String,
    pub parameters: Vec<Parameter>,
    /// The sizes of the blocks that values are gathered in.
    pub blocks: Vec<usize>,
    /// Shaders have no 8-bit types, and may take numbers in other groups than the host has them.
    pub is_shader: bool,
    /// It replaces all of the buffer that it writes, and any fault in that.
    pub is_map: bool,
}

pub(crate) struct Parameter {
    /// Messages use the first.
    pub names: Vec<String>,
    /// The type as its language writes it.
    pub declared: String,
    /// That of a value, or of a buffer's element.
    pub shape: Shape,
    pub size: usize,
    pub is_used: bool,
    pub kind: Kind,
}

pub(crate) enum Kind {
    /// A member is given either by itself, or within the parameter `member_of`.
    Value {
        block: usize,
        offset: usize,
        member_of: Option<usize>,
    },
    Buffer {
        is_written: bool,
        least_bytes: usize,
    },
}

impl Parameter {
    pub fn whole(&self) -> Option<usize> {
        match self.kind {
            Kind::Value { member_of, .. } => member_of,
            Kind::Buffer { .. } => None,
        }
    }
}
