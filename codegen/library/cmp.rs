//! Comparisons. The compiler writes the impls of tuples and of derives.

trait PartialEq<R = Self> {
    fn eq(&self, other: &R) -> bool;

    fn ne(&self, other: &R) -> bool {
        !(*self == *other)
    }
}

#[assumed]
trait Eq: PartialEq {}

trait PartialOrd<R = Self>: PartialEq<R> {
    fn partial_cmp(&self, other: &R) -> Option<Ordering>;

    fn lt(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Less))
    }

    fn le(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Less | Equal))
    }

    fn gt(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Greater))
    }

    fn ge(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Greater | Equal))
    }
}

trait Ord: PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;

    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    fn max(self, other: Self) -> Self {
        if other < self { self } else { other }
    }

    fn clamp(self, min: Self, max: Self) -> Self {
        clamped(self, min, max)
    }
}

impl<T: Primitive> PartialEq<T> for T {
    fn eq(&self, other: &T) -> bool {
        *self == *other
    }
}

impl<T: Primitive> PartialOrd<T> for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        let (left, right) = (*self, *other);
        if (left <= right) | (left > right) { Some(order_of(left, right)) } else { None }
    }
}

impl<T: Integer> Ord for T {
    fn cmp(&self, other: &T) -> Ordering {
        order_of(*self, *other)
    }

    fn min(self, other: T) -> T {
        intrinsic::min(self, other)
    }

    fn max(self, other: T) -> T {
        intrinsic::max(self, other)
    }
}

impl Ord for bool {
    fn cmp(&self, other: &bool) -> Ordering {
        order_of(*self, *other)
    }
}

impl Ord for char {
    fn cmp(&self, other: &char) -> Ordering {
        order_of(*self, *other)
    }
}

fn order_of<T>(left: T, right: T) -> Ordering {
    if left < right {
        Less
    } else if left == right {
        Equal
    } else {
        Greater
    }
}

impl<A: PartialEq<B>, B> PartialEq<&B> for &A {
    fn eq(&self, other: &&B) -> bool {
        **self == **other
    }
}

impl<A: PartialEq<B>, B> PartialEq<&mut B> for &mut A {
    fn eq(&self, other: &&mut B) -> bool {
        **self == **other
    }
}

impl<A: PartialOrd<B>, B> PartialOrd<&B> for &A {
    fn partial_cmp(&self, other: &&B) -> Option<Ordering> {
        PartialOrd::partial_cmp(*self, *other)
    }
}

impl<T: PartialOrd> PartialOrd<&mut T> for &mut T {
    fn partial_cmp(&self, other: &&mut T) -> Option<Ordering> {
        <T as PartialOrd<T>>::partial_cmp(*self, *other)
    }
}

impl<T: Ord> Ord for &T {
    fn cmp(&self, other: &&T) -> Ordering {
        <T as Ord>::cmp(*self, *other)
    }
}

impl<T: Ord> Ord for &mut T {
    fn cmp(&self, other: &&mut T) -> Ordering {
        <T as Ord>::cmp(*self, *other)
    }
}

fn cmp_min<T>(first: T, second: T) -> T {
    Ord::min(first, second)
}

fn cmp_max<T>(first: T, second: T) -> T {
    Ord::max(first, second)
}

fn cmp_min_by<T, F: FnOnce(&T, &T) -> Ordering>(first: T, second: T, compare: F) -> T {
    if compare(&first, &second).is_gt() { second } else { first }
}

fn cmp_max_by<T, F: FnOnce(&T, &T) -> Ordering>(first: T, second: T, compare: F) -> T {
    if compare(&first, &second).is_gt() { first } else { second }
}

fn cmp_min_by_key<T, F: FnMut(&T) -> K, K>(first: T, second: T, key: F) -> T {
    if key(&second) < key(&first) { second } else { first }
}

fn cmp_max_by_key<T, F: FnMut(&T) -> K, K>(first: T, second: T, key: F) -> T {
    if key(&second) < key(&first) { first } else { second }
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Hash, Debug)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub fn is_eq(self) -> bool {
        matches!(self, Equal)
    }

    pub fn is_ne(self) -> bool {
        !matches!(self, Equal)
    }

    pub fn is_lt(self) -> bool {
        matches!(self, Less)
    }

    pub fn is_le(self) -> bool {
        !matches!(self, Greater)
    }

    pub fn is_gt(self) -> bool {
        matches!(self, Greater)
    }

    pub fn is_ge(self) -> bool {
        !matches!(self, Less)
    }

    pub fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }

    pub fn then(self, other: Ordering) -> Ordering {
        if self.is_eq() { other } else { self }
    }

    pub fn then_with<F: FnOnce() -> Ordering>(self, other: F) -> Ordering {
        if self.is_eq() { other() } else { self }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Hash, Debug)]
pub struct Reverse<T>(pub T);

impl<T> PartialOrd<Reverse<T>> for Reverse<T> {
    fn partial_cmp(&self, other: &Reverse<T>) -> Option<Ordering> {
        PartialOrd::partial_cmp(&other.0, &self.0)
    }
}

impl<T> Ord for Reverse<T> {
    fn cmp(&self, other: &Reverse<T>) -> Ordering {
        Ord::cmp(&other.0, &self.0)
    }
}

fn clamped<T>(value: T, min: T, max: T) -> T {
    if intrinsic::is_integer::<T>() {
        assert!(min <= max, "assertion failed: min <= max" => "min > max. min = {min:?}, max = {max:?}");
    } else {
        assert!(min <= max, "assertion failed: min <= max");
    }
    if value < min {
        min
    } else if value > max {
        max
    } else {
        value
    }
}
