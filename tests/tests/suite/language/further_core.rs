use super::arrays;
use twinkernel_tests::prelude::*;

#[gpu]
mod counting {
    use std::cell::Cell;

    #[derive(Default)]
    pub struct Memo {
        pub calls: Cell<u32>,
        pub known: [Cell<Option<u32>>; 5],
    }

    impl Memo {
        /// It stays a call, unless its `&self` forbids a copy.
        #[cold]
        pub fn square(&self, x: u32) -> u32 {
            let known = &self.known[x as usize % 5];
            known.get().unwrap_or_else(|| {
                self.calls.update(|calls| calls + 1);
                known.set(Some(x * x));
                x * x
            })
        }
    }

    pub trait Graph {
        fn edges(&self, from: u32) -> impl Iterator<Item = u32>;

        fn two_steps(&self, from: u32) -> impl Iterator<Item = u32> {
            self.edges(from).flat_map(|near| self.edges(near))
        }
    }

    impl Graph for u32 {
        fn edges(&self, from: u32) -> impl Iterator<Item = u32> {
            (from..*self).step_by(3)
        }
    }

    impl Graph for [u32; 9] {
        fn edges(&self, from: u32) -> impl Iterator<Item = u32> {
            self.get(from as usize).copied().into_iter()
        }

        fn two_steps(&self, from: u32) -> impl Iterator<Item = u32> {
            from..from + 2
        }
    }

    pub fn reach(graph: impl Graph, from: u32) -> u32 {
        graph.two_steps(from).map(|far| far + 1).sum()
    }
}

#[gpu_kernel]
fn assorted(mut items: [u32; 9]) -> ([u32; 11], [u32; 9]) {
    use counting::{Graph, Memo, reach};
    use std::num::Saturating;
    use std::{array, cell::Cell, cmp, iter, mem, slice};
    let (memo, shared) = (Memo::default(), Cell::new(items[0]));
    let (add, double) = (|x| shared.set(shared.get() + x), || shared.replace(shared.get() * 2));
    items.iter().for_each(|item| add(memo.square(*item) + double() % 7));
    let (start, last) = (items[1] as usize % 4, (b'a' + items[2] as u8) as char);
    let (pairs, rest) = items[start..].as_chunks_mut::<2>();
    pairs.reverse();
    rest.fill(50);
    pairs[0] = [pairs[1][1], 40];
    slice::from_mut(&mut items[8])[0] += 1;
    array::from_mut(&mut items[7]).fill(2);
    let mut level = Saturating(items[3] as u8) * Saturating(40) - Saturating(items[4] as u8);
    level += 100;
    let [first, second] = [items[0], items[1]].map(|item| item.checked_sub(5));
    let results = [
        shared.take() + memo.calls.get() + shared.into_inner(),
        Cell::new(3).replace(items[0]),
        items[start..].as_rchunks::<5>().1.iter().map(|row| row[1] * row[4]).sum(),
        level.0.into(),
        cmp::min_by_key(items[2], items[5], |x| x % 3) * 100
            + cmp::max_by(items[2], items[5], |a, b| (a / 4).cmp(&(b / 4))),
        u32::from(mem::discriminant(&first) == mem::discriminant(&second)),
        (size_of_val(&items[start..]) + size_of_val(&items[0]) + first.as_slice().len()) as u32,
        ('b'..last).chain(('a'..=last).rev()).fold(0, |all, letter| all % 1000 * 3 + letter as u32),
        iter::once_with(|| items[6]).chain(second).sum(),
        reach(items[5] % 12, 1) * 100 + reach(items, items[6]),
        items.edges(3).chain(7u32.two_steps(items[0])).count() as u32,
    ];
    (results, items)
}

#[gpu_kernel]
fn owned_cell(start: u32) -> [u32; 5] {
    fn thrice(step: impl Fn() -> u32) -> u32 {
        step() + step() + step()
    }
    let own = std::cell::Cell::new(start);
    let next = move || own.replace(own.get() + 1);
    let (first, twin) = (next(), next.clone());
    let outer = move || twin() * 2;
    [first, next() + next(), outer() + outer(), thrice(&next), thrice(next)]
}

#[test]
fn a_closure_changes_the_cell_that_it_owns() {
    check(OwnedCell::new, owned_cell, &[0, 5]);
}

#[test]
fn cells_chunks_and_impl_trait_in_traits() {
    check(Assorted::new, assorted, &arrays());
}
