//! Random numbers, in kernels and on the host.
//!
//! ```
//! use twinkernel::{prelude::*, random::Rng};
//!
//! #[gpu_kernel]
//! fn roll(item: u32, #[uniform] seed: u64) -> u32 {
//!     1 + Rng::new(seed, item.into()).below(6)
//! }
//!
//! # fn main() -> twinkernel::Result<()> {
//! assert_eq!(Roll::new(&ComputeContext::new()?, 42).execute(7).wait()?, roll(7, 42));
//! # Ok(()) }
//! ```

#![expect(clippy::approx_constant, reason = "the kernel library has no paths into `core`")]

use crate::element::{Element, Layout};

twinkernel_macros::random_numbers!();

type Fields = ([u32; 2], [u32; 4], [u32; 4], u32);

// SAFETY: it is not direct, and zeros are a generator.
#[expect(unsafe_code)]
unsafe impl Element for Rng {
    const LAYOUT: Layout = Fields::LAYOUT.converted();

    fn encode(value: Self, bytes: &mut [u8]) {
        Fields::encode((value.key, value.counter, value.words, value.words_left), bytes);
    }

    fn decode(bytes: &[u8]) -> Self {
        let (key, counter, words, words_left) = Fields::decode(bytes);
        Self { key, counter, words, words_left }
    }
}
