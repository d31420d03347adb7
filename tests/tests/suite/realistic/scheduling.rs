//! Scheduling of jobs, processes and meetings.

use std::cmp::Reverse;
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Booking {
    start: u16,
    end: u16,
    profit: u32,
}

/// The most profit from bookings that do not overlap.
#[gpu_kernel]
fn best_bookings(mut bookings: [Booking; 12]) -> u32 {
    bookings.sort_unstable_by_key(|booking| (booking.end, booking.start));
    let mut best = [0; 13];
    for (i, booking) in bookings.iter().enumerate() {
        let compatible = bookings[..i]
            .iter()
            .rposition(|earlier| earlier.end <= booking.start)
            .map_or(0, |index| index + 1);
        best[i + 1] = std::cmp::max(best[i], best[compatible] + booking.profit);
    }
    *best.last().unwrap()
}

#[test]
fn best_bookings_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|_| {
            let start = rng.random_range(0..100);
            Booking { start, end: start + rng.random_range(1..30), profit: rng.random_range(1..90) }
        })
    });
    check(BestBookings::new, best_bookings, &inputs);
}

#[gpu]
mod queue {
    pub struct Ring<T, const N: usize> {
        slots: [Option<T>; N],
        head: usize,
        len: usize,
    }

    impl<T: Copy, const N: usize> Default for Ring<T, N> {
        fn default() -> Self {
            Self { slots: [None; N], head: 0, len: 0 }
        }
    }

    impl<T, const N: usize> Ring<T, N> {
        pub fn push_back(&mut self, item: T) {
            assert!(self.len < N, "the queue holds only {N} items");
            self.slots[(self.head + self.len) % N] = Some(item);
            self.len += 1;
        }

        pub fn pop_front(&mut self) -> Option<T> {
            let item = self.slots[self.head].take()?;
            self.head = (self.head + 1) % N;
            self.len -= 1;
            Some(item)
        }
    }
}
use queue::Ring;

/// When each process finishes.
#[gpu_kernel]
fn round_robin(bursts: [u32; 6], quantum: u32) -> [u32; 6] {
    const SWITCH_COST: u32 = 1;
    let mut ready: Ring<(usize, u32), 8> = Ring::default();
    for process in bursts.into_iter().enumerate() {
        ready.push_back(process);
    }
    let mut finished = [0; 6];
    let mut clock = 0;
    while let Some((id, remaining)) = ready.pop_front() {
        clock += remaining.min(quantum);
        match remaining.saturating_sub(quantum) {
            0 => finished[id] = clock,
            left => ready.push_back((id, left)),
        }
        clock += SWITCH_COST;
    }
    finished
}

#[test]
fn round_robin_matches() {
    let inputs = random(100, |rng| {
        (std::array::from_fn(|_| rng.random_range(1..50)), rng.random_range(2..10))
    });
    check(RoundRobin::new, round_robin, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Task {
    period: u32,
    cost: u32,
}

/// Worst response times under rate-monotonic priorities, or the first task to miss its deadline.
#[gpu_kernel]
fn response_times(tasks: [Task; 5]) -> Result<[u32; 5], usize> {
    let mut responses = [0; 5];
    'tasks: for (i, task) in tasks.iter().enumerate() {
        let mut response = task.cost;
        while response <= task.period {
            let interference: u32 = tasks
                .iter()
                .enumerate()
                .filter(|&(j, other)| (other.period, j) < (task.period, i))
                .map(|(_, other)| response.div_ceil(other.period) * other.cost)
                .sum();
            if task.cost + interference == response {
                responses[i] = response;
                continue 'tasks;
            }
            response = task.cost + interference;
        }
        return Err(i);
    }
    Ok(responses)
}

#[test]
fn response_times_matches() {
    let inputs = random(120, |rng| {
        std::array::from_fn(|_| Task {
            period: rng.random_range(20..120),
            cost: rng.random_range(1..16),
        })
    });
    check(ResponseTimes::new, response_times, &inputs);
}

/// Gives the longest jobs first to the least loaded machine. Returns the machines and the makespan.
#[gpu_kernel]
fn assign_machines(durations: [u16; 12]) -> ([u8; 12], u32) {
    let mut order: [usize; 12] = std::array::from_fn(|job| job);
    order.sort_unstable_by_key(|&job| (Reverse(durations[job]), job));
    let mut loads = [0u32; 3];
    let mut machines = [0; 12];
    for job in order {
        let (machine, load) = loads.iter_mut().enumerate().min_by_key(|(_, load)| **load).unwrap();
        *load += u32::from(durations[job]);
        machines[job] = machine as u8;
    }
    (machines, loads.into_iter().max().unwrap_or(0))
}

#[test]
fn assign_machines_matches() {
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random_range(1..200)));
    check(AssignMachines::new, assign_machines, &inputs);
}

#[gpu]
mod calendar {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Time {
        pub hour: u8,
        pub minute: u8,
    }

    impl Time {
        pub const OPENING: Self = Self::new(9, 0);
        pub const CLOSING: Self = Self::new(17, 30);

        pub const fn new(hour: u8, minute: u8) -> Self {
            Self { hour, minute }
        }
    }

    impl std::ops::Add<u16> for Time {
        type Output = Time;

        fn add(self, minutes: u16) -> Self::Output {
            let total = u16::from(self.minute) + minutes;
            Time::new(self.hour + (total / 60) as u8, (total % 60) as u8)
        }
    }
}
use calendar::Time;

#[gpu_kernel]
fn first_free_slot(busy: [[(Time, Time); 3]; 2], minutes: u16) -> Option<Time> {
    let mut start = Time::OPENING;
    while start + minutes <= Time::CLOSING {
        let end = start + minutes;
        let clash = busy.as_flattened().iter().find(|(from, to)| *from < end && start < *to);
        match clash {
            Some(&(_, to)) => start = start.max(to),
            None => return Some(start),
        }
    }
    None
}

#[test]
fn first_free_slot_matches() {
    let inputs = random(120, |rng| {
        let mut meeting = || {
            let from = Time::new(rng.random_range(8..17), 15 * rng.random_range(0..4));
            (from, from + rng.random_range(20..120))
        };
        (std::array::from_fn(|_| [meeting(), meeting(), meeting()]), rng.random_range(15..150))
    });
    check(FirstFreeSlot::new, first_free_slot, &inputs);
}
