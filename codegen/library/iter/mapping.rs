//! Adapters that change each item. One that makes a new type of item has it as a parameter.

#[derive(Clone)]
pub struct Map<I, F, B> {
    inner: I,
    convert: F,
}

impl<I, F, B> Iterator for Map<I, F, B> {
    type Item = B;

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;
    const IS_RANDOM_ACCESS: bool = I::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<B> {
        Some((self.convert)(I::next(&mut self.inner)?))
    }

    fn next_back(&mut self) -> Option<B> {
        Some((self.convert)(I::next_back(&mut self.inner)?))
    }

    fn len(&self) -> usize {
        I::len(&self.inner)
    }

    fn at(&self, index: usize) -> B {
        (self.convert)(I::at(&self.inner, index))
    }

    fn drive<G: FnMut(B)>(self, is_fold: bool, each: G) {
        I::drive(self.inner, is_fold, |item| each((self.convert)(item)));
    }

    fn drive_back<G: FnMut(B)>(self, each: G) {
        I::drive_back(self.inner, |item| each((self.convert)(item)));
    }
}

/// `copied` or `cloned`. They differ, since kernels may not see the `Clone` of a type that is `Copy`.
#[derive(Clone)]
pub struct Referents<I, T, H>(I);

struct ByCopy;
struct ByClone;

impl<I, T> Referents<I, T, ByCopy> {
    fn of(item: &T) -> T {
        *item
    }
}

impl<I, T> Referents<I, T, ByClone> {
    fn of(item: &T) -> T {
        <T as Clone>::clone(item)
    }
}

impl<I, T, H> Iterator for Referents<I, T, H> {
    type Item = T;

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;
    const IS_RANDOM_ACCESS: bool = I::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<T> {
        Some(Self::of(I::next(&mut self.0)?))
    }

    fn next_back(&mut self) -> Option<T> {
        Some(Self::of(I::next_back(&mut self.0)?))
    }

    fn len(&self) -> usize {
        I::len(&self.0)
    }

    fn at(&self, index: usize) -> T {
        Self::of(I::at(&self.0, index))
    }

    fn advance(&mut self, count: usize) -> usize {
        I::advance(&mut self.0, count)
    }

    fn advance_back(&mut self, count: usize) -> usize {
        I::advance_back(&mut self.0, count)
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        Some(Self::of(I::nth(&mut self.0, skipped)?))
    }

    fn drive<G: FnMut(T)>(self, is_fold: bool, each: G) {
        I::drive(self.0, is_fold, |item| each(Self::of(item)));
    }

    fn drive_back<G: FnMut(T)>(self, each: G) {
        I::drive_back(self.0, |item| each(Self::of(item)));
    }
}

#[derive(Clone)]
pub struct Inspect<I, F> {
    inner: I,
    look: F,
}

impl<I, F> Iterator for Inspect<I, F> {
    type Item = I::Item;

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED;

    fn next(&mut self) -> Option<I::Item> {
        Some(self.seen(I::next(&mut self.inner)?))
    }

    fn next_back(&mut self) -> Option<I::Item> {
        Some(self.seen(I::next_back(&mut self.inner)?))
    }

    fn len(&self) -> usize {
        I::len(&self.inner)
    }

    fn at(&self, index: usize) -> I::Item {
        self.seen(I::at(&self.inner, index))
    }

    fn drive<G: FnMut(I::Item)>(self, is_fold: bool, each: G) {
        I::drive(self.inner, is_fold, |item| each(self.seen(item)));
    }

    fn drive_back<G: FnMut(I::Item)>(self, each: G) {
        I::drive_back(self.inner, |item| each(self.seen(item)));
    }
}

impl<I, F> Inspect<I, F> {
    fn seen(&self, item: I::Item) -> I::Item {
        (self.look)(&item);
        item
    }
}

#[derive(Clone)]
pub struct Enumerate<I> {
    inner: I,
    count: usize,
}

impl<I> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);

    const IS_FUSED: bool = I::IS_FUSED;
    const IS_INDEXED: bool = I::IS_INDEXED;
    const IS_PURE: bool = I::IS_PURE;
    const HAS_TRUSTED_LEN: bool = I::HAS_TRUSTED_LEN;
    const IS_RANDOM_ACCESS: bool = I::IS_RANDOM_ACCESS;

    fn next(&mut self) -> Option<(usize, I::Item)> {
        let item = I::next(&mut self.inner)?;
        self.count += 1;
        Some((self.count - 1, item))
    }

    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = I::next_back(&mut self.inner)?;
        Some((self.count + I::len(&self.inner), item))
    }

    fn len(&self) -> usize {
        I::len(&self.inner)
    }

    fn at(&self, index: usize) -> (usize, I::Item) {
        (self.count + index, I::at(&self.inner, index))
    }

    fn advance(&mut self, count: usize) -> usize {
        let missing = I::advance(&mut self.inner, count);
        self.count += count - missing;
        missing
    }

    fn advance_back(&mut self, count: usize) -> usize {
        I::advance_back(&mut self.inner, count)
    }

    fn nth(&mut self, skipped: usize) -> Option<(usize, I::Item)> {
        let item = I::nth(&mut self.inner, skipped)?;
        self.count += skipped + 1;
        Some((self.count - 1, item))
    }

    fn nth_back(&mut self, skipped: usize) -> Option<(usize, I::Item)> {
        let item = I::nth_back(&mut self.inner, skipped)?;
        Some((self.count + I::len(&self.inner), item))
    }

    fn drive_in_turn<G: FnMut((usize, I::Item))>(self, is_fold: bool, each: G) {
        let mut count = self.count;
        I::drive(self.inner, is_fold, |item| {
            each((count, item));
            count += 1;
        });
    }
}

#[derive(Clone)]
pub struct Scan<I, S, F, B> {
    inner: I,
    state: S,
    step: F,
}

impl<I, S, F, B> Iterator for Scan<I, S, F, B> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        let item = I::next(&mut self.inner)?;
        (self.step)(&mut self.state, item)
    }

    fn drive<G: FnMut(B)>(self, is_fold: bool, each: G) {
        let mut state = self.state;
        I::map_while(self.inner, |item| (self.step)(&mut state, item)).drive(false, each);
    }
}
