//! The families of number types, over which the other files are templates.

#[family]
trait Number {}
#[family]
trait Signed {}
#[family]
trait Unsigned {}

#[family]
trait Integer {
    #[internal]
    type Unsigned;
    #[internal]
    type Signed;
    #[internal]
    const WIDTH: u32;
    #[internal]
    const LOWEST: Self;
    #[internal]
    const HIGHEST: Self;
    #[internal]
    const IS_SIGNED: bool;
    /// `usize` or `isize`.
    #[internal]
    const IS_SIZE: bool = false;
}

#[family]
trait Float {
    #[internal]
    type Bits;
}

// Integers and floats, by their size.
#[family]
trait OneByte {}
#[family]
trait TwoBytes {}
#[family]
trait FourBytes {}
#[family]
trait EightBytes {}
#[family]
trait SixteenBytes {}

impl Number for u8 {}
impl Unsigned for u8 {}
impl OneByte for u8 {}
impl Integer for u8 {
    type Unsigned = u8;
    type Signed = i8;
    const WIDTH: u32 = 8;
    const LOWEST: u8 = 0;
    const HIGHEST: u8 = 0xff;
    const IS_SIGNED: bool = false;
}

impl Number for u16 {}
impl Unsigned for u16 {}
impl TwoBytes for u16 {}
impl Integer for u16 {
    type Unsigned = u16;
    type Signed = i16;
    const WIDTH: u32 = 16;
    const LOWEST: u16 = 0;
    const HIGHEST: u16 = 0xffff;
    const IS_SIGNED: bool = false;
}

impl Number for u32 {}
impl Unsigned for u32 {}
impl FourBytes for u32 {}
impl Integer for u32 {
    type Unsigned = u32;
    type Signed = i32;
    const WIDTH: u32 = 32;
    const LOWEST: u32 = 0;
    const HIGHEST: u32 = 0xffff_ffff;
    const IS_SIGNED: bool = false;
}

impl Number for u64 {}
impl Unsigned for u64 {}
impl EightBytes for u64 {}
impl Integer for u64 {
    type Unsigned = u64;
    type Signed = i64;
    const WIDTH: u32 = 64;
    const LOWEST: u64 = 0;
    const HIGHEST: u64 = 0xffff_ffff_ffff_ffff;
    const IS_SIGNED: bool = false;
}

impl Number for u128 {}
impl Unsigned for u128 {}
impl SixteenBytes for u128 {}
impl Integer for u128 {
    type Unsigned = u128;
    type Signed = i128;
    const WIDTH: u32 = 128;
    const LOWEST: u128 = 0;
    const HIGHEST: u128 = !0;
    const IS_SIGNED: bool = false;
}

impl Number for usize {}
impl Unsigned for usize {}
#[host_width(64)]
impl EightBytes for usize {}
#[host_width(64)]
impl Integer for usize {
    type Unsigned = usize;
    type Signed = isize;
    const WIDTH: u32 = 64;
    const LOWEST: usize = 0;
    const HIGHEST: usize = 0xffff_ffff_ffff_ffff;
    const IS_SIGNED: bool = false;
    const IS_SIZE: bool = true;
}
#[host_width(32)]
impl FourBytes for usize {}
#[host_width(32)]
impl Integer for usize {
    type Unsigned = usize;
    type Signed = isize;
    const WIDTH: u32 = 32;
    const LOWEST: usize = 0;
    const HIGHEST: usize = 0xffff_ffff;
    const IS_SIGNED: bool = false;
    const IS_SIZE: bool = true;
}

impl Number for i8 {}
impl Signed for i8 {}
impl OneByte for i8 {}
impl Integer for i8 {
    type Unsigned = u8;
    type Signed = i8;
    const WIDTH: u32 = 8;
    const LOWEST: i8 = -0x80;
    const HIGHEST: i8 = 0x7f;
    const IS_SIGNED: bool = true;
}

impl Number for i16 {}
impl Signed for i16 {}
impl TwoBytes for i16 {}
impl Integer for i16 {
    type Unsigned = u16;
    type Signed = i16;
    const WIDTH: u32 = 16;
    const LOWEST: i16 = -0x8000;
    const HIGHEST: i16 = 0x7fff;
    const IS_SIGNED: bool = true;
}

impl Number for i32 {}
impl Signed for i32 {}
impl FourBytes for i32 {}
impl Integer for i32 {
    type Unsigned = u32;
    type Signed = i32;
    const WIDTH: u32 = 32;
    const LOWEST: i32 = -0x8000_0000;
    const HIGHEST: i32 = 0x7fff_ffff;
    const IS_SIGNED: bool = true;
}

impl Number for i64 {}
impl Signed for i64 {}
impl EightBytes for i64 {}
impl Integer for i64 {
    type Unsigned = u64;
    type Signed = i64;
    const WIDTH: u32 = 64;
    const LOWEST: i64 = -0x8000_0000_0000_0000;
    const HIGHEST: i64 = 0x7fff_ffff_ffff_ffff;
    const IS_SIGNED: bool = true;
}

impl Number for i128 {}
impl Signed for i128 {}
impl SixteenBytes for i128 {}
impl Integer for i128 {
    type Unsigned = u128;
    type Signed = i128;
    const WIDTH: u32 = 128;
    const LOWEST: i128 = 1 << 127;
    const HIGHEST: i128 = !(1 << 127);
    const IS_SIGNED: bool = true;
}

impl Number for isize {}
impl Signed for isize {}
#[host_width(64)]
impl EightBytes for isize {}
#[host_width(64)]
impl Integer for isize {
    type Unsigned = usize;
    type Signed = isize;
    const WIDTH: u32 = 64;
    const LOWEST: isize = -0x8000_0000_0000_0000;
    const HIGHEST: isize = 0x7fff_ffff_ffff_ffff;
    const IS_SIGNED: bool = true;
    const IS_SIZE: bool = true;
}
#[host_width(32)]
impl FourBytes for isize {}
#[host_width(32)]
impl Integer for isize {
    type Unsigned = usize;
    type Signed = isize;
    const WIDTH: u32 = 32;
    const LOWEST: isize = -0x8000_0000;
    const HIGHEST: isize = 0x7fff_ffff;
    const IS_SIGNED: bool = true;
    const IS_SIZE: bool = true;
}

impl Number for f32 {}
impl FourBytes for f32 {}
impl Float for f32 {
    type Bits = u32;
}

impl Number for f64 {}
impl EightBytes for f64 {}
impl Float for f64 {
    type Bits = u64;
}
