//! A Vulkan driver that forwards to lavapipe, and shows what only hardware otherwise would.
//!
//! | Variable | Gives |
//! |---|---|
//! | `TWINKERNEL_DRIVER_REAL` | The library to forward to. By default it is the system's lavapipe |
//! | `TWINKERNEL_DRIVER_POSE` | Any of `discrete`, `renamed`, `webgpu-limits` and `no-subgroups`, with commas |
//! | `TWINKERNEL_DRIVER_FOLDER` | Where it reads its [`Orders`], and logs each [`Submission`] |
//! | `TWINKERNEL_DRIVER_SHADERS` | Where it saves each shader, as `0.spv`, `1.spv` and so on |

mod control;
mod entry;
mod pose;
mod queue;
mod shaders;

pub use control::{Control, FOLDER, Failure, Orders, Submission};
pub use pose::POSE;
