//! `core::mem`.

fn mem_swap<T>(first: &mut T, second: &mut T) {
    (*first, *second) = (*second, *first);
}

fn mem_replace<T>(place: &mut T, new: T) -> T {
    let old = *place;
    *place = new;
    old
}

fn mem_take<T>(place: &mut T) -> T {
    mem_replace(place, Default::default())
}

fn mem_drop<T>(_: T) {}

fn mem_size_of<T>() -> usize {
    intrinsic::size_of::<T>()
}

fn mem_size_of_val<T: Measured>(value: &T) -> usize {
    T::byte_len(value)
}

trait Measured {
    #[internal]
    fn byte_len(&self) -> usize;
}

impl<T> Measured for [T] {
    fn byte_len(&self) -> usize {
        self.len() * mem_size_of::<T>()
    }
}

impl Measured for str {
    fn byte_len(&self) -> usize {
        self.len()
    }
}

impl<T> Measured for T {
    fn byte_len(&self) -> usize {
        mem_size_of::<T>()
    }
}

pub struct Discriminant<T>(u32);

fn mem_discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant(intrinsic::rank(value))
}

impl<T> PartialEq<Discriminant<T>> for Discriminant<T> {
    fn eq(&self, other: &Discriminant<T>) -> bool {
        self.0 == other.0
    }
}
