//! The parameters of a compiled kernel, in bytes.

use crate::{Error, Result};
use twinkernel_ir::{KernelForm, MemorySpace, Program, Type};

#[derive(Default)]
pub(crate) struct Interface {
    /// A map kernel's per-item parameters.
    pub items: Vec<Parameter>,
    pub output_size: usize,
    pub uniform_bytes: usize,
    /// The slice parameters that a caller gives.
    pub slices: Vec<Parameter>,
    pub workgroup_size: Option<[u32; 3]>,
    /// The `#[shared]` arrays together.
    pub shared_bytes: usize,
    /// The `#[shared]` slice that a launch sizes.
    pub dynamic_shared: Option<Parameter>,
}

pub(crate) struct Parameter {
    pub name: String,
    /// Bytes in one element.
    pub size: usize,
    pub is_written: bool,
}

impl Interface {
    pub fn of(program: &Program) -> Self {
        let parameter = |name: &str, ty: &Type, is_written| Parameter {
            name: name.to_owned(),
            size: ty.size() as usize,
            is_written,
        };
        let uniforms = Type::Struct(program.uniforms.iter().map(|u| u.ty.clone()).collect());
        let mut interface = Self { uniform_bytes: uniforms.size() as usize, ..Self::default() };
        match &program.form {
            KernelForm::Map { items, output } => {
                interface.items = items.iter().map(|i| parameter(&i.name, &i.ty, false)).collect();
                interface.output_size = output.size() as usize;
            }
            KernelForm::Grid { workgroup_size } => interface.workgroup_size = *workgroup_size,
        }
        for memory in &program.memories {
            let slice =
                parameter(&memory.name, &memory.element, memory.space != MemorySpace::Table);
            match memory.space {
                MemorySpace::Table | MemorySpace::Writable => interface.slices.push(slice),
                MemorySpace::Shared { len: Some(len) } => {
                    interface.shared_bytes += slice.size * len as usize;
                }
                MemorySpace::Shared { len: None } => interface.dynamic_shared = Some(slice),
            }
        }
        interface
    }

    /// Bytes in one item's parameters together.
    pub fn input_size(&self) -> usize {
        self.items.iter().map(|item| item.size).sum()
    }

    /// Generated code trusts the compiler's idea of each type, so rustc's must be the same.
    /// `elements` has the sizes of the slices' elements, then of the items, then of the output.
    pub fn check_sizes(
        &self,
        uniform_bytes: usize,
        elements: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let expected = self.slices.iter().chain(&self.items).map(|parameter| parameter.size);
        let output = (!self.items.is_empty()).then_some(self.output_size);
        if uniform_bytes == self.uniform_bytes && elements.eq(expected.chain(output)) {
            return Ok(());
        }
        let reason = "a type in the kernel's signature is not the one that it was compiled for";
        Err(Error::InvalidArgument(reason.into()))
    }
}
