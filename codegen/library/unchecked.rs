//! The `unsafe` functions of `core`. A kernel checks what each assumes, and faults if it is untrue.

impl<T> [T] {
    pub fn get_unchecked<I: SliceIndex<T>>(&self, index: I) -> &I::Part {
        assert!(
            <I as SliceIndex<T>>::is_inside(&index, self.len()),
            "unchecked index out of bounds"
        );
        index.pick(self)
    }

    pub fn get_unchecked_mut<I: SliceIndex<T>>(&mut self, index: I) -> &mut I::Part {
        intrinsic::reborrow(self.get_unchecked(index))
    }

    pub fn split_at_unchecked(&self, middle: usize) -> (&[T], &[T]) {
        self.split_at(middle)
    }

    pub fn split_at_mut_unchecked(&mut self, middle: usize) -> (&mut [T], &mut [T]) {
        self.split_at_mut(middle)
    }
}

impl<T> Option<T> {
    pub fn unwrap_unchecked(self) -> T {
        self.expect("called `Option::unwrap_unchecked()` on a `None` value")
    }
}

impl<T, E> Result<T, E> {
    pub fn unwrap_unchecked(self) -> T {
        self.ok().expect("called `Result::unwrap_unchecked()` on an `Err` value")
    }

    pub fn unwrap_err_unchecked(self) -> E {
        self.expect_err("called `Result::unwrap_err_unchecked()` on an `Ok` value")
    }
}

impl<T: Integer> T {
    pub fn unchecked_add(self, other: T) -> T {
        self.checked_add(other).expect("`unchecked_add` overflows")
    }

    pub fn unchecked_sub(self, other: T) -> T {
        self.checked_sub(other).expect("`unchecked_sub` overflows")
    }

    pub fn unchecked_mul(self, other: T) -> T {
        self.checked_mul(other).expect("`unchecked_mul` overflows")
    }

    pub fn unchecked_shl(self, amount: u32) -> T {
        self.checked_shl(amount).expect("`unchecked_shl` overflows")
    }

    pub fn unchecked_shr(self, amount: u32) -> T {
        self.checked_shr(amount).expect("`unchecked_shr` overflows")
    }
}

impl<T: Signed> T {
    pub fn unchecked_neg(self) -> T {
        self.checked_neg().expect("`unchecked_neg` overflows")
    }
}

impl<T: Float> T {
    pub fn to_int_unchecked<U: Integer>(self) -> U {
        // The highest integer may round up as a float, but the power of two above it is exact.
        let above = (U::HIGHEST / 2 + 1) as T * 2.0;
        let whole = intrinsic::trunc(self);
        assert!(
            self.is_finite() & (whole >= U::LOWEST as T) & (whole < above),
            "`to_int_unchecked` of a number that does not fit the integer"
        );
        self as U
    }
}

impl char {
    pub fn from_u32_unchecked(code: u32) -> char {
        char_from_u32_unchecked(code)
    }
}

fn char_from_u32_unchecked(code: u32) -> char {
    char::from_u32(code).expect("invalid value for `char`")
}

fn unreachable_unchecked() -> ! {
    panic!("reached `unreachable_unchecked`")
}

fn assert_unchecked(condition: bool) {
    assert!(condition, "the condition of `assert_unchecked` is false");
}

fn mem_transmute<T, U>(value: T) -> U {
    intrinsic::transmute(value)
}

fn mem_zeroed<T>() -> T {
    intrinsic::zeroed()
}

fn ptr_read<T>(source: &T) -> T {
    *source
}

fn ptr_copy<T>(source: &T, target: &mut T, count: usize) {
    assert!(count <= 1, "`copy_nonoverlapping` goes past the value that it is given");
    if count == 1 {
        *target = *source;
    }
}

// `link/indexed/pointers.rs` writes calls of these.

fn ptr_reinterpret<E, T>(items: &[E]) -> T {
    intrinsic::transmute_start(items)
}

fn ptr_copy_to_slice<T>(source: &[T], target: &mut [T], count: usize) {
    target[..count].copy_from_slice(&source[..count]);
}

fn ptr_copy_to_number<T: Number>(source: &[u8], target: &mut T, count: usize) {
    let mut bytes = target.to_ne_bytes();
    ptr_copy_to_slice(source, &mut bytes, count);
    *target = T::from_ne_bytes(bytes);
}
