use super::small_pairs;
use sources::{Digits, Logged, Pairs, Tally, digest};
use twinkernel_tests::prelude::*;

#[gpu]
mod sources {
    use std::iter::{Copied, FusedIterator, Rev, Sum, Take};
    use std::ops::Range;

    pub fn digest(items: impl Iterator<Item = u32>) -> u32 {
        items.fold(1, |digest: u32, item| digest.wrapping_mul(31).wrapping_add(item))
    }

    /// Has only what the traits require.
    #[derive(Clone)]
    pub struct Digits(pub u32, pub u32);

    impl Iterator for Digits {
        type Item = u32;

        fn next(&mut self) -> Option<Self::Item> {
            self.1 = self.1.checked_sub(1)?;
            let digit = self.0 % 10;
            self.0 /= 10;
            Some(digit)
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1 as usize, Some(self.1 as usize))
        }
    }

    impl DoubleEndedIterator for Digits {
        fn next_back(&mut self) -> Option<u32> {
            self.1 = self.1.checked_sub(1)?;
            Some(self.0 / 10u32.pow(self.1) % 10)
        }
    }

    impl ExactSizeIterator for Digits {}
    impl FusedIterator for Digits {}

    /// Overrides what it can, and notes which method was called.
    pub struct Logged<'a>(pub Range<u32>, pub &'a mut u32);

    impl Logged<'_> {
        fn note(&mut self, method: u32) {
            *self.1 = self.1.wrapping_mul(11).wrapping_add(method);
        }
    }

    impl Iterator for Logged<'_> {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            self.note(1);
            self.0.next()
        }

        fn nth(&mut self, n: usize) -> Option<u32> {
            self.note(2);
            self.0.nth(n)
        }

        fn count(mut self) -> usize {
            self.note(3);
            self.0.len()
        }

        fn last(mut self) -> Option<u32> {
            self.note(4);
            self.0.next_back()
        }

        fn fold<B, F>(mut self, first: B, mut combine: F) -> B
        where
            F: FnMut(B, Self::Item) -> B,
        {
            self.note(5);
            self.0.fold(first, |total, item| combine(total, item))
        }

        fn find<P: FnMut(&u32) -> bool>(&mut self, test: P) -> Option<u32> {
            self.note(6);
            self.0.find(test)
        }
    }

    impl DoubleEndedIterator for Logged<'_> {
        fn next_back(&mut self) -> Option<u32> {
            self.note(7);
            self.0.next_back()
        }

        fn nth_back(&mut self, n: usize) -> Option<u32> {
            self.note(8);
            self.0.nth_back(n)
        }

        fn rfold<B, F: FnMut(B, u32) -> B>(mut self, first: B, combine: F) -> B {
            self.note(9);
            self.0.rfold(first, combine)
        }
    }

    /// An adapter of the user's own.
    pub struct Pairs<I>(pub I);

    impl<I: Iterator> Iterator for Pairs<I> {
        type Item = (I::Item, I::Item);

        fn next(&mut self) -> Option<Self::Item> {
            Some((self.0.next()?, self.0.next()?))
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            let (least, most) = self.0.size_hint();
            (least / 2, most.map(|most| most / 2))
        }
    }

    #[derive(Default)]
    pub struct Tally {
        pub counts: [u32; 5],
    }

    impl Extend<u32> for Tally {
        fn extend<I: IntoIterator<Item = u32>>(&mut self, items: I) {
            for item in items {
                self.counts[item as usize % 5] += 1;
            }
        }
    }

    impl FromIterator<u32> for Tally {
        fn from_iter<I: IntoIterator<Item = u32>>(items: I) -> Self {
            let mut tally = Self::default();
            tally.extend(items);
            tally
        }
    }

    impl<'a> Sum<&'a Tally> for Tally {
        fn sum<I: Iterator<Item = &'a Self>>(tallies: I) -> Self {
            tallies.flatten().collect()
        }
    }

    impl<'a> IntoIterator for &'a Tally {
        type Item = u32;
        type IntoIter = Take<Rev<Copied<std::slice::Iter<'a, u32>>>>;

        fn into_iter(self) -> Self::IntoIter {
            self.counts.iter().copied().rev().take(4)
        }
    }
}

