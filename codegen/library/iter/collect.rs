//! `FromIterator` and `Extend`.

trait FromIterator<A> {
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self;
}

trait Extend<A> {
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I);
}

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(items: I) {
        I::into_iter(items).for_each(|_| {});
    }
}

impl Extend<()> for () {
    fn extend<I: IntoIterator<Item = ()>>(&mut self, items: I) {
        I::into_iter(items).for_each(|_| {});
    }
}

impl<A, B, Left: Extend<A>, Right: Extend<B>> Extend<(A, B)> for (Left, Right) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, items: I) {
        I::into_iter(items).for_each(|(left, right)| {
            <Left as Extend<A>>::extend(&mut self.0, Some(left));
            <Right as Extend<B>>::extend(&mut self.1, Some(right));
        });
    }
}

impl<A, B, Left: Extend<A>, Right: Extend<B>> FromIterator<(A, B)> for (Left, Right) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(items: I) -> (Left, Right) {
        let mut sides: (Left, Right) = Default::default();
        <Self as Extend<(A, B)>>::extend(&mut sides, items);
        sides
    }
}

impl<A, T: FromIterator<A>> FromIterator<Option<A>> for Option<T> {
    fn from_iter<I: IntoIterator<Item = Option<A>>>(items: I) -> Option<T> {
        let results = I::into_iter(items).map(|item| item.ok_or(()));
        <Result<T, ()> as FromIterator<Result<A, ()>>>::from_iter(results).ok()
    }
}

impl<A, E, T: FromIterator<A>> FromIterator<Result<A, E>> for Result<T, E> {
    fn from_iter<I: IntoIterator<Item = Result<A, E>>>(items: I) -> Result<T, E> {
        let mut failure: Option<E> = None;
        let values =
            I::into_iter(items).map_while(|item| item.map_err(|error| failure = Some(error)).ok());
        let whole = <T as FromIterator<A>>::from_iter(values);
        failure.map_or(Ok(whole), Err)
    }
}
