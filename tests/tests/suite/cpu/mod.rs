//! What only the CPU backend can get wrong: masks, partial vectors, phases and its stack.

mod hygiene;
mod lanes;
mod runs;
mod workgroups;

use twinkernel_tests::Backend;

const CPU: &[Backend] = &[Backend::Scalar, Backend::Lanes];
