//! `core::num::Wrapping`.

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Wrapping<T>(pub T);

impl<T> Overloaded for Wrapping<T> {}

impl<T> Add<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn add(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0.wrapping_add(other.0))
    }
}

impl<T> Sub<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn sub(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0.wrapping_sub(other.0))
    }
}

impl<T> Mul<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn mul(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0.wrapping_mul(other.0))
    }
}

impl<T> Div<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn div(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0.wrapping_div(other.0))
    }
}

impl<T> Rem<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn rem(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0.wrapping_rem(other.0))
    }
}

impl<T> BitAnd<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn bitand(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0 & other.0)
    }
}

impl<T> BitOr<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn bitor(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0 | other.0)
    }
}

impl<T> BitXor<Wrapping<T>> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn bitxor(self, other: Wrapping<T>) -> Wrapping<T> {
        Wrapping(self.0 ^ other.0)
    }
}

impl<T> Shl<usize> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn shl(self, other: usize) -> Wrapping<T> {
        Wrapping(self.0.wrapping_shl(other as u32))
    }
}

impl<T> Shr<usize> for Wrapping<T> {
    type Output = Wrapping<T>;

    fn shr(self, other: usize) -> Wrapping<T> {
        Wrapping(self.0.wrapping_shr(other as u32))
    }
}

impl<T> Neg for Wrapping<T> {
    type Output = Wrapping<T>;

    fn neg(self) -> Wrapping<T> {
        Wrapping(self.0.wrapping_neg())
    }
}

impl<T> Not for Wrapping<T> {
    type Output = Wrapping<T>;

    fn not(self) -> Wrapping<T> {
        Wrapping(!self.0)
    }
}

impl<T> AddAssign<T> for Wrapping<T> {
    fn add_assign(&mut self, other: T) {
        *self = *self + Wrapping(other);
    }
}

impl<T> SubAssign<T> for Wrapping<T> {
    fn sub_assign(&mut self, other: T) {
        *self = *self - Wrapping(other);
    }
}

impl<T> MulAssign<T> for Wrapping<T> {
    fn mul_assign(&mut self, other: T) {
        *self = *self * Wrapping(other);
    }
}

impl<T> DivAssign<T> for Wrapping<T> {
    fn div_assign(&mut self, other: T) {
        *self = *self / Wrapping(other);
    }
}

impl<T> RemAssign<T> for Wrapping<T> {
    fn rem_assign(&mut self, other: T) {
        *self = *self % Wrapping(other);
    }
}

impl<T> BitAndAssign<T> for Wrapping<T> {
    fn bitand_assign(&mut self, other: T) {
        *self = *self & Wrapping(other);
    }
}

impl<T> BitOrAssign<T> for Wrapping<T> {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | Wrapping(other);
    }
}

impl<T> BitXorAssign<T> for Wrapping<T> {
    fn bitxor_assign(&mut self, other: T) {
        *self = *self ^ Wrapping(other);
    }
}
