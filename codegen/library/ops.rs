//! The traits of operators. The solver knows their impls for numbers, and those of `Fn`.

trait Add<R = Self> {
    type Output;
    fn add(self, other: R) -> Self::Output;
}

trait AddAssign<R = Self> {
    fn add_assign(&mut self, other: R);
}

trait Sub<R = Self> {
    type Output;
    fn sub(self, other: R) -> Self::Output;
}

trait SubAssign<R = Self> {
    fn sub_assign(&mut self, other: R);
}

trait Mul<R = Self> {
    type Output;
    fn mul(self, other: R) -> Self::Output;
}

trait MulAssign<R = Self> {
    fn mul_assign(&mut self, other: R);
}

trait Div<R = Self> {
    type Output;
    fn div(self, other: R) -> Self::Output;
}

trait DivAssign<R = Self> {
    fn div_assign(&mut self, other: R);
}

trait Rem<R = Self> {
    type Output;
    fn rem(self, other: R) -> Self::Output;
}

trait RemAssign<R = Self> {
    fn rem_assign(&mut self, other: R);
}

trait BitAnd<R = Self> {
    type Output;
    fn bitand(self, other: R) -> Self::Output;
}

trait BitAndAssign<R = Self> {
    fn bitand_assign(&mut self, other: R);
}

trait BitOr<R = Self> {
    type Output;
    fn bitor(self, other: R) -> Self::Output;
}

trait BitOrAssign<R = Self> {
    fn bitor_assign(&mut self, other: R);
}

trait BitXor<R = Self> {
    type Output;
    fn bitxor(self, other: R) -> Self::Output;
}

trait BitXorAssign<R = Self> {
    fn bitxor_assign(&mut self, other: R);
}

trait Shl<R = Self> {
    type Output;
    fn shl(self, other: R) -> Self::Output;
}

trait ShlAssign<R = Self> {
    fn shl_assign(&mut self, other: R);
}

trait Shr<R = Self> {
    type Output;
    fn shr(self, other: R) -> Self::Output;
}

trait ShrAssign<R = Self> {
    fn shr_assign(&mut self, other: R);
}

trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}

trait Not {
    type Output;
    fn not(self) -> Self::Output;
}

trait Index<I> {
    type Output;
    fn index(&self, index: I) -> &Self::Output;
}

trait IndexMut<I>: Index<I> {
    fn index_mut(&mut self, index: I) -> &mut Self::Output;
}

/// Also `FnMut` and `FnOnce`, whose differences only rustc needs.
trait Fn<A> {
    type Output;
}
