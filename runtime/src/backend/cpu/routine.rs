//! A kernel's entry points, and the choice of an instruction set for them.

use super::bindings::Bindings;
use fearless_simd::{Level, Simd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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

static AVOIDS_AVX512: AtomicBool = AtomicBool::new(false);

/// Lets a benchmark show what an older processor would run.
pub fn avoid_avx512() {
    AVOIDS_AVX512.store(true, Relaxed);
}

/// The best instruction set that kernels may use.
pub fn best_level() -> Level {
    #[cfg(target_arch = "x86_64")]
    if let Some(level) = Level::new().as_avx2().filter(|_| AVOIDS_AVX512.load(Relaxed)) {
        return level.level();
    }
    Level::new()
}

/// The name of the instruction set that lanes use here, if they can run at all.
///
/// Each of these fuses `mul_add`, so lanes and scalar code agree to the bit.
pub(super) fn instruction_set() -> Option<&'static str> {
    match best_level() {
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
    if let Some(level) = best_level().as_avx512() {
        return on_level::<_, W, V>(level, bindings, work);
    }
    on_first_level::<W, V>(bindings, work);
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn on_first_level<W, V: Vectorised<W>>(_: &Bindings<'_>, _: &mut W) {
    unreachable!("the executor asks for the instruction set");
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn on_first_level<W, V: Vectorised<W>>(bindings: &Bindings<'_>, work: &mut W) {
    #[cfg(target_arch = "x86_64")]
    let level = Level::new().as_avx2();
    #[cfg(target_arch = "aarch64")]
    let level = Level::new().as_neon();
    on_level::<_, W, V>(level.expect("the executor asks for the instruction set"), bindings, work);
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn on_level<L: Simd, W, V: Vectorised<W>>(level: L, bindings: &Bindings<'_>, work: &mut W) {
    level.vectorize(
        #[inline(always)]
        || V::run(level, bindings, work),
    );
}