#[gpu_kernel]
fn adapted(a: u32, b: u32) -> ([u32; 12], [(usize, Option<usize>); 4]) {
    let (digits, n) = (Digits(a * 7_654_321 + b, a % 9), b as usize);
    let (mut rest, mut looped) = (digits.clone(), 0);
    for digit in &mut rest {
        looped += digit;
        if digit == b {
            break;
        }
    }
    let tally: Tally = digits.clone().collect();
    let (small, large): (Tally, Tally) = digits.clone().partition(|digit| *digit < b);
    let whole: Option<Tally> = digits.clone().map(|digit| digit.checked_sub(1)).collect();
    let values = [
        looped * 10 + rest.len() as u32,
        digest(digits.clone().skip(1).step_by(n + 1).rev()),
        digest(digits.clone().enumerate().take(n).rev().map(|(i, x)| i as u32 * x)),
        digest(digits.clone().zip(0..b).rev().map(|(x, y)| x + y)),
        digest(digits.clone().cycle().take(n).flat_map(|x| Digits(x * 13, 2))),
        digest(Pairs(digits.clone().chain(0..b)).map(|(x, y)| x * y)),
        digits.clone().rposition(|digit| digit < 3).map_or(99, |at| at as u32),
        digits.clone().nth_back(n).or(digits.clone().max()).unwrap_or(99),
        u32::from(digits.clone().lt(0..b)) + digits.clone().rfind(|x| x % 2 == 0).unwrap_or(9) * 2,
        digest(tally.into_iter()),
        digest([small, large].iter().sum::<Tally>().into_iter()),
        whole.map_or(0, |tally| tally.counts[0] + 1),
    ];
    let hints = [
        Pairs(digits.clone().chain(0..=b)).size_hint(),
        digits.clone().filter(|digit| *digit > 3).skip(n).size_hint(),
        digits.clone().step_by(n + 1).zip([1, 2, 3].iter().peekable()).size_hint(),
        Logged(0..a, &mut 0).take(n).size_hint(),
    ];
    (values, hints)
}

#[test]
fn an_own_iterator_has_all_adapters() {
    check(Adapted::new, adapted, &small_pairs());
}

#[gpu_kernel]
fn overridden(a: u32, b: u32) -> ([u32; 14], [u32; 14]) {
    let (mut logs, n) = ([0; 14], b as usize);
    let [l0, l1, l2, l3, l4, l5, l6, l7, l8, l9, l10, l11, l12, l13] = &mut logs;
    let mut looped = 0;
    for item in Logged(0..a, l0).skip(n).step_by(2) {
        looped += item;
    }
    let mut resumed = Logged(0..a, l1);
    let results = [
        looped,
        resumed.find(|item| *item >= b).unwrap_or(99) + resumed.by_ref().sum::<u32>(),
        Logged(0..a, l2).find(|item| *item > b).unwrap_or(99),
        Logged(0..a, l3).map(|item| item * 3).filter(|item| item % 2 == 0).sum(),
        Logged(0..a, l4).skip(n).enumerate().count() as u32,
        Logged(0..a, l5).chain(1..b).peekable().last().unwrap_or(99),
        digest(Logged(0..a, l6).step_by(n + 1)),
        digest(Logged(0..a, l7).rev()),
        digest(Logged(0..a, l8).rev().skip(n).take(3)),
        Logged(0..a, l9).max().unwrap_or(99),
        digest(Logged(0..a, l10).skip_while(|item| *item < b)),
        Logged(0..a, l11).filter(|item| item % 3 == 2).next().unwrap_or(99),
        digest(Logged(0..a, l12).zip(0..b).map(|(x, y)| x * y)),
        Logged(0..a, l13).take(5).nth(n).unwrap_or(99),
    ];
    (results, logs)
}

#[test]
fn adapters_call_the_overridden_methods_that_those_of_core_call() {
    check(Overridden::new, overridden, &small_pairs());
}
