//! How a shader for one driver differs from the portable one.

use twinkernel_ir::{KernelForm, MemorySpace, Program};

const WIDEST_SOFTWARE_VECTOR: u32 = 16;

/// What no override can switch, so that the runtime makes a shader of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// Old lavapipe fills up each row of a workgroup with false lanes, which put barriers out of
    /// step. This keeps them out of the kernel, by a test that WGSL forbids around a barrier.
    pub guards_lanes: bool,
    /// A large variable with more scalars lives in a scratch buffer. Some drivers take minutes to
    /// compile a long private array, since they want a register for each scalar.
    pub most_private_scalars: u32,
    /// For a kernel that needs all of the device's shared memory. It lacks the word that tells a
    /// fault from those which it causes, so the lowest thread's is reported.
    pub spares_shared_memory: bool,
}

impl Dialect {
    /// Standard WGSL with the documented bindings, which the attribute embeds.
    pub const PORTABLE: Self =
        Self { guards_lanes: false, most_private_scalars: u32::MAX, spares_shared_memory: false };

    /// Leaves out what makes no difference to a program.
    pub fn for_program(self, program: &Program) -> Self {
        let types = program.functions.iter().flat_map(|f| f.locals.iter().chain(&f.values));
        let spills = types.into_iter().any(|ty| ty.scalar_count() > self.most_private_scalars);
        Self {
            guards_lanes: self.guards_lanes && can_have_false_lanes(program),
            most_private_scalars: if spills { self.most_private_scalars } else { u32::MAX },
            spares_shared_memory: self.spares_shared_memory && !program.reliant_sites.is_empty(),
        }
    }
}

fn can_have_false_lanes(program: &Program) -> bool {
    let KernelForm::Grid { workgroup_size } = program.form else { return false };
    let is_shared = |space| matches!(space, MemorySpace::Shared { .. });
    let has_barrier = program.is_padded || program.memories.iter().any(|m| is_shared(m.space));
    has_barrier && !workgroup_size.is_some_and(|[x, ..]| x.is_multiple_of(WIDEST_SOFTWARE_VECTOR))
}
