//! Atomics.

pub struct Atomic<T>(T);

pub type AtomicU32 = Atomic<u32>;
pub type AtomicI32 = Atomic<i32>;
pub type AtomicU64 = Atomic<u64>;
pub type AtomicI64 = Atomic<i64>;
pub type AtomicF32 = Atomic<f32>;
pub type AtomicF64 = Atomic<f64>;

#[derive(Clone, Copy)]
pub enum AtomicOrdering {
    Relaxed,
}

impl<T> Atomic<T> {
    pub fn load(&self, _: AtomicOrdering) -> T {
        intrinsic::atomic_load(self)
    }

    pub fn store(&self, value: T, _: AtomicOrdering) {
        intrinsic::atomic_store(self, value)
    }

    pub fn swap(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_swap(self, value)
    }

    pub fn fetch_add(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_add(self, value)
    }

    pub fn fetch_sub(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_sub(self, value)
    }

    pub fn fetch_min(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_min(self, value)
    }

    pub fn fetch_max(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_max(self, value)
    }

    pub fn fetch_and(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_and(self, value)
    }

    pub fn fetch_or(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_or(self, value)
    }

    pub fn fetch_xor(&self, value: T, _: AtomicOrdering) -> T {
        intrinsic::atomic_xor(self, value)
    }

    pub fn compare_exchange(
        &self,
        current: T,
        new: T,
        _: AtomicOrdering,
        _: AtomicOrdering,
    ) -> Result<T, T> {
        self.exchange(current, new)
    }

    pub fn compare_exchange_weak(
        &self,
        current: T,
        new: T,
        _: AtomicOrdering,
        _: AtomicOrdering,
    ) -> Result<T, T> {
        self.exchange(current, new)
    }

    pub fn fetch_update<F: FnMut(T) -> Option<T>>(
        &self,
        _: AtomicOrdering,
        _: AtomicOrdering,
        update: F,
    ) -> Result<T, T> {
        let mut seen = intrinsic::atomic_load(self);
        while let Some(new) = update(seen) {
            match self.exchange(seen, new) {
                Ok(old) => return Ok(old),
                Err(other) => seen = other,
            }
        }
        Err(seen)
    }
}

impl<T: Integer> Atomic<T> {
    fn exchange(&self, current: T, new: T) -> Result<T, T> {
        let old = intrinsic::atomic_compare_exchange(self, current, new);
        if old == current { Ok(old) } else { Err(old) }
    }
}

impl<T: Float> Atomic<T> {
    fn exchange(&self, current: T, new: T) -> Result<T, T> {
        let old = intrinsic::atomic_compare_exchange(self, current, new);
        if old.to_bits() == current.to_bits() { Ok(old) } else { Err(old) }
    }
}
