//! `Hash` and `BuildHasher`. Each type makes the same calls of a hasher as it does in `core`.

#[imported]
trait Hash {
    fn hash<H: Hasher>(&self, state: &mut H);

    fn hash_slice<H: Hasher>(items: &[Self], state: &mut H) {
        for item in items {
            <Self as Hash>::hash(item, state);
        }
    }
}

impl<T: Integer> Hash for T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let value = *self;
        match (T::IS_SIGNED, if T::IS_SIZE { 0 } else { T::WIDTH }) {
            (false, 8) => H::write_u8(state, value as u8),
            (false, 16) => H::write_u16(state, value as u16),
            (false, 32) => H::write_u32(state, value as u32),
            (false, 64) => H::write_u64(state, value as u64),
            (false, 128) => H::write_u128(state, value as u128),
            (false, _) => H::write_usize(state, value as usize),
            (true, 8) => H::write_i8(state, value as i8),
            (true, 16) => H::write_i16(state, value as i16),
            (true, 32) => H::write_i32(state, value as i32),
            (true, 64) => H::write_i64(state, value as i64),
            (true, 128) => H::write_i128(state, value as i128),
            (true, _) => H::write_isize(state, value as isize),
        }
    }

    fn hash_slice<H: Hasher>(items: &[T], state: &mut H) {
        H::write(state, intrinsic::native_bytes(items, items.len() as u32 * (T::WIDTH / 8)));
    }
}

/// What `intrinsic::native_bytes` has at an index.
fn native_byte<T: Integer>(numbers: &[T], index: u32) -> u8 {
    let size = T::WIDTH / 8;
    (*intrinsic::element(numbers, (index / size) as usize) >> (index % size * 8)) as u8
}

impl Hash for bool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_u8(state, *self as u8);
    }
}

impl Hash for char {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_u32(state, *self as u32);
    }
}

impl Hash for str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write(state, intrinsic::reborrow(self));
        H::write_u8(state, 0xff);
    }
}

impl<T: Hash> Hash for [T] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        H::write_usize(state, self.len());
        <T as Hash>::hash_slice(self, state);
    }
}

impl<T: Hash, const N: usize> Hash for [T; N] {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <[T] as Hash>::hash(self, state);
    }
}

impl<T: Hash> Hash for &T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <T as Hash>::hash(*self, state);
    }
}

impl<T: Hash> Hash for &mut T {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <T as Hash>::hash(*self, state);
    }
}

#[imported]
trait BuildHasher {
    type Hasher: Hasher;

    fn build_hasher(&self) -> Self::Hasher;

    fn hash_one<T: Hash>(&self, value: T) -> u64 {
        let mut hasher = Self::build_hasher(self);
        <T as Hash>::hash(&value, &mut hasher);
        Hasher::finish(&hasher)
    }
}

#[derive(Clone)]
pub struct BuildHasherDefault<H>(PhantomData<H>);

impl<H> BuildHasherDefault<H> {
    pub fn new() -> BuildHasherDefault<H> {
        BuildHasherDefault(PhantomData)
    }
}

impl<H> Default for BuildHasherDefault<H> {
    fn default() -> BuildHasherDefault<H> {
        Self::new()
    }
}

impl<H: Hasher> BuildHasher for BuildHasherDefault<H> {
    type Hasher = H;

    fn build_hasher(&self) -> H {
        Default::default()
    }
}
