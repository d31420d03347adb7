//! `core::num::Saturating`.

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord, Hash)]
pub struct Saturating<T>(pub T);

impl<T> Overloaded for Saturating<T> {}

impl<T> Add<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;

    fn add(self, other: Saturating<T>) -> Saturating<T> {
        Saturating(self.0.saturating_add(other.0))
    }
}

impl<T> AddAssign<T> for Saturating<T> {
    fn add_assign(&mut self, other: T) {
        self.0 = self.0.saturating_add(other);
    }
}

impl<T> Sub<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;

    fn sub(self, other: Saturating<T>) -> Saturating<T> {
        Saturating(self.0.saturating_sub(other.0))
    }
}

impl<T> SubAssign<T> for Saturating<T> {
    fn sub_assign(&mut self, other: T) {
        self.0 = self.0.saturating_sub(other);
    }
}

impl<T> Mul<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;

    fn mul(self, other: Saturating<T>) -> Saturating<T> {
        Saturating(self.0.saturating_mul(other.0))
    }
}

impl<T> MulAssign<T> for Saturating<T> {
    fn mul_assign(&mut self, other: T) {
        self.0 = self.0.saturating_mul(other);
    }
}

impl<T> Div<Saturating<T>> for Saturating<T> {
    type Output = Saturating<T>;

    fn div(self, other: Saturating<T>) -> Saturating<T> {
        Saturating(self.0.saturating_div(other.0))
    }
}

impl<T> DivAssign<T> for Saturating<T> {
    fn div_assign(&mut self, other: T) {
        self.0 = self.0.saturating_div(other);
    }
}

impl<T: Signed> Neg for Saturating<T> {
    type Output = Saturating<T>;

    fn neg(self) -> Saturating<T> {
        Saturating(self.0.saturating_neg())
    }
}
