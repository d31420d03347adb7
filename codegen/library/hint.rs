//! The safe functions of `core::hint`, which promise nothing.

fn black_box<T>(value: T) -> T {
    value
}

fn hint_nothing() {}
