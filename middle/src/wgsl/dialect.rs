//! How a shader for one driver differs from the portable one.

use crate::edit::contains;
use crate::passes::WideTypes;
use twinkernel_ir::shader::Interface;
use twinkernel_ir::{KernelForm, Memory, MemorySpace, Operation, Program, Scalar, Statement};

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
    /// SwiftShader rounds twice when it converts a `u32` with its top bit set to an `f32`.
    pub converts_by_halves: bool,
    /// A kernel that would be longer with all calls inlined is slowed down, and made short.
    pub most_statements: u32,
    /// The others are computed in software.
    pub wide_types: WideTypes,
}

impl Dialect {
    /// Standard WGSL with the documented bindings.
    pub const PORTABLE: Self = Self {
        guards_lanes: false,
        most_private_scalars: u32::MAX,
        spares_shared_memory: false,
        converts_by_halves: false,
        most_statements: u32::MAX,
        wide_types: WideTypes::None,
    };

    /// What the attribute embeds: standard WGSL, but with 64-bit types if the source names one.
    pub fn embedded(program: &Program) -> Self {
        let wide_types = if program.names_wide_types { WideTypes::All } else { WideTypes::None };
        Self { wide_types, ..Self::PORTABLE }.for_atomics(program)
    }

    /// No software can make an operation atomic.
    pub(super) fn for_atomics(self, program: &Program) -> Self {
        let needed = |memory: &Memory| match memory.element.as_scalar() {
            Some(Scalar::F64) => WideTypes::All,
            Some(Scalar::U64 | Scalar::I64) => WideTypes::Integers,
            _ => WideTypes::None,
        };
        let atomics = program.memories.iter().filter(|memory| memory.atomic);
        Self { wide_types: atomics.map(needed).fold(self.wide_types, Ord::max), ..self }
    }

    /// Leaves out what makes no difference to a program, whose embedded shader has `interface`.
    pub fn for_program(self, program: &Program, interface: &Interface) -> Self {
        let Interface { needs, has_pairs, statements, .. } = *interface;
        let embedded = Self::embedded(program).wide_types;
        let serves = match self.wide_types {
            WideTypes::None => !needs.int64 && !needs.float64,
            WideTypes::Integers => !has_pairs && !needs.float64,
            WideTypes::All => !has_pairs,
        };
        let types = program.functions.iter().flat_map(|f| f.locals.iter().chain(&f.values));
        let spills = types.into_iter().any(|ty| ty.scalar_count() > self.most_private_scalars);
        Self {
            guards_lanes: self.guards_lanes && can_have_false_lanes(program),
            most_private_scalars: if spills { self.most_private_scalars } else { u32::MAX },
            spares_shared_memory: self.spares_shared_memory && !program.reliant_sites.is_empty(),
            converts_by_halves: self.converts_by_halves && casts_to_single(program),
            most_statements: if serves && statements <= self.most_statements {
                u32::MAX
            } else {
                self.most_statements
            },
            wide_types: if serves { embedded } else { self.wide_types },
        }
    }
}

fn casts_to_single(program: &Program) -> bool {
    let is_cast = |it: &Statement| matches!(it, Statement::Let(_, Operation::Cast(_, Scalar::F32)));
    program.functions.iter().any(|function| contains(&function.body, &is_cast))
}

fn can_have_false_lanes(program: &Program) -> bool {
    let KernelForm::Grid { workgroup_size } = program.form else { return false };
    let is_shared = |space| matches!(space, MemorySpace::Shared { .. });
    let has_barrier = program.is_padded || program.memories.iter().any(|m| is_shared(m.space));
    has_barrier && !workgroup_size.is_some_and(|[x, ..]| x.is_multiple_of(WIDEST_SOFTWARE_VECTOR))
}
