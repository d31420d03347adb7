//! `Cell`. Lowering gives storage to whatever holds one, even if that is not `mut`.

#[derive(Clone, Default, PartialEq, PartialOrd, Ord)]
pub struct Cell<T>(T);

impl<T> Cell<T> {
    pub fn new(value: T) -> Cell<T> {
        Cell(value)
    }

    pub fn get(&self) -> T {
        self.0
    }

    pub fn set(&self, value: T) {
        self.0 = value;
    }

    pub fn replace(&self, value: T) -> T {
        mem_replace(&mut self.0, value)
    }

    pub fn take(&self) -> T {
        mem_take(&mut self.0)
    }

    pub fn swap(&self, other: &Cell<T>) {
        mem_swap(&mut self.0, &mut other.0);
    }

    pub fn update<F: FnOnce(T) -> T>(&self, change: F) {
        self.0 = change(self.0);
    }

    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }

    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> From<T> for Cell<T> {
    fn from(value: T) -> Cell<T> {
        Cell(value)
    }
}
