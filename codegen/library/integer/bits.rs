//! Counting and moving bits.

impl<T: Integer> T {
    pub fn count_ones(self) -> u32 {
        intrinsic::count_ones(self)
    }

    pub fn count_zeros(self) -> u32 {
        intrinsic::count_ones(!self)
    }

    pub fn leading_zeros(self) -> u32 {
        intrinsic::leading_zeros(self)
    }

    pub fn leading_ones(self) -> u32 {
        intrinsic::leading_zeros(!self)
    }

    pub fn trailing_zeros(self) -> u32 {
        intrinsic::trailing_zeros(self)
    }

    pub fn trailing_ones(self) -> u32 {
        intrinsic::trailing_zeros(!self)
    }

    pub fn reverse_bits(self) -> T {
        intrinsic::reverse_bits(self)
    }

    pub fn rotate_left(self, amount: u32) -> T {
        let bits: T::Unsigned = intrinsic::truncate(self);
        let wrapped = intrinsic::wrapping_shr(bits, intrinsic::wrapping_sub(0, amount));
        intrinsic::truncate(intrinsic::wrapping_shl(bits, amount) | wrapped)
    }

    pub fn rotate_right(self, amount: u32) -> T {
        let bits: T::Unsigned = intrinsic::truncate(self);
        let wrapped = intrinsic::wrapping_shl(bits, intrinsic::wrapping_sub(0, amount));
        intrinsic::truncate(intrinsic::wrapping_shr(bits, amount) | wrapped)
    }

    pub fn unbounded_shl(self, amount: u32) -> T {
        intrinsic::select(amount < T::WIDTH, intrinsic::wrapping_shl(self, amount), 0)
    }
}

impl<T: Signed> T {
    pub fn unbounded_shr(self, amount: u32) -> T {
        intrinsic::wrapping_shr(self, intrinsic::min(amount, T::WIDTH - 1))
    }
}

impl<T: Unsigned> T {
    pub fn unbounded_shr(self, amount: u32) -> T {
        intrinsic::select(amount < T::WIDTH, intrinsic::wrapping_shr(self, amount), 0)
    }
}
