//! A kernel's checked accesses to memory.

use super::warp::Warp;
use super::{Halt, Launch, Running};
use crate::Status;
use crate::bytes::Bytes;
use crate::driver::memory::Allocation;
use crate::driver::order::{Stamp, Use};
use crate::ptx::*;
use crate::status::Result;
use std::ops::Range;
use std::sync::Arc;

const USES: [Use; 3] = [Use::Read, Use::Write, Use::Atomic];

struct Touched {
    allocation: Arc<Allocation>,
    /// For each of `USES`, the smallest range that covers the accesses.
    ranges: [Option<Range<usize>>; 3],
}

pub struct Memory<'a> {
    launch: &'a Launch<'a>,
    pub shared: Bytes,
    touched: Vec<Touched>,
}

/// Where one lane's access lands.
struct Spot<'a> {
    lane: usize,
    space: Space,
    bytes: &'a Bytes,
    offset: usize,
}

#[cold]
fn fault(status: Status, kind: Use, size: usize, space: Space, address: u64) -> Halt {
    let flaw = if status == Status::MisalignedAddress { "misaligned" } else { "illegal" };
    let offset = address.wrapping_sub(space.window());
    Halt::Fault(status, format!("{flaw} {kind:?} of {size} bytes at {space:?} {offset:#x}"))
}

impl<'a> Memory<'a> {
    pub fn new(launch: &'a Launch<'a>) -> Option<Self> {
        let shared = Bytes::new(launch.kernel.shared_size + launch.shape.dynamic_shared)?;
        Some(Self { launch, shared, touched: Vec::new() })
    }

    /// Adds what the launch touched to each allocation's history.
    pub fn record(&self, stamp: &Stamp) -> Result {
        for Touched { allocation, ranges } in &self.touched {
            for (kind, range) in USES.into_iter().zip(ranges.clone()) {
                range.map_or(Ok(()), |range| allocation.record(kind, range, stamp))?;
            }
        }
        Ok(())
    }

    /// The index in `touched` of the allocation at a global address.
    fn touch(&mut self, address: u64) -> Option<usize> {
        self.touched.iter().position(|known| known.allocation.contains(address)).or_else(|| {
            let global = self.launch.program.globals.iter().find(|global| global.contains(address));
            let allocation =
                global.cloned().or_else(|| self.launch.context.heap.containing(address))?;
            self.touched.push(Touched { allocation, ranges: Default::default() });
            Some(self.touched.len() - 1)
        })
    }

    /// Checks each lane's access of `size` bytes, and lets `access` make it.
    #[inline]
    fn visit(
        &mut self,
        warp: &mut Warp,
        mut pending: Mask,
        address: Address,
        (kind, size): (Use, usize),
        access: impl Fn(&mut [Row], Spot),
    ) -> Running {
        let (launch, window, stride) = (self.launch, address.space.window(), warp.stride);
        let kept = if window == 0 { u64::MAX } else { u32::MAX.into() };
        let generic = |base: u64| window | base.wrapping_add(address.offset) & kept;
        let (rows, stacks) = warp.rows_and_stacks();
        // Each round finds the memory of the first lane, and serves the lanes that follow it there.
        while let Some(first) = lanes(pending).next() {
            let target = generic(rows[address.base][first]);
            let space =
                if address.space == Space::Generic { Space::of(target) } else { address.space };
            let illegal = || fault(Status::IllegalAddress, kind, size, space, target);
            let touched = if space == Space::Global { self.touch(target) } else { None };
            let (bytes, start) = match (space, kind, touched) {
                (_, _, Some(index)) => {
                    let allocation = &self.touched[index].allocation;
                    (&allocation.bytes, allocation.address)
                }
                (Space::Shared, ..) => (&self.shared, space.window()),
                (Space::Local, Use::Read | Use::Write, _) => (stacks, space.window()),
                (Space::Param, Use::Read, _) => (&launch.parameters, space.window()),
                (Space::Const, Use::Read, _) => {
                    (launch.program.constant_bank.as_ref().ok_or_else(illegal)?, space.window())
                }
                _ if launch.context.heap.once_contained(target) => return Err(Halt::Freed(target)),
                _ => return Err(launch.check_cancelled().err().unwrap_or_else(illegal)),
            };
            let (len, stride) = match space {
                Space::Local => (launch.kernel.stack_size, stride),
                _ => (bytes.len(), 0),
            };
            let offsets = (len + 1).saturating_sub(size);
            let (mut lowest, mut highest) = (usize::MAX, 0);
            while let Some(lane) = lanes(pending).next() {
                let target = generic(rows[address.base][lane]);
                let offset = target.wrapping_sub(start) as usize;
                if offset >= offsets {
                    break;
                }
                if offset & (size - 1) != 0 {
                    return Err(fault(Status::MisalignedAddress, kind, size, space, target));
                }
                (lowest, highest) = (lowest.min(offset), highest.max(offset));
                access(rows, Spot { lane, space, bytes, offset: offset + lane * stride });
                pending &= pending - 1;
            }
            if lowest == usize::MAX {
                return Err(illegal());
            }
            if let Some(index) = touched {
                let range = self.touched[index].ranges[kind as usize].get_or_insert(lowest..lowest);
                *range = range.start.min(lowest)..range.end.max(highest + size);
            }
        }
        Ok(())
    }

    pub(super) fn load(
        &mut self,
        warp: &mut Warp,
        mask: Mask,
        address: Address,
        ty: Type,
        targets: &[Reg],
    ) -> Running {
        let size = ty.size();
        match *targets {
            // Every lane reads the same word, as it does for a parameter.
            [target]
                if address.base == ZERO && address.space == Space::Param && mask == Mask::MAX =>
            {
                self.visit(warp, 1, address, (Use::Read, size), |rows, spot| {
                    rows[target] = [ty.extend(spot.bytes.load(spot.offset, size)); LANES];
                })
            }
            [target] => self.visit(warp, mask, address, (Use::Read, size), |rows, spot| {
                rows[target][spot.lane] = ty.extend(spot.bytes.load(spot.offset, size));
            }),
            _ => {
                self.visit(warp, mask, address, (Use::Read, size * targets.len()), |rows, spot| {
                    for (index, &target) in targets.iter().enumerate() {
                        let value = spot.bytes.load(spot.offset + index * size, size);
                        rows[target][spot.lane] = ty.extend(value);
                    }
                })
            }
        }
    }

    pub(super) fn store(
        &mut self,
        warp: &mut Warp,
        mask: Mask,
        address: Address,
        ty: Type,
        values: &[Reg],
    ) -> Running {
        let size = ty.size();
        self.visit(warp, mask, address, (Use::Write, size * values.len()), |rows, spot| {
            for (index, &value) in values.iter().enumerate() {
                spot.bytes.store(spot.offset + index * size, size, rows[value][spot.lane]);
            }
        })
    }

    pub(super) fn update(
        &mut self,
        warp: &mut Warp,
        mask: Mask,
        address: Address,
        ty: Type,
        (target, operands): (Reg, [Reg; 2]),
        combine: &Combine,
    ) -> Running {
        self.visit(warp, mask, address, (Use::Atomic, ty.size()), |rows, spot| {
            let operands = operands.map(|operand| rows[operand][spot.lane]);
            let change = |old| combine(old, operands, spot.space);
            rows[target][spot.lane] = spot.bytes.update(spot.offset, ty.size(), change);
        })
    }
}
