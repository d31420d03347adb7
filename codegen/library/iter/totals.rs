//! Sums and products, and the types that `try_fold` works with.

trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

impl<T: Number> Sum<T> for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T {
        // The sum of no floats is -0, which leaves every other float as it is.
        items.fold(-0.0 as T, |total, item| total + item)
    }
}

impl<T: Number> Sum<&T> for T {
    fn sum<I: Iterator<Item = &T>>(items: I) -> T {
        items.fold(-0.0 as T, |total, item| total + *item)
    }
}

impl<T: Number> Product<T> for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(1u8 as T, |total, item| total * item)
    }
}

impl<T: Number> Product<&T> for T {
    fn product<I: Iterator<Item = &T>>(items: I) -> T {
        items.fold(1u8 as T, |total, item| total * *item)
    }
}

impl<T> Sum<Wrapping<T>> for Wrapping<T> {
    fn sum<I: Iterator<Item = Wrapping<T>>>(items: I) -> Wrapping<T> {
        items.fold(Wrapping(0), |total, item| total + item)
    }
}

impl<T> Sum<&Wrapping<T>> for Wrapping<T> {
    fn sum<I: Iterator<Item = &Wrapping<T>>>(items: I) -> Wrapping<T> {
        items.fold(Wrapping(0), |total, item| total + *item)
    }
}

impl<T> Product<Wrapping<T>> for Wrapping<T> {
    fn product<I: Iterator<Item = Wrapping<T>>>(items: I) -> Wrapping<T> {
        items.fold(Wrapping(1), |total, item| total * item)
    }
}

impl<T> Product<&Wrapping<T>> for Wrapping<T> {
    fn product<I: Iterator<Item = &Wrapping<T>>>(items: I) -> Wrapping<T> {
        items.fold(Wrapping(1), |total, item| total * *item)
    }
}

impl<A, T: Product<A>> Product<Option<A>> for Option<T> {
    fn product<I: Iterator<Item = Option<A>>>(items: I) -> Option<T> {
        items.map(|item| item.ok_or(())).product::<Result<T, ()>>().ok()
    }
}

impl<A, E, T: Product<A>> Product<Result<A, E>> for Result<T, E> {
    fn product<I: Iterator<Item = Result<A, E>>>(items: I) -> Result<T, E> {
        let mut failure: Option<E> = None;
        let total: T =
            items.map_while(|item| item.map_err(|error| failure = Some(error)).ok()).product();
        failure.map_or(Ok(total), Err)
    }
}

impl<A, T: Sum<A>> Sum<Option<A>> for Option<T> {
    fn sum<I: Iterator<Item = Option<A>>>(items: I) -> Option<T> {
        let mut is_whole = true;
        let total: T = items.inspect(|item| is_whole = item.is_some()).map_while(|item| item).sum();
        is_whole.then_some(total)
    }
}

impl<A, E, T: Sum<A>> Sum<Result<A, E>> for Result<T, E> {
    fn sum<I: Iterator<Item = Result<A, E>>>(items: I) -> Result<T, E> {
        let mut failure: Option<E> = None;
        let total: T =
            items.map_while(|item| item.map_err(|error| failure = Some(error)).ok()).sum();
        failure.map_or(Ok(total), Err)
    }
}

trait Try {
    #[internal]
    type Value;
    #[internal]
    fn value(self) -> Option<Self::Value>;
    #[internal]
    fn from_value(value: Self::Value) -> Self;
}

impl<T> Try for Option<T> {
    type Value = T;

    fn value(self) -> Option<T> {
        self
    }

    fn from_value(value: T) -> Option<T> {
        Some(value)
    }
}

impl<T, E> Try for Result<T, E> {
    type Value = T;

    fn value(self) -> Option<T> {
        self.ok()
    }

    fn from_value(value: T) -> Result<T, E> {
        Ok(value)
    }
}
