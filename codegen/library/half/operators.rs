//! The operators of `f16`, which compute in `f32` and round once.

impl Add<f16> for f16 {
    type Output = f16;

    fn add(self, other: f16) -> f16 {
        f16::from_f32(self.to_f32() + other.to_f32())
    }
}

impl Sub<f16> for f16 {
    type Output = f16;

    fn sub(self, other: f16) -> f16 {
        f16::from_f32(self.to_f32() - other.to_f32())
    }
}

impl Mul<f16> for f16 {
    type Output = f16;

    fn mul(self, other: f16) -> f16 {
        f16::from_f32(self.to_f32() * other.to_f32())
    }
}

impl Div<f16> for f16 {
    type Output = f16;

    fn div(self, other: f16) -> f16 {
        f16::from_f32(rounded_quotient(self.to_f32(), other.to_f32()))
    }
}

impl Rem<f16> for f16 {
    type Output = f16;

    fn rem(self, other: f16) -> f16 {
        f16::from_f32(self.to_f32() % other.to_f32())
    }
}

impl Neg for f16 {
    type Output = f16;

    fn neg(self) -> f16 {
        f16(self.0 ^ 0x8000)
    }
}

impl PartialEq for f16 {
    fn eq(&self, other: &f16) -> bool {
        !self.is_nan() & (self.rank() == other.rank())
    }
}

impl PartialOrd for f16 {
    fn partial_cmp(&self, other: &f16) -> Option<Ordering> {
        if self.is_nan() | other.is_nan() { None } else { Some(self.rank().cmp(&other.rank())) }
    }
}

impl f16 {
    /// Orders as the values do, with both zeros equal.
    fn rank(self) -> i32 {
        let magnitude = self.0 as i32 & 0x7fff;
        intrinsic::select(self.0 < 0x8000, magnitude, -magnitude)
    }
}

impl Sum<f16> for f16 {
    fn sum<I: Iterator<Item = f16>>(items: I) -> f16 {
        f16::from_f32(items.fold(-0.0f32, |total, item| total + item.to_f32()))
    }
}

impl Sum<&f16> for f16 {
    fn sum<I: Iterator<Item = &f16>>(items: I) -> f16 {
        f16::from_f32(items.fold(-0.0f32, |total, item| total + item.to_f32()))
    }
}

impl Product<f16> for f16 {
    fn product<I: Iterator<Item = f16>>(items: I) -> f16 {
        f16::from_f32(items.fold(1.0f32, |total, item| total * item.to_f32()))
    }
}

impl Product<&f16> for f16 {
    fn product<I: Iterator<Item = &f16>>(items: I) -> f16 {
        f16::from_f32(items.fold(1.0f32, |total, item| total * item.to_f32()))
    }
}
