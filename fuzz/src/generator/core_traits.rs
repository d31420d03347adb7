//! The program's own impls of the traits of `core`.

use super::Generator;
use super::adapter::{BOTH, DOUBLE_ENDED, NONE, Traits};

const ITERATORS: &[&str] = &[
    // It calls its closure whenever it is asked, also at its end, and then goes on.
    "#[derive(Clone)] struct Gappy<F>(u32, F);",
    "impl<F: FnMut(u32) -> u32> Iterator for Gappy<F> { type Item = u32; fn next(&mut self) -> Option<u32> { self.0 += 1; let x = (self.1)(self.0 % 16); (self.0 % 5 != 0 && self.0 < 14).then_some(x % 16) } }",
    "#[derive(Clone)] struct Span<F>(u32, u32, F);",
    "impl<F: FnMut(u32) -> u32> Iterator for Span<F> { type Item = u32; fn next(&mut self) -> Option<u32> { (self.0 < self.1).then(|| { self.0 += 1; (self.2)(self.0) % 16 }) } fn size_hint(&self) -> (usize, Option<usize>) { (self.0..self.1).size_hint() } }",
    "impl<F: FnMut(u32) -> u32> DoubleEndedIterator for Span<F> { fn next_back(&mut self) -> Option<Self::Item> { (self.0 < self.1).then(|| { self.1 -= 1; (self.2)(self.1 + 1) % 16 }) } }",
    "impl<F: FnMut(u32) -> u32> ExactSizeIterator for Span<F> {}",
    // Its own methods agree with `next`.
    "#[derive(Clone)] struct Quick<I>(I);",
    "impl<I: Iterator> Iterator for Quick<I> { type Item = I::Item; fn next(&mut self) -> Option<I::Item> { self.0.next() } fn size_hint(&self) -> (usize, Option<usize>) { self.0.size_hint() } fn nth(&mut self, n: usize) -> Option<I::Item> { self.0.nth(n) } fn count(self) -> usize { self.0.count() } fn last(self) -> Option<I::Item> { self.0.last() } fn fold<B, F: FnMut(B, I::Item) -> B>(self, first: B, f: F) -> B { self.0.fold(first, f) } fn any<F: FnMut(I::Item) -> bool>(&mut self, f: F) -> bool { self.0.any(f) } }",
    "impl<I: DoubleEndedIterator> DoubleEndedIterator for Quick<I> { fn next_back(&mut self) -> Option<I::Item> { self.0.next_back() } fn nth_back(&mut self, n: usize) -> Option<I::Item> { self.0.nth_back(n) } fn rfold<B, F: FnMut(B, I::Item) -> B>(self, first: B, f: F) -> B { self.0.rfold(first, f) } }",
    "impl<I: ExactSizeIterator> ExactSizeIterator for Quick<I> {}",
];

const SOURCES: &[(&str, Traits)] = &[
    ("Gappy($K, [[|x: u32| $X]])", NONE),
    ("Span($K, $K + 4, [[|x: u32| $X]])", BOTH),
    ("Span($K, $K + 4, [[|x: u32| $X]])", BOTH),
    ("Quick($K..$K + 5)", BOTH),
    ("Quick(items.iter().skip($Z).step_by(2).copied())", BOTH),
    ("Quick(items.into_iter().chain($K..=3))", DOUBLE_ENDED),
    ("arrayvec::ArrayVec::from(items).into_iter()", BOTH),
    ("\"aé€😀z\"[($K as usize / 2).min(1)..].chars().map(|c| c as u32 % 16)", DOUBLE_ENDED),
];

const LENDERS: &[&str] = &[
    "struct Lent<T>(T, u32);",
    "impl<T> core::ops::Deref for Lent<T> { type Target = T; fn deref(&self) -> &T { &self.0 } }",
    "impl<T> core::ops::DerefMut for Lent<T> { fn deref_mut(&mut self) -> &mut T { self.1 += 1; &mut self.0 } }",
    "impl<T: AsRef<[u32]>> AsRef<[u32]> for Lent<T> { fn as_ref(&self) -> &[u32] { &self.0.as_ref()[1..] } }",
    "fn total(items: &[u32]) -> u32 { items.iter().fold(0, |all, x| all * 3 % 1000 + x) }",
    "fn total_of(items: impl AsRef<[u32]>) -> u32 { total(items.as_ref()) }",
    "fn bump(items: &mut [u32]) { items[0] = items[0] % 100 + 1;; }",
    "fn borrowed(value: impl core::borrow::Borrow<u32>) -> u32 { *value.borrow() }",
    "fn cut(items: &[u32], range: impl core::ops::RangeBounds<usize>) -> u32 { items.get((range.start_bound().cloned(), range.end_bound().cloned())).map_or(7, total) + range.contains(&2) as u32 }",
    "trait Holder { type Of<T>: core::ops::Deref<Target = T>; fn hold<T>(value: T) -> Self::Of<T>; }",
    "impl Holder for u8 { type Of<T> = Lent<T>; fn hold<T>(value: T) -> Lent<T> { Lent(value, 0) } }",
    "fn held<H: Holder>(items: [u32; 4]) -> u32 { let held: H::Of<[u32; 4]> = H::hold(items); held[1] + held.len() as u32 }",
];

