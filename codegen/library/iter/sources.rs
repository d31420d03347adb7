//! The functions of `core::iter`, and `Option` and `Result` as iterators.

#[derive(Clone)]
pub struct AtMostOne<T>(Option<T>);

impl<T> Iterator for AtMostOne<T> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        self.0.take()
    }

    fn next_back(&mut self) -> Option<T> {
        self.0.take()
    }

    fn len(&self) -> usize {
        self.0.is_some() as usize
    }

    fn drive<G: FnMut(T)>(self, is_fold: bool, each: G) {
        if let Some(item) = self.0 {
            each(item);
        }
    }
}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = AtMostOne<T>;

    fn into_iter(self) -> AtMostOne<T> {
        AtMostOne(self)
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = AtMostOne<T>;

    fn into_iter(self) -> AtMostOne<T> {
        AtMostOne(self.ok())
    }
}

impl<T> IntoIterator for &Option<T> {
    type Item = &T;
    type IntoIter = AtMostOne<&T>;

    fn into_iter(self) -> AtMostOne<&T> {
        self.iter()
    }
}

impl<T> IntoIterator for &mut Option<T> {
    type Item = &mut T;
    type IntoIter = AtMostOne<&mut T>;

    fn into_iter(self) -> AtMostOne<&mut T> {
        self.iter_mut()
    }
}

impl<T> Option<T> {
    pub fn iter_mut(&mut self) -> AtMostOne<&mut T> {
        AtMostOne(self.as_mut())
    }

    pub fn iter(&self) -> AtMostOne<&T> {
        AtMostOne(self.as_ref())
    }
}

impl<T, E> Result<T, E> {
    pub fn iter(&self) -> AtMostOne<&T> {
        AtMostOne(self.as_ref().ok())
    }

    pub fn iter_mut(&mut self) -> AtMostOne<&mut T> {
        AtMostOne(self.as_mut().ok())
    }
}

#[derive(Clone)]
pub struct Repeat<T>(T);

impl<T> Iterator for Repeat<T> {
    type Item = T;

    const IS_FUSED: bool = true;
    const IS_PURE: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        Some(<T as Clone>::clone(&self.0))
    }

    fn next_back(&mut self) -> Option<T> {
        Self::next(self)
    }

    fn len(&self) -> usize {
        ENDLESS
    }

    fn advance(&mut self, count: usize) -> usize {
        0
    }

    fn advance_back(&mut self, count: usize) -> usize {
        0
    }
}

#[derive(Clone)]
pub struct RepeatWith<T, F>(F);

impl<T, F> Iterator for RepeatWith<T, F> {
    type Item = T;

    const IS_FUSED: bool = true;
    const HAS_TRUSTED_LEN: bool = true;

    fn next(&mut self) -> Option<T> {
        Some((self.0)())
    }

    fn len(&self) -> usize {
        ENDLESS
    }
}

#[derive(Clone)]
pub struct FromFn<T, F>(F);

impl<T, F> Iterator for FromFn<T, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        (self.0)()
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    coming: Option<T>,
    step: F,
}

impl<T, F> Iterator for Successors<T, F> {
    type Item = T;

    const IS_FUSED: bool = true;

    fn next(&mut self) -> Option<T> {
        let item = self.coming?;
        self.coming = (self.step)(&item);
        Some(item)
    }
}

fn iter_empty<T>() -> AtMostOne<T> {
    AtMostOne(None)
}

fn iter_once<T>(item: T) -> AtMostOne<T> {
    AtMostOne(Some(item))
}

fn iter_repeat<T>(item: T) -> Repeat<T> {
    Repeat(item)
}

fn iter_repeat_n<T>(item: T, count: usize) -> Take<Repeat<T>> {
    Repeat(item).take(count)
}

fn iter_repeat_with<T, F: FnMut() -> T>(make: F) -> RepeatWith<T, F> {
    RepeatWith(make)
}

fn iter_from_fn<T, F: FnMut() -> Option<T>>(make: F) -> FromFn<T, F> {
    FromFn(make)
}

fn iter_successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, step: F) -> Successors<T, F> {
    Successors { coming: first, step }
}

fn iter_zip<A: IntoIterator, B: IntoIterator>(
    first: A,
    second: B,
) -> Zip<A::IntoIter, B::IntoIter> {
    Zip(A::into_iter(first), B::into_iter(second))
}

fn iter_chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(
    first: A,
    second: B,
) -> Chain<A::IntoIter, B::IntoIter> {
    A::into_iter(first).chain(second)
}

fn iter_once_with<T, F: FnOnce() -> T>(make: F) -> Take<RepeatWith<T, F>> {
    RepeatWith(make).take(1)
}
