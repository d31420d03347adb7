//! What generated code and this project's tests reach. None of it is stable.

pub use crate::__cpu_module as cpu_module;
pub use crate::__forward_gpu_kernel as forward_gpu_kernel;
pub use crate::backend::cpu::{CpuCode, CpuMode, operator::OperatorCode, prelude as cpu};
pub use crate::backend::cpu::{avoid_avx512, best_level};
pub use crate::backend::{code::KernelCode, embedded::EmbeddedKernel};
pub use crate::element::{Decoders, Encoders, Layout, assert_element, blank_vec, decoder, encoder};
pub use crate::element::{decode_at, encode_at, encode_tag};
pub use crate::kernel::{Argument, GridInput, GridKernel, Kernel, KernelForm, TypedMap};
pub use crate::kernel::{NoOutput, Uncompiled, Uniforms, program, source};
pub use crate::manager::{cpu_context, gpu_context_with_fallback};
pub use std::vec::Vec;
pub use twinkernel_ir::Type;
#[cfg(not(target_pointer_width = "32"))]
pub use twinkernel_macros::link;
#[cfg(target_pointer_width = "32")]
pub use twinkernel_macros::link_32 as link;

#[cfg(feature = "gpu")]
pub use crate::backend::gpu::hook::{ShaderHook, install_shader_hook};
#[cfg(feature = "glam-034")]
pub use glam;
#[cfg(feature = "half")]
pub use half;
