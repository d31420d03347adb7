//! `core::num::NonZero`.

#[derive(Clone, Copy, PartialEq, PartialOrd, Ord)]
pub struct NonZero<T>(T);

type NonZeroU8 = NonZero<u8>;
type NonZeroU16 = NonZero<u16>;
type NonZeroU32 = NonZero<u32>;
type NonZeroU64 = NonZero<u64>;
type NonZeroUsize = NonZero<usize>;
type NonZeroI8 = NonZero<i8>;
type NonZeroI16 = NonZero<i16>;
type NonZeroI32 = NonZero<i32>;
type NonZeroI64 = NonZero<i64>;
type NonZeroIsize = NonZero<isize>;

impl<T: Integer> NonZero<T> {
    pub const MIN: NonZero<T> = NonZero(if T::IS_SIGNED { T::MIN } else { 1 });
    pub const MAX: NonZero<T> = NonZero(T::MAX);
    pub const BITS: u32 = T::BITS;

    pub fn new(value: T) -> Option<NonZero<T>> {
        if value == 0 { None } else { Some(NonZero(value)) }
    }

    pub fn new_unchecked(value: T) -> NonZero<T> {
        assert!(value != 0, "`NonZero::new_unchecked` of zero");
        NonZero(value)
    }

    pub fn get(self) -> T {
        self.0
    }

    pub fn leading_zeros(self) -> u32 {
        self.0.leading_zeros()
    }

    pub fn trailing_zeros(self) -> u32 {
        self.0.trailing_zeros()
    }

    pub fn ilog2(self) -> u32 {
        self.0.ilog2()
    }

    pub fn ilog10(self) -> u32 {
        self.0.ilog10()
    }

    pub fn is_power_of_two(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn checked_add(self, other: T) -> Option<NonZero<T>> {
        Some(NonZero(self.0.checked_add(other)?))
    }

    pub fn checked_mul(self, other: NonZero<T>) -> Option<NonZero<T>> {
        Some(NonZero(self.0.checked_mul(other.0)?))
    }

    pub fn saturating_add(self, other: T) -> NonZero<T> {
        NonZero(self.0.saturating_add(other))
    }

    pub fn saturating_mul(self, other: NonZero<T>) -> NonZero<T> {
        NonZero(self.0.saturating_mul(other.0))
    }
}

impl<T: Integer> From<NonZero<T>> for T {
    fn from(value: NonZero<T>) -> T {
        value.0
    }
}

impl<T: Integer> TryFrom<T> for NonZero<T> {
    type Error = TryFromIntError;

    fn try_from(value: T) -> Result<NonZero<T>, TryFromIntError> {
        NonZero::new(value).ok_or(TryFromIntError)
    }
}

impl<T: Unsigned> Div<NonZero<T>> for T {
    type Output = T;

    fn div(self, divisor: NonZero<T>) -> T {
        self / divisor.0
    }
}

impl<T: Unsigned> Rem<NonZero<T>> for T {
    type Output = T;

    fn rem(self, divisor: NonZero<T>) -> T {
        self % divisor.0
    }
}
