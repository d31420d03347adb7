//! PTX's fundamental types.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Also untyped bits and predicates.
    Unsigned,
    Signed,
    /// With the bits of its fraction.
    Float(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub bits: u32,
}

impl Type {
    pub const F16: Self = Self { kind: Kind::Float(10), bits: 16 };
    pub const BF16: Self = Self { kind: Kind::Float(7), bits: 16 };
    pub const F32: Self = Self { kind: Kind::Float(23), bits: 32 };
    pub const F64: Self = Self { kind: Kind::Float(52), bits: 64 };

    pub fn named(name: &str) -> Option<Self> {
        let kind = if name.starts_with('s') { Kind::Signed } else { Kind::Unsigned };
        let bits = match name {
            "pred" => 1,
            "b8" | "u8" | "s8" => 8,
            "b16" | "u16" | "s16" => 16,
            "b32" | "u32" | "s32" => 32,
            "b64" | "u64" | "s64" => 64,
            "f16" => return Some(Self::F16),
            "bf16" => return Some(Self::BF16),
            "f32" => return Some(Self::F32),
            "f64" => return Some(Self::F64),
            _ => return None,
        };
        Some(Self { kind, bits })
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float(_))
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    pub fn size(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn top_bit(self) -> u64 {
        1 << (self.bits - 1)
    }

    fn bias(self) -> u64 {
        u64::from(self.is_signed()) << (self.bits - 1)
    }

    /// A number whose unsigned order is the order of the integers.
    #[inline]
    pub fn rank(self, bits: u64) -> u64 {
        (bits & self.mask()) ^ self.bias()
    }

    /// Extends an integer by its sign, and anything else by zeros.
    #[inline]
    pub fn extend(self, bits: u64) -> u64 {
        self.rank(bits).wrapping_sub(self.bias())
    }

    #[inline]
    pub fn integer(self, bits: u64) -> i128 {
        i128::from(self.rank(bits)) - i128::from(self.bias())
    }

    pub fn saturate(self, value: i128) -> u64 {
        let bias = i128::from(self.bias());
        value.clamp(-bias, i128::from(self.mask()) - bias) as u64
    }
}
