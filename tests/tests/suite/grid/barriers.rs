//! Barriers among the rest of the language.

use super::assert_clean;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use twinkernel_tests::prelude::*;

#[gpu]
mod team {
    use twinkernel::Thread;

    /// A workgroup and its scratch memory.
    pub struct Team<'a, T> {
        pub t: Thread,
        pub slots: &'a mut [T],
    }

    impl<T: Copy> Team<'_, T> {
        /// Combines every thread's value, and gives all of them the result.
        pub fn reduce(&mut self, value: T, combine: impl Fn(T, T) -> T) -> T {
            let own = self.t.local_index();
            self.slots[own] = value;
            let mut len = self.slots.len();
            while len > 1 {
                self.t.barrier();
                let half = len.div_ceil(2);
                if own + half < len {
                    self.slots[own] = combine(self.slots[own], self.slots[own + half]);
                }
                len = half;
            }
            self.t.uniform_load(&self.slots[0])
        }
    }
}

/// Halves a workgroup's values until their sum is small, and counts the rounds.
#[gpu_kernel(workgroup_size(6))]
fn settle(t: Thread, values: &mut [u32], rounds: &mut [u32], #[shared] scratch: &mut [u32; 8]) {
    let mut team = team::Team { t, slots: &mut scratch[1..7] };
    let mut value = values.get(t.index()).copied().unwrap_or(0);
    if team.reduce(value, u32::max) == 0 {
        return;
    }
    let mut count = 0;
    while team.reduce(value, |a, b| a + b) > 10 {
        (value, count) = (value / 2, count + 1);
    }
    if t.in_grid() {
        (values[t.index()], rounds[t.index()]) = (value, count);
    }
}

#[test]
fn a_uniform_load_steers_the_barriers_of_a_generic_method() {
    let values = [[0; 6], [1; 6], [900, 0, 5, 77, 3, 1], [0, 0, 0, 0, 0, 1 << 20]].concat();
    let values = [values, vec![40, 50]].concat();
    let (mut settled, mut rounds) = (values.clone(), vec![99; values.len()]);
    for (values, rounds) in settled.chunks_mut(6).zip(rounds.chunks_mut(6)).skip(1) {
        rounds.fill(0);
        while values.iter().sum::<u32>() > 10 {
            values.iter_mut().for_each(|value| *value /= 2);
            rounds.iter_mut().for_each(|count| *count += 1);
        }
    }
    let input = SettleInput { launch: values.len().into(), rounds: vec![99; values.len()], values };
    on_every_backend(|context| {
        let output = Settle::new(context).execute(input.clone()).wait().unwrap();
        assert_eq!((&output.values, &output.rounds), (&settled, &rounds));
        assert_clean(Settle::new(context).verify(std::slice::from_ref(&input)));
    });
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    Rotate(usize),
    Mirror,
    SkipIfGroup(usize),
    StopIfGroup(usize),
}

/// Threads trade values through the buffer itself, and keep a private history across barriers.
#[gpu_kernel(workgroup_size(12))]
fn dance(t: Thread, moves: &[Move], places: &mut [u32]) {
    let (own, row) = (t.local_index(), &mut places[t.group_index() * 12..][..12]);
    let mut history = [0; 3];
    'moves: for (turn, step) in moves.iter().enumerate() {
        for _ in 0..=turn % 2 {
            let from = match *step {
                Move::Rotate(by) => (own + by) % 12,
                Move::Mirror => 11 - own,
                Move::SkipIfGroup(group) if group == t.group_index() => continue 'moves,
                Move::StopIfGroup(group) if group == t.group_index() => break 'moves,
                _ => own ^ 1,
            };
            let taken = row[from];
            t.barrier();
            row[own] = taken;
            history[taken as usize % 3] += taken;
            t.barrier();
        }
    }
    row[own] += 100 * history.into_iter().max().unwrap();
}

fn dance_in_turn(group: usize, moves: &[Move]) -> [u32; 12] {
    let mut row: [u32; 12] = std::array::from_fn(|own| (group * 12 + own) as u32);
    let mut histories = [[0; 3]; 12];
    let turns = moves.iter().take_while(|&&step| step != Move::StopIfGroup(group)).enumerate();
    for (turn, step) in turns.filter(|&(_, &step)| step != Move::SkipIfGroup(group)) {
        for _ in 0..=turn % 2 {
            match *step {
                Move::Rotate(by) => row.rotate_left(by),
                Move::Mirror => row.reverse(),
                _ => row.chunks_mut(2).for_each(<[u32]>::reverse),
            }
            (0..12).for_each(|own| histories[own][row[own] as usize % 3] += row[own]);
        }
    }
    std::array::from_fn(|own| row[own] + 100 * histories[own].into_iter().max().unwrap())
}

#[test]
fn a_barrier_orders_buffers_whatever_path_a_workgroup_takes() {
    use Move::{Mirror, Rotate, SkipIfGroup, StopIfGroup};
    let moves =
        vec![Mirror, Rotate(5), SkipIfGroup(1), Rotate(1), StopIfGroup(2), Mirror, Rotate(7)];
    let expected: Vec<_> = (0..4).flat_map(|group| dance_in_turn(group, &moves)).collect();
    let input = DanceInput { launch: 48.into(), moves, places: (0..48).collect() };
    on_every_backend(|context| {
        assert_eq!(Dance::new(context).execute(input.clone()).wait().unwrap().places, expected);
    });
}

/// Workgroups take batches of jobs from a queue until it is empty.
#[gpu_kernel(workgroup_size(4))]
fn drain(t: Thread, next: &[AtomicU32], jobs: &mut [u32], #[shared] taken: &mut [usize; 1]) {
    loop {
        if t.local_index() == 0 {
            taken[0] = next[0].fetch_add(4, Relaxed) as usize;
        }
        let first = t.uniform_load(&taken[0]);
        if first >= jobs.len() {
            break;
        }
        if let Some(job) = jobs.get_mut(first + t.local_index()) {
            *job = collatz_steps(*job);
        }
    }
}

#[gpu_kernel]
fn collatz_steps(mut number: u32) -> u32 {
    let mut steps = 0;
    while number != 1 {
        number = if number.is_multiple_of(2) { number / 2 } else { 3 * number + 1 };
        steps += 1;
    }
    steps
}

#[test]
fn workgroups_drain_a_queue_with_a_map_kernel_as_their_helper() {
    let expected: Vec<_> = (1..100).map(collatz_steps).collect();
    let input = DrainInput { launch: 12.into(), next: vec![0], jobs: (1..100).collect() };
    on_every_backend(|context| {
        let output = Drain::new(context).execute(input.clone()).wait().unwrap();
        assert_eq!((output.next[0], &output.jobs), (112, &expected));
    });
}
