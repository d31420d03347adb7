//! Runs a launch: its blocks in order, and the warps of a block in turns.

mod calls;
mod collective;
mod memory;
mod warp;

use crate::Status;
use crate::bytes::Bytes;
use crate::driver::context::Context;
use crate::driver::module::Shape;
use crate::driver::order::Stamp;
use crate::ptx::{Kernel, LANES, Program, Special};
use crate::status::{Result, log, refusal};
use memory::Memory;
use warp::Warp;

pub struct Launch<'a> {
    pub context: &'a Context,
    pub program: &'a Program,
    pub kernel: &'a Kernel,
    pub shape: Shape,
    pub parameters: Bytes,
}

/// Why a launch ends early.
enum Halt {
    /// The context has failed or is destroyed.
    Cancelled,
    /// The kernel's own fault, and its description.
    Fault(Status, String),
    /// The kernel used this address after the caller freed it.
    Freed(u64),
}

type Running<T = ()> = std::result::Result<T, Halt>;

impl Launch<'_> {
    pub fn run(&self, stamp: &Stamp) -> Result {
        let name = &self.kernel.name;
        let mut memory = Memory::new(self).ok_or(Status::OutOfMemory)?;
        match self.run_grid(&mut memory) {
            Ok(()) => memory.record(stamp),
            Err(Halt::Cancelled) => Ok(()),
            Err(Halt::Freed(address)) => {
                Err(refusal!(IllegalAddress, "{name} uses {address:#x}, which is freed"))
            }
            Err(Halt::Fault(status, what)) => {
                log(format!("cuda stand-in: {name} faults: {what}"));
                Err(status.into())
            }
        }
    }

    fn check_cancelled(&self) -> Running {
        self.context.failure.get().map_or(Ok(()), |_| Err(Halt::Cancelled))
    }

    fn run_grid(&self, memory: &mut Memory) -> Running {
        let [width, height, _] = self.shape.block.map(u64::from);
        let count = self.shape.threads() as usize;
        let threads: Vec<_> = (0..count.next_multiple_of(LANES) as u64)
            .map(|index| [index % width, index / width % height, index / width / height])
            .collect();
        // A warp that ends gives its registers to the next, so most launches need only one set.
        let (mut spare, mut running) = (Vec::new(), Vec::new());
        let [columns, rows, layers] = self.shape.grid;
        let blocks = (0..layers)
            .flat_map(|z| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, z])));
        for block in blocks {
            self.check_cancelled()?;
            memory.shared.poison();
            for (index, threads) in threads.as_chunks().0.iter().enumerate() {
                let mut warp = spare.pop().map_or_else(|| Warp::new(self).map(Box::new), Ok)?;
                warp.start(self, (count - index * LANES).min(LANES));
                self.set_specials(&mut warp, block, index, threads);
                warp.take_turn(self, memory)?;
                if warp.live == 0 { &mut spare } else { &mut running }.push(warp);
            }
            while !running.is_empty() {
                self.check_cancelled()?;
                collective::release_barriers(&mut running, self.program);
                if running.iter().all(|warp| warp.ready == 0) {
                    let line = self.program.code[running[0].first_pc()].line;
                    let what = format!("threads wait for ever at line {line}");
                    return Err(Halt::Fault(Status::LaunchFailed, what));
                }
                running.iter_mut().try_for_each(|warp| warp.take_turn(self, memory))?;
                spare.extend(running.extract_if(.., |warp| warp.live == 0));
            }
        }
        Ok(())
    }

    fn set_specials(
        &self,
        warp: &mut Warp,
        block: [u32; 3],
        index: usize,
        threads: &[[u64; 3]; LANES],
    ) {
        for &(row, special) in &self.program.specials {
            warp.rows()[row] = match special {
                Special::Thread(axis) => std::array::from_fn(|lane| threads[lane][axis]),
                Special::BlockSize(axis) => [self.shape.block[axis].into(); LANES],
                Special::Block(axis) => [block[axis].into(); LANES],
                Special::GridSize(axis) => [self.shape.grid[axis].into(); LANES],
                Special::Warp => [index as u64; LANES],
                Special::DynamicShared => [self.shape.dynamic_shared as u64; LANES],
                Special::Lane => std::array::from_fn(|lane| lane as u64),
                Special::LaneMask(parts) => std::array::from_fn(|lane| {
                    let [below, at, above] = parts.map(u64::from);
                    (below * ((1 << lane) - 1)) | at << lane | (above * (u64::MAX << 1 << lane))
                }),
            };
        }
    }
}
