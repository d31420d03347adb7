//! A kernel of two items, compiled into the inner loops of the algorithms.
//!
//! Generated code implements the traits here. The loops are generic over them, and [`OperatorCode`]
//! erases that again, so that the algorithms around the loops are compiled once.

mod combining;
#[cfg_attr(not(feature = "algorithms"), allow(dead_code))]
mod comparing;

pub(crate) use combining::{Combining, Segments};
pub(crate) use comparing::Comparing;

use super::bindings::Bindings;
use super::executor::outcome;
use super::failure::Failure;
use super::lanes::LaneSet;
use super::messages::{Printer, take_notes};
use super::{map::table_region, memory::Region, stack::with_stack, watch::Watch};
use crate::backend::{code::KernelCode, host::HostMemory};
use crate::{Error, Result, parallel::Unwanted};

/// An error is the site of a failed check.
type Checked<T = ()> = Result<T, u32>;

pub trait Operator {
    type Args<'a>;
    type Value: Copy;

    /// Of an element in device layout.
    const SIZE: usize;

    fn bind<'a>(bindings: &Bindings<'a>) -> Self::Args<'a>;

    fn load(bytes: &[u8]) -> Self::Value;

    fn store(value: Self::Value, bytes: &mut [u8]);
}

pub trait Combine: Operator {
    fn combine(
        args: &Self::Args<'_>,
        left: Self::Value,
        right: Self::Value,
    ) -> Checked<Self::Value>;
}

pub trait Compare: Operator {
    fn is_less(args: &Self::Args<'_>, left: Self::Value, right: Self::Value) -> Checked<bool>;
}

/// The default has no loops, so that the algorithms run their kernels.
#[derive(Clone, Copy, Default)]
pub struct OperatorCode {
    combine: Option<fn(&Bindings<'_>, Combining<'_>) -> Checked>,
    compare: Option<fn(&Bindings<'_>, Comparing<'_>) -> Checked>,
    stack_bytes: usize,
}

impl OperatorCode {
    /// `stack_bytes` is for one call of the kernel. A loop has a few copies of it.
    pub fn new(stack_bytes: usize) -> Self {
        Self { stack_bytes: stack_bytes.saturating_mul(8), ..Self::default() }
    }

    #[must_use]
    pub fn combining<O: Combine>(self) -> Self {
        Self { combine: Some(combining::run::<O>), ..self }
    }

    #[must_use]
    pub fn comparing<O: Compare, const SIZE: usize>(self) -> Self {
        Self { compare: Some(comparing::run::<O, SIZE>), ..self }
    }

    pub(crate) fn has_loops(self) -> bool {
        self.combine.is_some() || self.compare.is_some()
    }
}

/// An operator with its uniforms and tables.
pub(crate) struct Loops<'a> {
    pub code: &'a KernelCode,
    pub compiled: OperatorCode,
    pub uniforms: &'a [u8],
    pub tables: &'a [HostMemory<'a>],
}

impl Loops<'_> {
    /// Of an element.
    pub fn size(&self) -> usize {
        self.code.interface().items[0].size
    }

    /// Whether the result is the same however values are grouped. A plain loop is then the fastest.
    pub fn is_exact(&self) -> bool {
        let result = &self.code.program().entry().result;
        result.as_ref().is_some_and(|ty| !ty.holds(&twinkernel_ir::Scalar::is_float))
    }

    /// Runs on this thread, as does [`compare`](Self::compare).
    pub fn combine(&self, work: Combining<'_>, is_unwanted: &Unwanted<'_>) -> Result<()> {
        self.run(self.compiled.combine, work, is_unwanted)
    }

    #[cfg(feature = "algorithms")]
    pub fn compare(&self, work: Comparing<'_>, is_unwanted: &Unwanted<'_>) -> Result<()> {
        self.run(self.compiled.compare, work, is_unwanted)
    }

    fn run<W: Send>(
        &self,
        routine: Option<fn(&Bindings<'_>, W) -> Checked>,
        work: W,
        is_unwanted: &Unwanted<'_>,
    ) -> Result<()> {
        let routine = routine.ok_or_else(|| Error::internal("an operator has other loops"))?;
        let failure = with_stack(self.compiled.stack_bytes, || {
            let memories = &Vec::from_iter(self.tables.iter().map(table_region));
            let (uniforms, should_stop) = (Region::table(self.uniforms, 1), |_| is_unwanted());
            let (watch, printer) = (&Watch::new(&should_stop), &Printer::new(None, 0));
            let site = routine(&Bindings { uniforms, memories, watch, printer }, work).err()?;
            Some(Failure { index: 0, site, notes: take_notes(LaneSet::FIRST) })
        })?;
        outcome(self.code, failure)
    }
}
