//! What the generator hands over for each kernel.

use super::grid::Workgroups;
use super::map::Items;
use super::memory::{Access, Memory, Region};
use crate::backend::code::KernelCode;
use fearless_simd::{Level, Simd};

/// A kernel's Rust code, scalar and on lanes.
pub enum CpuCode {
    Map(Routines<Items>),
    Grid {
        routines: Routines<Workgroups>,
        traits: GridTraits,
    },
    /// The kernel came as text. The CPU interprets a copy in which overflow is no fault.
    Interpreted(Option<Box<KernelCode>>),
}

/// What a grid kernel asks of its workgroups.
#[derive(Clone, Copy)]
pub struct GridTraits {
    /// Its threads meet, so the grid is padded.
    pub synchronises: bool,
    /// It can tell the shape of its workgroup.
    pub sees_workgroup: bool,
    /// The memories of integers that it only adds to, without looking at them.
    pub tallies: &'static [usize],
}

/// The uniforms and the memories of one run.
pub struct Bindings<'a> {
    pub(super) uniforms: Region<'a>,
    pub(super) memories: &'a [Region<'a>],
}

impl<'a> Bindings<'a> {
    #[inline]
    pub fn uniforms<A: Access, const SIZE: usize>(&self) -> Memory<'a, A, SIZE> {
        self.uniforms.view().first(1)
    }

    /// The program's memories come first. A map's columns and output follow, or the words through
    /// which a grid's subgroups exchange values.
    #[inline]
    pub fn memory<A: Access, const SIZE: usize>(&self, index: usize) -> Memory<'a, A, SIZE> {
        self.memories[index].view()
    }
}

/// Code that can be compiled for any instruction set. It does the work `W`.
pub trait Vectorised<W> {
    fn run<L: Simd>(level: L, bindings: &Bindings<'_>, work: &mut W);
}

/// The forms in which one kernel was compiled.
pub struct Routines<W> {
    pub(super) scalar: Routine<W>,
    /// Scalar code may use newer instructions too, such as those for `floor` and `mul_add`.
    pub(super) newer_scalar: Option<Routine<W>>,
    pub(super) lanes: Option<Routine<W>>,
}

pub(super) struct Routine<W> {
    run: fn(&Bindings<'_>, &mut W),
    /// An estimate from above.
    pub stack_bytes: usize,
}

impl<W> Routine<W> {
    pub fn run(&self, bindings: &Bindings<'_>, work: &mut W) {
        (self.run)(bindings, work);
    }
}

impl<W> Routines<W> {
    pub const fn new(run: fn(&Bindings<'_>, &mut W), stack_bytes: usize) -> Self {
        Self { scalar: Routine { run, stack_bytes }, newer_scalar: None, lanes: None }
    }

    pub const fn with_newer_scalar<V: Vectorised<W>>(mut self) -> Self {
        if cfg!(target_arch = "x86_64") {
            let stack_bytes = self.scalar.stack_bytes;
            self.newer_scalar = Some(Routine { run: on_first_level::<W, V>, stack_bytes });
        }
        self
    }

    pub const fn with_lanes<V: Vectorised<W>>(mut self, stack_bytes: usize) -> Self {
        self.lanes = Some(Routine { run: on_best_level::<W, V>, stack_bytes });
        self
    }

    /// Compiles the lanes for one instruction set only, which halves the time that tests build.
    pub const fn with_test_lanes<V: Vectorised<W>>(mut self, stack_bytes: usize) -> Self {
        self.lanes = Some(Routine { run: on_first_level::<W, V>, stack_bytes });
        self
    }
}

/// The name of the instruction set that lanes use here, if they can run at all.
///
/// Each of these fuses `mul_add`, so lanes and scalar code agree to the bit.
pub(super) fn instruction_set() -> Option<&'static str> {
    match Level::new() {
        #[cfg(target_arch = "x86_64")]
        level if level.as_avx512().is_some() => Some("AVX-512"),
        #[cfg(target_arch = "x86_64")]
        level if level.as_avx2().is_some() => Some("AVX2"),
        #[cfg(target_arch = "aarch64")]
        level if level.as_neon().is_some() => Some("NEON"),
        _ => None,
    }
}

fn on_best_level<W, V: Vectorised<W>>(bindings: &Bindings<'_>, work: &mut W) {
    #[cfg(target_arch = "x86_64")]
    if let Some(level) = Level::new().as_avx512() {
        return on_level::<_, W, V>(level, bindings, work);
    }
    on_first_level::<W, V>(bindings, work);
}

fn on_first_level<W, V: Vectorised<W>>(bindings: &Bindings<'_>, work: &mut W) {
    #[cfg(target_arch = "x86_64")]
    let level = Level::new().as_avx2();
    #[cfg(target_arch = "aarch64")]
    let level = Level::new().as_neon();
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let level = None::<fearless_simd::Fallback>;
    on_level::<_, W, V>(level.expect("the executor asks for the instruction set"), bindings, work);
}

fn on_level<L: Simd, W, V: Vectorised<W>>(level: L, bindings: &Bindings<'_>, work: &mut W) {
    level.vectorize(
        #[inline(always)]
        || V::run(level, bindings, work),
    );
}

/// A failed check. The lowest is that of the lowest item or thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Failure {
    pub index: u32,
    pub site: u32,
}

/// Gives `site` back, and tells the optimiser that the path is seldom taken.
#[cold]
#[inline]
pub fn failed(site: u32) -> u32 {
    site
}

/// Tells the optimiser that the path is seldom taken.
#[cold]
#[inline]
pub(super) fn seldom() {}
