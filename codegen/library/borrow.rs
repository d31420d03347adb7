//! The traits that lend one type as another: `Deref`, `AsRef`, `Borrow` and their `Mut` twins.

#[imported]
trait Deref {
    type Target;
    fn deref(&self) -> &Self::Target;
}

#[imported]
trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

trait AsRef<T> {
    fn as_ref(&self) -> &T;
}

trait AsMut<T> {
    fn as_mut(&mut self) -> &mut T;
}

#[imported]
trait Borrow<T> {
    fn borrow(&self) -> &T;
}

#[imported]
trait BorrowMut<T>: Borrow<T> {
    fn borrow_mut(&mut self) -> &mut T;
}

impl<T> Deref for &T {
    type Target = T;

    fn deref(&self) -> &T {
        *self
    }
}

impl<T> Deref for &mut T {
    type Target = T;

    fn deref(&self) -> &T {
        *self
    }
}

impl<T> DerefMut for &mut T {
    fn deref_mut(&mut self) -> &mut T {
        *self
    }
}

impl<T: AsRef<U>, U> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(*self)
    }
}

impl<T: AsRef<U>, U> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        <T as AsRef<U>>::as_ref(*self)
    }
}

impl<T: AsMut<U>, U> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        <T as AsMut<U>>::as_mut(*self)
    }
}

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> Borrow<T> for T {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T> Borrow<T> for &T {
    fn borrow(&self) -> &T {
        *self
    }
}

impl<T> Borrow<T> for &mut T {
    fn borrow(&self) -> &T {
        *self
    }
}

impl<T, const N: usize> Borrow<[T]> for [T; N] {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T> BorrowMut<T> for T {
    fn borrow_mut(&mut self) -> &mut T {
        self
    }
}

impl<T> BorrowMut<T> for &mut T {
    fn borrow_mut(&mut self) -> &mut T {
        *self
    }
}

impl<T, const N: usize> BorrowMut<[T]> for [T; N] {
    fn borrow_mut(&mut self) -> &mut [T] {
        self
    }
}
