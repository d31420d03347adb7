//! What generated code and this project's tests reach. None of it is stable.

pub use crate::backend::cpu::CpuCode;
pub use crate::backend::gpu::GpuCode;
pub use crate::code::KernelCode;
