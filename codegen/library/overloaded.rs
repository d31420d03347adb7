//! The forms of operators that follow from the plain ones of glam's and half's types: compound
//! assignment, and operands behind references.

trait Overloaded {}
impl Overloaded for f16 {}
impl Overloaded for Quat {}
impl<T: Vector> Overloaded for T {}
impl<T: Matrix> Overloaded for T {}
impl<T: Number> Overloaded for T {}

impl<R, T: Overloaded + Add<R>> AddAssign<R> for T {
    fn add_assign(&mut self, other: R) {
        *self = *self + other;
    }
}

impl<R, T: Overloaded + Sub<R>> SubAssign<R> for T {
    fn sub_assign(&mut self, other: R) {
        *self = *self - other;
    }
}

impl<R, T: Overloaded + Mul<R>> MulAssign<R> for T {
    fn mul_assign(&mut self, other: R) {
        *self = *self * other;
    }
}

impl<R, T: Overloaded + Div<R>> DivAssign<R> for T {
    fn div_assign(&mut self, other: R) {
        *self = *self / other;
    }
}

impl<R, T: Overloaded + Rem<R>> RemAssign<R> for T {
    fn rem_assign(&mut self, other: R) {
        *self = *self % other;
    }
}

impl<R, T: Overloaded + BitAnd<R>> BitAndAssign<R> for T {
    fn bitand_assign(&mut self, other: R) {
        *self = *self & other;
    }
}

impl<R, T: Overloaded + BitOr<R>> BitOrAssign<R> for T {
    fn bitor_assign(&mut self, other: R) {
        *self = *self | other;
    }
}

impl<R, T: Overloaded + BitXor<R>> BitXorAssign<R> for T {
    fn bitxor_assign(&mut self, other: R) {
        *self = *self ^ other;
    }
}

impl<R, T: Overloaded + Shl<R>> ShlAssign<R> for T {
    fn shl_assign(&mut self, other: R) {
        *self = *self << other;
    }
}

impl<R, T: Overloaded + Shr<R>> ShrAssign<R> for T {
    fn shr_assign(&mut self, other: R) {
        *self = *self >> other;
    }
}

impl<R, T: Overloaded + Add<R>> Add<R> for &T {
    type Output = T::Output;

    fn add(self, other: R) -> T::Output {
        *self + other
    }
}

impl<R, T: Overloaded + Add<R>> Add<&R> for T {
    type Output = T::Output;

    fn add(self, other: &R) -> T::Output {
        self + *other
    }
}

impl<R, T: Overloaded + Sub<R>> Sub<R> for &T {
    type Output = T::Output;

    fn sub(self, other: R) -> T::Output {
        *self - other
    }
}

impl<R, T: Overloaded + Sub<R>> Sub<&R> for T {
    type Output = T::Output;

    fn sub(self, other: &R) -> T::Output {
        self - *other
    }
}

impl<R, T: Overloaded + Mul<R>> Mul<R> for &T {
    type Output = T::Output;

    fn mul(self, other: R) -> T::Output {
        *self * other
    }
}

impl<R, T: Overloaded + Mul<R>> Mul<&R> for T {
    type Output = T::Output;

    fn mul(self, other: &R) -> T::Output {
        self * *other
    }
}

impl<R, T: Overloaded + Div<R>> Div<R> for &T {
    type Output = T::Output;

    fn div(self, other: R) -> T::Output {
        *self / other
    }
}

impl<R, T: Overloaded + Div<R>> Div<&R> for T {
    type Output = T::Output;

    fn div(self, other: &R) -> T::Output {
        self / *other
    }
}

impl<R, T: Overloaded + Rem<R>> Rem<R> for &T {
    type Output = T::Output;

    fn rem(self, other: R) -> T::Output {
        *self % other
    }
}

impl<R, T: Overloaded + Rem<R>> Rem<&R> for T {
    type Output = T::Output;

    fn rem(self, other: &R) -> T::Output {
        self % *other
    }
}

impl<T: Overloaded + Neg> Neg for &T {
    type Output = T;

    fn neg(self) -> T {
        -*self
    }
}
