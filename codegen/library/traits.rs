//! The basic traits of `core`.

/// Numbers, `bool` and `char`. The solver knows its impls.
trait Primitive {}

/// Primitives, shared references, functions and closures. The solver knows its impls.
trait Indivisible {}

/// The library's own structs and enums, and references. The solver knows its impls.
trait Provided {}

/// Stands for each trait that has no members which a kernel could use.
#[assumed]
trait Any {}

#[assumed]
trait Copy: Clone {}

trait Clone {
    fn clone(&self) -> Self;

    fn clone_from(&mut self, source: &Self) {
        *self = Clone::clone(source);
    }
}

impl<T: Indivisible> Clone for T {
    fn clone(&self) -> T {
        *self
    }
}

/// Lowering refuses to make a value that has one.
trait Drop {
    #[internal]
    fn drop(&mut self);
}

trait Default {
    fn default() -> Self;
}

impl<T: Primitive> Default for T {
    fn default() -> T {
        intrinsic::zero()
    }
}

trait From<T> {
    fn from(value: T) -> Self;
}

trait Into<T> {
    #[converts]
    fn into(self) -> T;
}

impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        <U as From<T>>::from(self)
    }
}

trait TryFrom<T> {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

trait TryInto<T> {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;

    fn try_into(self) -> Result<U, U::Error> {
        <U as TryFrom<T>>::try_from(self)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Infallible {}

impl<T, U: From<T>> TryFrom<T> for U {
    type Error = Infallible;

    fn try_from(value: T) -> Result<U, Infallible> {
        Ok(<U as From<T>>::from(value))
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct PhantomData<T>;

fn identity<T>(value: T) -> T {
    value
}
