//! The operations for which threads wait for each other. None waits for a thread that has exited.

use super::warp::Warp;
use super::{Halt, Running};
use crate::Status;
use crate::bytes::POISON;
use crate::ptx::*;
use std::ops::DerefMut;

/// The lane that a shuffle reads, if it is in range.
fn shuffle_source(mode: Shuffle, lane: usize, operand: u64, limits: u64) -> Option<usize> {
    let (lane, operand, segment) = (lane as i32, operand as i32 & 31, (limits >> 8) as i32 & 31);
    let bound = lane & segment | limits as i32 & 31 & !segment;
    let source = match mode {
        Shuffle::Up => lane - operand,
        Shuffle::Down => lane + operand,
        Shuffle::Butterfly => lane ^ operand,
        Shuffle::Index => lane & segment | operand & !segment,
    };
    let in_range = if mode == Shuffle::Up { source >= bound } else { source <= bound };
    in_range.then_some(source as usize)
}

impl Warp {
    fn collective<'a>(&self, lane: usize, program: &'a Program) -> &'a Collective {
        match &program.code[self.pcs[lane] as usize].op {
            Op::Collective(collective) => collective,
            _ => unreachable!("the lane waits at one"),
        }
    }

    fn barrier<'a>(&self, lane: usize, program: &'a Program) -> &'a Barrier {
        match &program.code[self.pcs[lane] as usize].op {
            Op::Barrier(barrier) => barrier,
            _ => unreachable!("the lane waits at one"),
        }
    }

    /// Lanes meet if their operation and mask are the same, even at different instructions.
    pub(super) fn complete_collectives(&mut self, program: &Program) -> Running {
        let mut unchecked = self.at_collective;
        while let Some(leader) = lanes(unchecked).next() {
            let request = |lane| {
                let collective = self.collective(lane, program);
                (collective.kind, self.row(collective.members)[lane] as Mask)
            };
            let wanted @ (kind, members) = request(leader);
            let arrived = lanes(unchecked).filter(|&lane| request(lane) == wanted);
            let arrived = arrived.fold(0, |mask, lane| mask | 1 << lane);
            if arrived & !members != 0 {
                let line = program.code[self.pcs[leader] as usize].line;
                let what = format!("a lane is not in its own mask at line {line}");
                return Err(Halt::Fault(Status::IllegalInstruction, what));
            }
            unchecked &= !arrived;
            if arrived == members & self.live {
                self.exchange(kind, arrived, program);
            }
        }
        Ok(())
    }

    fn exchange(&mut self, kind: Exchange, members: Mask, program: &Program) {
        let mut values = [POISON; LANES];
        for lane in lanes(members) {
            values[lane] = self.row(self.collective(lane, program).operands[0])[lane];
        }
        let those = |test: &dyn Fn(u64) -> bool| {
            lanes(members).filter(|&lane| test(values[lane])).fold(0, |mask, lane| mask | 1 << lane)
        };
        let like = |ty: Type, own: u64| those(&|value| (value ^ own) & ty.mask() == 0);
        let ballot = || -> Mask { those(&|value| value & 1 == 1) };
        let common = match kind {
            Exchange::All => (ballot() == members).into(),
            Exchange::Any => (ballot() != 0).into(),
            Exchange::Uniform => [0, members].contains(&ballot()).into(),
            Exchange::Ballot => ballot().into(),
            Exchange::Reduce(reduction, ty) => {
                let all = lanes(members).map(|lane| values[lane]);
                all.reduce(|a, b| reduction.apply(ty, a, b)).unwrap_or(0)
            }
            _ => 0,
        };
        for lane in lanes(members) {
            let Collective { operands: [_, operand, limits], targets, .. } =
                *self.collective(lane, program);
            let (value, flag) = match kind {
                Exchange::Shuffle(mode) => {
                    let source =
                        shuffle_source(mode, lane, self.row(operand)[lane], self.row(limits)[lane]);
                    (values[source.unwrap_or(lane)], source.is_some())
                }
                Exchange::MatchAny(ty) => (like(ty, values[lane]).into(), false),
                Exchange::MatchAll(ty) if like(ty, values[lane]) == members => {
                    (members.into(), true)
                }
                _ => (common, false),
            };
            self.rows()[targets[0]][lane] = value;
            self.rows()[targets[1]][lane] = flag.into();
            self.pcs[lane] += 1;
        }
        self.at_collective &= !members;
        self.ready |= members;
    }

    /// The barrier at which all its lanes wait, and the warps that it needs if not all.
    fn arrival(&self, program: &Program) -> Option<(u32, Option<usize>)> {
        if self.at_barrier != self.live {
            return None;
        }
        let mut requests = lanes(self.live).map(|lane| {
            let Barrier { id, threads, .. } = *self.barrier(lane, program);
            let warps = threads.map(|threads| self.row(threads)[lane] as u32 as usize / LANES);
            (self.row(id)[lane] as u32, warps)
        });
        requests.next().filter(|first| requests.all(|request| request == *first))
    }
}

pub fn release_barriers(warps: &mut [impl DerefMut<Target = Warp>], program: &Program) {
    let mut arrivals: Vec<_> = warps.iter().map(|warp| warp.arrival(program)).collect();
    for first in 0..warps.len() {
        let Some(arrival @ (_, needed)) = arrivals[first] else { continue };
        let needed = needed.unwrap_or(warps.len());
        let party = (first..warps.len()).filter(|&index| arrivals[index] == Some(arrival));
        let party: Vec<_> = party.take(needed).collect();
        if party.len() < needed {
            continue;
        }
        let (mut threads, mut votes) = (0, 0);
        for warp in party.iter().map(|&index| &*warps[index]) {
            let vote = |lane| warp.row(warp.barrier(lane, program).predicate)[lane] & 1;
            votes += lanes(warp.live).map(vote).sum::<u64>();
            threads += u64::from(warp.live.count_ones());
        }
        for index in party {
            let warp = &mut *warps[index];
            for lane in lanes(warp.live) {
                let Barrier { tally, target, .. } = *warp.barrier(lane, program);
                warp.rows()[target][lane] = match tally {
                    Tally::Count => votes,
                    Tally::All => (votes == threads).into(),
                    Tally::Any => (votes != 0).into(),
                };
                warp.pcs[lane] += 1;
            }
            (warp.ready, warp.at_barrier, arrivals[index]) = (warp.live, 0, None);
        }
    }
}
