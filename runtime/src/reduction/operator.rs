//! A map kernel with two items, as the algorithms take it.

use crate::backend::code::CodeKind;
use crate::backend::cpu::operator::{self, Loops, OperatorCode};
use crate::backend::cpu::prelude::Bindings;
use crate::buffer::{Region, RegionMut};
use crate::kernel::{KernelInstance, Part, Recipe, Template, code_for};
use crate::{ComputeContext, Result, Summable, backend::host::Executor, routine};
use std::marker::PhantomData;
use twinkernel_ir::Type;
use twinkernel_middle::{analysis::inlined_sizes, compose::sum_operator};

const FEW_STATEMENTS: u32 = 100;
const FEW_SCALARS: u32 = 8;
const MANY_SCALARS: u32 = 24;

pub(crate) struct Operator<'a> {
    pub part: Part<'a>,
    /// The type of its items.
    pub element: &'static Type,
    compiled: OperatorCode,
}

impl<'a> Operator<'a> {
    /// A user's kernel, which must be of `context`.
    #[cfg(feature = "algorithms")]
    pub fn of<T, Out, K>(kernel: &'a K, context: &ComputeContext) -> Result<Self>
    where
        T: crate::Element,
        Out: crate::Element,
        K: crate::MapKernel<(T, T), Out>,
    {
        let part =
            kernel.__kernel().part(context, [T::LAYOUT.size, T::LAYOUT.size, Out::LAYOUT.size])?;
        // The loops lack the NaN check.
        let is_as_built = matches!(part.code.kind(), CodeKind::Built(_));
        Self::new(part, if is_as_built { K::__operator() } else { OperatorCode::default() })
    }

    /// Addition. `ty` is the device's type for a `T`.
    pub fn sum<T: Summable>(ty: &Type) -> Result<Self> {
        let code = code_for(Recipe::Sum(ty.clone()), CodeKind::Derived, || Ok(sum_operator(ty)))?;
        let part = Part { code, uniforms: &[], tables: Vec::new() };
        Self::new(part, OperatorCode::new(8 * size_of::<T>()).combining::<Sum<T>>())
    }

    fn new(part: Part<'a>, compiled: OperatorCode) -> Result<Self> {
        Ok(Self { element: part.types()?[0], part, compiled })
    }

    /// Of an element.
    pub fn size(&self) -> usize {
        self.element.size() as usize
    }

    /// Whether a driver can take many copies of it and of its values.
    pub fn is_small(&self) -> bool {
        let size = |program| inlined_sizes(program).last().copied();
        let statements = self.part.code.optimised().ok().and_then(size);
        self.element.scalar_count() <= FEW_SCALARS
            && statements.is_some_and(|it| it <= FEW_STATEMENTS)
    }

    /// Whether to keep its values out of shared memory. Few would fit, one is a wide access by itself,
    /// and lavapipe takes minutes to compile a kernel that holds one across a barrier.
    pub fn is_bulky(&self) -> bool {
        self.element.scalar_count() > MANY_SCALARS
    }

    pub fn template<K: KernelInstance>(&self) -> Template<'_> {
        Template::new::<K>(self.element).with_operator(&self.part)
    }

    /// Whether to [`queue`](Self::queue) a routine there, and not to launch templates.
    pub fn has_loops_on(&self, context: &ComputeContext) -> bool {
        self.compiled.has_loops() && self.size() > 0 && context.backend().prefers_routines()
    }

    /// Queues a routine that runs the operator's loops.
    pub fn queue_any(
        &self,
        name: &'static str,
        inputs: &[Region<'_>],
        outputs: &mut [RegionMut<'_>],
        work: impl FnOnce(&dyn Executor, &Loops, &[&[u8]], &mut [&mut [u8]]) -> Result<()>
        + Send
        + 'static,
    ) -> Result<()> {
        let (own, compiled) = (self.part.detach()?, self.compiled);
        let inputs = [&self.part.tables, inputs].concat();
        routine::queue_any(name, &inputs, outputs, move |executor, read, written| {
            let tables = &own.tables(&mut read.iter().copied());
            let loops = Loops { code: own.code, compiled, uniforms: &own.uniforms, tables };
            work(executor, &loops, &read[tables.len()..], written)
        })
    }

    /// The same for so many buffers.
    #[cfg(feature = "algorithms")]
    pub fn queue<const READ: usize, const WRITTEN: usize>(
        &self,
        name: &'static str,
        inputs: [Region<'_>; READ],
        mut outputs: [RegionMut<'_>; WRITTEN],
        work: impl FnOnce(&Loops, [&[u8]; READ], [&mut [u8]; WRITTEN]) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.queue_any(name, &inputs, &mut outputs, |_, loops, read, written| {
            let written = routine::exactly(written.iter_mut().map(std::mem::take))?;
            work(loops, routine::exactly(read.iter().copied())?, written)
        })
    }
}

struct Sum<T>(PhantomData<T>);

impl<T: Summable> operator::Operator for Sum<T> {
    type Args<'a> = ();
    type Value = T;

    const SIZE: usize = T::LAYOUT.size;

    fn bind(_: &Bindings<'_>) {}

    #[inline(always)]
    fn load(bytes: &[u8]) -> T {
        T::decode(bytes)
    }

    #[inline(always)]
    fn store(value: T, bytes: &mut [u8]) {
        T::encode(value, bytes);
    }
}

impl<T: Summable> operator::Combine for Sum<T> {
    #[inline(always)]
    fn combine((): &(), left: T, right: T) -> Result<T, u32> {
        Ok(T::__plus(left, right))
    }
}
