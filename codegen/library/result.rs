//! `Result`.

#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Hash, Debug)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub fn is_ok(&self) -> bool {
        matches!(self, Ok(_))
    }

    pub fn is_err(&self) -> bool {
        matches!(self, Err(_))
    }

    pub fn is_ok_and<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Ok(value) => test(value),
            Err(_) => false,
        }
    }

    pub fn is_err_and<F: FnOnce(E) -> bool>(self, test: F) -> bool {
        match self {
            Ok(_) => false,
            Err(error) => test(error),
        }
    }

    pub fn ok(self) -> Option<T> {
        match self {
            Ok(value) => Some(value),
            Err(_) => None,
        }
    }

    pub fn err(self) -> Option<E> {
        match self {
            Ok(_) => None,
            Err(error) => Some(error),
        }
    }

    pub fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn unwrap(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!(
                "called `Result::unwrap()` on an `Err` value"
                    => "called `Result::unwrap()` on an `Err` value: {error:?}"
            ),
        }
    }

    pub fn expect(self, message: &str) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{message}" => "{message}: {error:?}"),
        }
    }

    pub fn unwrap_err(self) -> E {
        match self {
            Ok(value) => panic!(
                "called `Result::unwrap_err()` on an `Ok` value"
                    => "called `Result::unwrap_err()` on an `Ok` value: {value:?}"
            ),
            Err(error) => error,
        }
    }

    pub fn expect_err(self, message: &str) -> E {
        match self {
            Ok(value) => panic!("{message}" => "{message}: {value:?}"),
            Err(error) => error,
        }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Ok(value) => value,
            Err(_) => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => default(error),
        }
    }

    pub fn unwrap_or_default(self) -> T {
        match self {
            Ok(value) => value,
            Err(_) => T::default(),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, convert: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(convert(value)),
            Err(error) => Err(error),
        }
    }

    pub fn map_err<U, F: FnOnce(E) -> U>(self, convert: F) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(convert(error)),
        }
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, convert: F) -> U {
        match self {
            Ok(value) => convert(value),
            Err(_) => default,
        }
    }

    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, convert: F) -> U {
        match self {
            Ok(value) => convert(value),
            Err(error) => default(error),
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Result<T, E> {
        if let Ok(value) = &self {
            look(value);
        }
        self
    }

    pub fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Result<T, E> {
        if let Err(error) = &self {
            look(error);
        }
        self
    }

    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        match self {
            Ok(_) => other,
            Err(error) => Err(error),
        }
    }

    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, next: F) -> Result<U, E> {
        match self {
            Ok(value) => next(value),
            Err(error) => Err(error),
        }
    }

    pub fn or<U>(self, other: Result<T, U>) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(_) => other,
        }
    }

    pub fn or_else<U, F: FnOnce(E) -> Result<T, U>>(self, other: F) -> Result<T, U> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => other(error),
        }
    }
}

impl<T, E> Result<&T, E> {
    pub fn copied(self) -> Result<T, E> {
        match self {
            Ok(value) => Ok(*value),
            Err(error) => Err(error),
        }
    }

    pub fn cloned(self) -> Result<T, E> {
        match self {
            Ok(value) => Ok(T::clone(value)),
            Err(error) => Err(error),
        }
    }
}

impl<T, E> Result<Result<T, E>, E> {
    pub fn flatten(self) -> Result<T, E> {
        match self {
            Ok(inner) => inner,
            Err(error) => Err(error),
        }
    }
}

impl<T, E> Result<Option<T>, E> {
    pub fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(Some(value)) => Some(Ok(value)),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}
