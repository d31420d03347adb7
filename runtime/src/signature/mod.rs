//! What a kernel from source text takes.

mod shape;

pub(crate) use shape::Shape;

#[derive(Default)]
pub(crate) struct Signature {
    pub kernel: String,
    pub parameters: Vec<Parameter>,
    /// The sizes of the blocks that values are gathered in.
    pub blocks: Vec<usize>,
    pub origin: Origin,
    /// It replaces all of the buffer that it writes, and any fault in that.
    pub is_map: bool,
}

/// It decides how closely a type must match. Only Rust takes numbers in just the groups that the
/// host has them in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Rust,
    /// It has no 8-bit types.
    #[cfg(feature = "gpu")]
    Shader,
    #[cfg(feature = "__native")]
    Native,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    #[cfg_attr(not(any(feature = "gpu", feature = "rust-source")), allow(dead_code))]
    Write,
    /// The source does not tell, so the caller does.
    #[cfg(feature = "__native")]
    AsGiven,
}

impl Access {
    #[cfg(any(feature = "gpu", feature = "rust-source"))]
    pub fn of(is_written: bool) -> Self {
        if is_written { Self::Write } else { Self::Read }
    }
}

impl Signature {
    /// Whether narrower integers may stand in a `u32`.
    pub fn packs(&self) -> bool {
        #[cfg(feature = "gpu")]
        return self.origin == Origin::Shader;
        #[cfg(not(feature = "gpu"))]
        false
    }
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
        access: Access,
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
