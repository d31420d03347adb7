use traits::PrimInt;
use Describe;

#[cfg(feature = "large")]
const SCALE: u32 = 1000;
#[cfg(not(feature = "large"))]
const SCALE: u32 = 1;

pub fn product<T: PrimInt>(a: T, b: T) -> T {
    a * b
}

pub fn scaled(x: u32) -> u32 {
    times!(x, SCALE) + ::classify(x) + 0u8.bits()
}
