use super::{arrays, small_pairs};
use twinkernel_tests::prelude::*;

#[gpu]
mod lending {
    use std::borrow::{Borrow, BorrowMut};
    use std::ops::{Bound, Deref, DerefMut, RangeBounds};

    /// Counts how often it was lent for a change.
    pub struct Tracked<T> {
        pub value: T,
        pub changes: u32,
    }

    impl<T> Deref for Tracked<T> {
        type Target = T;

        fn deref(&self) -> &T {
            &self.value
        }
    }

    impl<T> DerefMut for Tracked<T> {
        fn deref_mut(&mut self) -> &mut Self::Target {
            self.changes += 1;
            &mut self.value
        }
    }

    pub struct Prefix(pub [u32; 6], pub usize);

    impl Deref for Prefix {
        type Target = [u32];

        fn deref(&self) -> &[u32] {
            &self.0[..self.1]
        }
    }

    impl DerefMut for Prefix {
        fn deref_mut(&mut self) -> &mut [u32] {
            &mut self.0[..self.1]
        }
    }

    impl AsRef<[u32]> for Prefix {
        fn as_ref(&self) -> &[u32] {
            self
        }
    }

    pub struct Point {
        pub x: u32,
    }

    impl Point {
        /// Not `Borrow`'s, which the kernels do not import.
        pub fn borrow(&self) -> u32 {
            self.x + 100
        }
    }

    pub fn tracked<T>(value: T) -> Tracked<T> {
        Tracked { value, changes: 0 }
    }

    pub fn total(items: impl AsRef<[u32]>) -> u32 {
        items.as_ref().iter().sum()
    }

    pub fn clear_first<S: Default + AsMut<[u32]>>(first: u32) -> S {
        let mut seed = S::default();
        seed.as_mut()[0] = first;
        seed
    }

    pub fn doubled<P: DerefMut<Target = u32>>(mut place: P) -> u32 {
        *place *= 2;
        place.count_ones()
    }

    pub fn added<B: Borrow<u32>>(mut to: impl BorrowMut<u32>, items: [B; 2]) -> u32 {
        *to.borrow_mut() += items[0].borrow() + *items[1].borrow();
        *to.borrow()
    }

    pub fn within(items: &[u32], range: impl RangeBounds<usize>) -> u32 {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(start) => start + 1,
            Bound::Unbounded => 0,
        };
        let part = items.get((range.start_bound().cloned(), range.end_bound().cloned()));
        part.map_or(999, |part| part.iter().sum()) * 100
            + start as u32 * 2
            + range.contains(&3) as u32
    }
}

#[gpu_kernel]
fn lent(items: [u32; 6]) -> ([u32; 16], [u32; 6]) {
    use lending::{Point, Prefix, added, clear_first, doubled, total, tracked, within};
    use std::ops::Bound::{Excluded, Unbounded};
    fn last(items: &[u32]) -> u32 {
        items[items.len() - 1]
    }
    fn bump(value: &mut u32) {
        *value += 1;
    }
    let (a, b) = (items[0] as usize, items[1] as usize);
    let mut list = tracked(Prefix(items, a % 5 + 2));
    list.sort();
    list[1] += list[0];
    list[1..].reverse();
    let mut change = || list.swap(0, 1);
    change();
    let (mut point, mut number) = (tracked(tracked(Point { x: items[2] })), items[3]);
    point.x += 1;
    let mut far = tracked(&mut number);
    **far += 1;
    bump(*far);
    bump(&mut far);
    let seen = **far;
    let [first, ..] = **list else { unreachable!() };
    let results = [
        list.changes,
        last(&list) + list.len() as u32 * 10 + first * 100,
        point.changes * 10 + point.value.changes + point.x * 100,
        far.changes * 100 + seen,
        (&mut point.value.value).borrow(),
        total(&*list) + total(items) + total(&items[1..]),
        total(clear_first::<[u32; 5]>(items[4])),
        doubled(tracked(items[5])) + doubled(&mut number),
        added(&mut number, [&items[0], &items[1]]) + added(1, [items[2], 2]),
        Some(Prefix(items, 3)).as_deref().map_or(0, last),
        within(&items, a..b),
        within(&items, a..=b),
        within(&items, ..b) + within(&items, ..),
        within(&items, a..) + within(&items, ..=a),
        within(&items, (Excluded(a), Unbounded)),
        number,
    ];
    (results, list.value.0)
}

#[test]
fn deref_as_ref_borrow_and_range_bounds() {
    check(Lent::new, lent, &arrays());
}

#[gpu]
mod hashing {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

    /// Depends on how the bytes are cut into calls, and on which methods are called.
    #[derive(Default)]
    pub struct Recorder(u32);

    impl Hasher for Recorder {
        fn finish(&self) -> u64 {
            self.0.into()
        }

        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0 ^ 1, |sum, byte| sum.wrapping_mul(31) ^ *byte as u32);
        }

        fn write_u32(&mut self, value: u32) {
            self.0 = self.0.rotate_left(5) ^ value;
        }
    }

    #[derive(Hash)]
    pub enum Shape<T> {
        Dot,
        Line(T, char),
        Box { sides: [i16; 3] },
    }

    #[derive(Hash)]
    #[repr(u8)]
    pub enum Code {
        Low = 7,
        High = 200,
    }

    #[derive(Hash)]
    pub enum Only {
        One(bool),
    }

    pub struct Unordered(pub u8, pub u8);

    impl Hash for Unordered {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.min(self.1).hash(state);
            state.write_i32(self.0.max(self.1).into());
        }
    }

    pub fn recorded(value: impl Hash) -> u64 {
        BuildHasherDefault::<Recorder>::default().hash_one(value)
    }

    pub fn by_default<T: Hash + ?Sized>(value: &T) -> u64 {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        hasher.finish()
    }
}

