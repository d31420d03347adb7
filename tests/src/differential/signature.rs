//! What a generated map program takes and gives, with or without 64-bit types.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use twinkernel::GpuKernel;

pub type First<W> = (u8, W, i16, f32, bool, u32);
pub type Second<W> = (i8, <W as Widest>::Float, u16, <W as Widest>::Signed, i32, [u8; 3]);
pub type Item<W> = (First<W>, Second<W>);
pub type Output<W> = [W; 4];
pub type Plain<W> = fn(First<W>, Second<W>, i32, &[u32], &[i16]) -> Output<W>;
pub type Kernel<W> = Box<dyn GpuKernel<Item<W>, Output<W>>>;

/// A program's widest unsigned integer.
pub trait Widest: Copy + Debug + PartialEq + RefUnwindSafe + Send + Sync + 'static {
    type Signed: Copy + Debug + RefUnwindSafe + Sync;
    type Float: Copy + Debug + RefUnwindSafe + Sync;

    fn item(full: Item<u64>) -> Item<Self>;
}

impl Widest for u64 {
    type Signed = i64;
    type Float = f64;

    fn item(full: Item<u64>) -> Item<Self> {
        full
    }
}

impl Widest for u32 {
    type Signed = i32;
    type Float = f32;

    fn item((a, b): Item<u64>) -> Item<Self> {
        ((a.0, a.1 as u32, a.2, a.3, a.4, a.5), (b.0, b.1 as f32, b.2, b.3 as i32, b.4, b.5))
    }
}