const WRAPPINGS: &[&str] = &[
    "Lent(items, 0)",
    "Lent(&mut items, 0)",
    "Lent(Lent(items, 0), 0)",
    "Lent(&mut items[..], 0)",
];

/// Statements on `lent`, which leads to four `u32`s.
const LOANS: &[&str] = &[
    "lent[$Z % 4] ^= $K;",
    "lent[$Z % 4] = lent[0] % 50 + 1;",
    "lent.swap(0, $Z % 4);",
    "lent[1..].reverse();",
    "lent.iter_mut().for_each(|x| *x /= 2);",
    "bump(&mut lent[..]);",
    "(|| lent.rotate_left($Z % 4))();",
    "if let Some(x) = lent.get_mut($Z) { *x ^= 1; }",
    "trace = mix(trace, lent[$Z % 4] + lent.len() as u32);",
    "trace = mix(trace, total(&lent[..]));",
    "trace = mix(trace, total_of(&lent));",
    "trace = mix(trace, borrowed(&lent[1]) + borrowed(lent[2]));",
    "trace = mix(trace, cut(&lent[..], $Z..$Z) + cut(&lent[..], ..=$Z));",
    "trace = mix(trace, held::<u8>([lent[0], lent[3], p, q]));",
];

const HASHING: &[&str] = &[
    "use core::hash::{Hash, Hasher};",
    "struct Calls(u32);",
    "impl Hasher for Calls { fn finish(&self) -> u64 { 0 } fn write(&mut self, bytes: &[u8]) { self.0 = bytes.iter().fold(!self.0, |all, byte| all.wrapping_mul(31) ^ *byte as u32); } fn write_u16(&mut self, value: u16) { self.0 = self.0.rotate_left(7) ^ value as u32; } }",
    "fn hashed(value: impl Hash) -> u32 { let mut calls = Calls(0); value.hash(&mut calls); calls.0 }",
    "#[derive(Hash)] enum Key<T> { Empty, One(T), Named { id: u16 }, Unmade(String) }",
    "#[derive(Hash)] #[repr(i8)] enum Level { Low = -3, High }",
];

/// Each `$H` is another of these.
const HASHED: &[&str] = &[
    "$K",
    "$K as u8",
    "$K as i16 - 2",
    "$Z",
    "$K > 1",
    "[$K, $K]",
    "&[1i16, -2, 300][$Z % 4..]",
    "[\"é\", \"\", \"ab\"][$Z % 3]",
    "if $K < 2 { Level::Low } else { Level::High }",
    "($H, $H)",
    "[$H]",
    "($K < 2).then_some($H)",
    "match $K { 0 => Key::Empty, 1 => Key::Named { id: 9 }, _ => Key::One($H) }",
];

impl Generator {
    pub fn own_iterator_block(&mut self) {
        ITERATORS.iter().for_each(|item| self.require_item(item));
        self.adapt_one_of(SOURCES);
    }

    pub fn lending_block(&mut self) {
        LENDERS.iter().for_each(|item| self.require_item(item));
        let (input, wrapping) = (self.input(), self.pick(WRAPPINGS));
        self.line(format!("let mut items = [p, {input} % 97, q, 11];"));
        self.line(format!("let mut lent = {wrapping};"));
        self.steps_from(LOANS, 3, 7);
        self.mix_in("lent.1");
        self.mix_in("total(&lent[..])");
    }

    pub fn hash_block(&mut self) {
        HASHING.iter().for_each(|item| self.require_item(item));
        for _ in 0..self.between(1, 3) {
            let (mut value, mut budget) = ("$H".to_owned(), 4usize);
            while value.contains("$H") {
                let fitting = HASHED.iter().filter(|form| budget > 0 || !form.contains("$H"));
                value = value.replacen("$H", self.pick(&Vec::from_iter(fitting.copied())), 1);
                budget = budget.saturating_sub(1);
            }
            self.mix_in(&format!("hashed({value})"));
        }
    }

    /// Writes from `least` to `most` of the statements.
    pub fn steps_from(&mut self, statements: &[&str], least: usize, most: usize) {
        for _ in 0..self.between(least, most) {
            let statement = self.pick(statements);
            let line = self.with_smalls(statement);
            self.line(line);
        }
    }
}