#[gpu_kernel]
fn hashed(a: u32, b: u32) -> [u64; 8] {
    use hashing::{Code, Only, Shape, Unordered, by_default, recorded};
    let shape = match a % 3 {
        0 => Shape::Dot,
        1 => Shape::Line(b as u64, 'é'),
        _ => Shape::Box { sides: [-1, a as i16, 300] },
    };
    let (words, code) = ([a << 20, b, 77], if a < b { Code::Low } else { Code::High });
    [
        recorded(&shape),
        recorded((code, Only::One(a == b), a.cmp(&b))),
        recorded(&words[..b as usize % 4]),
        recorded([Unordered(a as u8, b as u8), Unordered(9, 1)]),
        recorded((a.checked_sub(b), a..=b, [a as usize, 5], -(a as i8))),
        recorded("näme"),
        by_default(&shape),
        by_default(&b"a longer run of bytes"[a as usize..]),
    ]
}

#[test]
fn hash_makes_the_calls_that_it_makes_in_std() {
    check(Hashed::new, hashed, &small_pairs());
}

#[gpu]
mod converting {
    use std::convert::Infallible;
    use std::iter::Product;

    #[derive(Clone, Copy, PartialEq)]
    pub struct Even(pub u32);

    impl TryFrom<u32> for Even {
        type Error = Failure;

        fn try_from(value: u32) -> Result<Self, Self::Error> {
            if value % 2 == 0 { Ok(Self(value)) } else { Err(Failure::Odd(value)) }
        }
    }

    impl From<bool> for Even {
        fn from(value: bool) -> Self {
            Self(2 * value as u32)
        }
    }

    impl Product for Even {
        fn product<I: Iterator<Item = Self>>(items: I) -> Self {
            Self(items.map(|even| even.0 + 2).product())
        }
    }

    /// No kernel makes the variants that need the heap.
    #[derive(Clone, PartialEq)]
    #[allow(dead_code)]
    pub enum Failure {
        Odd(u32),
        Text(String),
        Many { causes: Vec<Failure> },
    }

    impl From<Infallible> for Failure {
        fn from(never: Infallible) -> Self {
            match never {}
        }
    }

    impl From<std::io::Error> for Failure {
        fn from(error: std::io::Error) -> Self {
            Self::Text(error.to_string())
        }
    }

    impl std::fmt::Binary for Even {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            std::fmt::Binary::fmt(&self.0, f)
        }
    }

    pub fn even<T: TryInto<Even, Error: Into<Failure>>>(value: T) -> Result<Even, Failure> {
        value.try_into().map_err(Into::into)
    }

    pub fn shown<T: std::fmt::Binary>(value: T) -> Result<T, String> {
        Ok(value)
    }

    pub trait Family {
        type Of<T>: AsRef<[T]>;
        type Part<'a>: Iterator<Item = u32>;

        fn fill<T: Copy>(value: T) -> Self::Of<T>;
        fn part<'a>(items: &'a Self::Of<u32>) -> Self::Part<'a>;
    }

    pub struct Times<const N: usize>;

    impl<const N: usize> Family for Times<N> {
        type Of<T> = [T; N];
        type Part<'a> = std::iter::Copied<std::slice::Iter<'a, u32>>;

        fn fill<T: Copy>(value: T) -> [T; N] {
            [value; N]
        }

        fn part<'a>(items: &'a [u32; N]) -> Self::Part<'a> {
            items[1..].iter().copied()
        }
    }

    pub fn filled<F: Family>(value: u32) -> u32 {
        let (flags, items): (F::Of<bool>, <F as Family>::Of<u32>) = (F::fill(true), F::fill(value));
        F::part(&items).sum::<u32>() + flags.as_ref().len() as u32
    }
}

#[gpu_kernel]
#[allow(redundant_semicolons)]
#[rustfmt::skip]
fn converted(a: u32, b: u32) -> [u32; 5] {
    use converting::{Even, Failure, Times, even, filled, shown};
    let product: Result<Even, Failure> = [a, b].into_iter().map(even).product();;
    let code = match product.clone() {
        Ok(even) => even.0,
        Err(Failure::Odd(odd)) => odd,
        Err(Failure::Text(_) | Failure::Many { .. }) => 0,
    };
    let flow = (a..20).try_fold(0, |sum, x| {
        if sum > b { std::ops::ControlFlow::Break(x) } else { std::ops::ControlFlow::Continue(sum + x) }
    });
    [
        code,
        u32::from(product == Err(Failure::Odd(3))),
        even(a < b).map_or(9, |even| shown(even).map_or(8, |even| even.0)),
        filled::<Times<3>>(a) + filled::<Times<6>>(b),
        flow.break_value().unwrap_or(99),
    ]
}

#[test]
fn conversions_generic_associated_types_and_types_that_are_never_made() {
    check(Converted::new, converted, &small_pairs());
}
