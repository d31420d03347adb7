//! The harness of the one suite that runs on every backend.
//!
//! ```text
//! check(Add::new, add, &[(1, 2), (3, 4)]);                       // equals the plain function
//! check(|c| Scale::new(c, 3.0), |x| scale(x, 3.0), &inputs);      // with a uniform or a table
//! Check::ulps(4).run(Exp::new, exp, &inputs);                     // floats may differ a little
//! check_fault(Get::new, &[0, 9], fault("out of bounds", "table[i]", 1));
//! on_every_backend(|context| { /* launch, read and compare */ });
//! ```
//!
//! `check`, `check_fault` and `on_able_backends` accept a refusal from a device that lacks what the
//! kernel needs, and from no other.
//!
//! `TWINKERNEL_TEST_BACKENDS=scalar,gpu` names the backends to test, and one that is missing then
//! fails the test. `scripts/test` names them all. Without it, a missing GPU is left out.

mod backends;
mod check;
mod child;
mod compare;
mod compilers;
pub mod differential;
mod faults;
mod features;
mod inputs;
pub mod paths;

pub use backends::{Backend, on_backends, on_every_backend};
pub use check::{Check, PlainFunction, check};
pub use child::{is_child, run_child};
pub use faults::{ExpectedFault, assert_refused, check_fault, fault};
pub use features::{is_refused, on_able_backends};
pub use inputs::{pairs, random};

/// What a test module needs.
pub mod prelude {
    pub use crate::{Backend, Check, check, check_fault, fault, on_backends, on_every_backend};
    pub use crate::{is_refused, needs_gpu, on_able_backends, pairs, random};
    pub use rand::Rng as _;
    pub use twinkernel::prelude::*;
}

/// Runs the examples in the manual.
macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        struct $name;
    )*};
}

pages! {
    Readme "README.md"
    Algorithms "docs/algorithms.md"
    Architecture "docs/architecture.md"
    Contributing "docs/contributing.md"
    CudaAndOpenCl "docs/cuda-and-opencl.md"
    Debugging "docs/debugging.md"
    Devices "docs/devices.md"
    GridKernels "docs/grid-kernels.md"
    Language "docs/language.md"
    OtherCode "docs/other-code.md"
    Pipelines "docs/pipelines.md"
    Runtime "docs/runtime.md"
    SourceText "docs/source-text.md"
    Tutorial "docs/tutorial.md"
}
