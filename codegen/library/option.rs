//! `Option`.

#[derive(Clone, Copy, PartialEq, PartialOrd, Ord, Hash, Debug)]
pub enum Option<T> {
    None,
    Some(T),
}

impl<T> Default for Option<T> {
    fn default() -> Option<T> {
        None
    }
}

impl<T> Option<T> {
    pub fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }

    pub fn is_none(&self) -> bool {
        matches!(self, None)
    }

    pub fn is_some_and<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Some(value) => test(value),
            None => false,
        }
    }

    pub fn is_none_or<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        match self {
            Some(value) => test(value),
            None => true,
        }
    }

    pub fn as_ref(&self) -> Option<&T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub fn as_mut(&mut self) -> Option<&mut T> {
        match self {
            Some(value) => Some(value),
            None => None,
        }
    }

    pub fn as_slice(&self) -> &[T] {
        self.as_ref().map_or(&[][..], slice_from_ref)
    }

    pub fn unwrap(self) -> T {
        match self {
            Some(value) => value,
            None => panic!("called `Option::unwrap()` on a `None` value"),
        }
    }

    pub fn expect(self, message: &str) -> T {
        match self {
            Some(value) => value,
            None => panic!("{message}"),
        }
    }

    pub fn unwrap_or(self, default: T) -> T {
        match self {
            Some(value) => value,
            None => default,
        }
    }

    pub fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        match self {
            Some(value) => value,
            None => default(),
        }
    }

    pub fn unwrap_or_default(self) -> T {
        match self {
            Some(value) => value,
            None => T::default(),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, convert: F) -> Option<U> {
        match self {
            Some(value) => Some(convert(value)),
            None => None,
        }
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, convert: F) -> U {
        match self {
            Some(value) => convert(value),
            None => default,
        }
    }

    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, convert: F) -> U {
        match self {
            Some(value) => convert(value),
            None => default(),
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Option<T> {
        if let Some(value) = &self {
            look(value);
        }
        self
    }

    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error),
        }
    }

    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        match self {
            Some(value) => Ok(value),
            None => Err(error()),
        }
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        match self {
            Some(_) => other,
            None => None,
        }
    }

    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, next: F) -> Option<U> {
        match self {
            Some(value) => next(value),
            None => None,
        }
    }

    pub fn filter<F: FnOnce(&T) -> bool>(self, keep: F) -> Option<T> {
        match self {
            Some(value) if keep(&value) => Some(value),
            _ => None,
        }
    }

    pub fn or(self, other: Option<T>) -> Option<T> {
        match self {
            Some(_) => self,
            None => other,
        }
    }

    pub fn or_else<F: FnOnce() -> Option<T>>(self, other: F) -> Option<T> {
        match self {
            Some(_) => self,
            None => other(),
        }
    }

    pub fn xor(self, other: Option<T>) -> Option<T> {
        match (&self, &other) {
            (Some(_), None) => self,
            (None, _) => other,
            _ => None,
        }
    }

    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        match (self, other) {
            (Some(first), Some(second)) => Some((first, second)),
            _ => None,
        }
    }

    pub fn take(&mut self) -> Option<T> {
        let old = *self;
        *self = None;
        old
    }

    pub fn take_if<F: FnOnce(&mut T) -> bool>(&mut self, test: F) -> Option<T> {
        if self.as_mut().is_some_and(test) { self.take() } else { None }
    }

    pub fn replace(&mut self, value: T) -> Option<T> {
        let old = *self;
        *self = Some(value);
        old
    }

    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }

    pub fn get_or_insert_default(&mut self) -> &mut T {
        self.get_or_insert_with(|| T::default())
    }

    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, make: F) -> &mut T {
        if self.is_none() {
            *self = Some(make());
        }
        self.as_mut().unwrap()
    }
}

impl<T: Deref> Option<T> {
    pub fn as_deref(&self) -> Option<&T::Target> {
        self.as_ref().map(|value| &**value)
    }

    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target> {
        self.as_mut().map(|value| &mut **value)
    }
}

impl<T> Option<&T> {
    pub fn copied(self) -> Option<T> {
        match self {
            Some(value) => Some(*value),
            None => None,
        }
    }

    pub fn cloned(self) -> Option<T> {
        match self {
            Some(value) => Some(T::clone(value)),
            None => None,
        }
    }
}

impl<T> Option<&mut T> {
    pub fn copied(self) -> Option<T> {
        self.map(|value| *value)
    }

    pub fn cloned(self) -> Option<T> {
        self.map(|value| T::clone(value))
    }
}

impl<T> Option<Option<T>> {
    pub fn flatten(self) -> Option<T> {
        match self {
            Some(inner) => inner,
            None => None,
        }
    }
}

impl<T, U> Option<(T, U)> {
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        match self {
            Some((first, second)) => (Some(first), Some(second)),
            None => (None, None),
        }
    }
}

impl<T, E> Option<Result<T, E>> {
    pub fn transpose(self) -> Result<Option<T>, E> {
        match self {
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => Err(error),
            None => Ok(None),
        }
    }
}
