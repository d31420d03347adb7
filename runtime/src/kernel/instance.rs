//! A kernel value with its types erased, which is all that a generated type holds.

use super::{KernelId, Table, Uniforms};
use crate::backend::{Algorithm, Workgroup, code::KernelCode, cpu::operator::OperatorCode};
use crate::{ComputeContext, Element, Error, KernelSource, Result};
use crate::{DeviceStatus, launch::check_slice, task::WaitMode};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, time::Duration};

/// A kernel type whose generic arguments are among its `instances`.
///
/// A function that is generic over them says so with a bound: `where Sum<T>: KernelInstance`. Only
/// `#[gpu_kernel]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` was not compiled",
    note = "add its generic arguments to `instances(..)` in `#[gpu_kernel]`"
)]
pub trait KernelInstance {
    #[doc(hidden)]
    const ID: &'static str;
    #[doc(hidden)]
    const NAME: &'static str;

    #[doc(hidden)]
    fn code() -> Option<&'static KernelCode>;

    #[doc(hidden)]
    fn operator() -> OperatorCode;
}

/// Gives a kernel type no code until an inherent function of this name does. So the type compiles
/// even when its kernel did not, and the build reports just the reason for that.
#[doc(hidden)]
pub trait Uncompiled {
    fn __twinkernel_code() -> Option<&'static KernelCode> {
        None
    }

    fn __twinkernel_operator() -> OperatorCode {
        OperatorCode::default()
    }
}

impl<T> Uncompiled for T {}

#[doc(hidden)]
pub fn program<K: KernelInstance>() -> Option<&'static twinkernel_ir::Program> {
    K::code().map(KernelCode::program)
}

#[doc(hidden)]
pub fn source<K: KernelInstance>() -> KernelSource {
    KernelSource::of_kernel(K::NAME, K::code())
}

#[doc(hidden)]
pub struct Kernel<'t> {
    pub(crate) context: ComputeContext,
    pub(super) id: KernelId,
    pub(super) name: &'static str,
    code: Result<&'static KernelCode>,
    pub(crate) uniforms: Uniforms,
    pub(crate) tables: Vec<Table<'t>>,
    fallback_reason: OnceLock<Option<String>>,
    /// Why the driver did not compile it, which shows only when it is first needed.
    refusal: OnceLock<String>,
    initialized: AtomicBool,
}

#[doc(hidden)]
impl<'t> Kernel<'t> {
    pub fn new<K: KernelInstance>(
        context: &ComputeContext,
        uniforms: Uniforms,
        tables: Vec<Table<'t>>,
    ) -> Self {
        let missing = || Error::Unsupported(format!("`{}` was not compiled", K::NAME));
        let (id, code) = (KernelId::from_static(K::ID), K::code().ok_or_else(missing));
        Self::from_parts(context, id, K::NAME, code, uniforms, tables)
    }

    pub(super) fn from_parts(
        context: &ComputeContext,
        id: KernelId,
        name: &'static str,
        code: Result<&'static KernelCode>,
        uniforms: Uniforms,
        tables: Vec<Table<'t>>,
    ) -> Self {
        let (fallback_reason, refusal, initialized) = Default::default();
        Self {
            context: context.clone(),
            id,
            name,
            code,
            uniforms,
            tables,
            fallback_reason,
            refusal,
            initialized,
        }
    }

    pub fn set_id(&mut self, id: KernelId) {
        self.id = id;
    }

    pub fn set_uniform<T: Element>(&mut self, index: usize, value: T) {
        self.uniforms.set(index, value);
    }

    pub fn set_table(&mut self, index: usize, table: Table<'t>) {
        self.tables[index] = table;
        self.fallback_reason.take();
    }

    pub fn fallback_reason(&self) -> Option<&str> {
        let reason = || match self.context.fallback().map(|_| self.check_support(&self.context))? {
            Err(Error::Unsupported(reason)) => Some(reason),
            _ => self.software_doubles(),
        };
        let refusal = || self.refusal.get().or(self.context.fatal_refusal().get());
        self.fallback_reason.get_or_init(reason).as_ref().or_else(refusal).map(String::as_str)
    }

    /// The CPU is faster than a device that computes `f64` in software.
    fn software_doubles(&self) -> Option<String> {
        let (device, code) = (self.context.device(), self.code.as_ref().ok()?);
        let has_doubles = device.features().float64 && device.features().int64;
        let needs_them = || code.portable_shader().is_ok_and(|it| it.interface.needs.float64);
        (!has_doubles && needs_them()).then(|| {
            format!("`{}` uses `f64`, which {device} computes only in software", self.name)
        })
    }

    /// The target, once its driver has had the chance to refuse the kernel.
    pub(crate) async fn compiled_target(
        &self,
        workgroup: Option<Workgroup>,
        mode: WaitMode,
    ) -> Result<&ComputeContext> {
        let context = &self.context;
        if context.fallback().is_some() && self.fallback_reason().is_none() {
            match context.compiled(self.code()?).pipeline(workgroup, mode).await {
                Err(Error::Unsupported(reason)) => {
                    let is_lost = context.device().status() == DeviceStatus::Lost;
                    let refusal = if is_lost { context.fatal_refusal() } else { &self.refusal };
                    refusal.get_or_init(|| reason);
                }
                compiled => drop(compiled?),
            }
        }
        Ok(self.target())
    }

    /// Where `execute` runs.
    pub(crate) fn target(&self) -> &ComputeContext {
        self.fallback_reason().and(self.context.fallback()).unwrap_or(&self.context)
    }

    pub(crate) fn code(&self) -> Result<&'static KernelCode> {
        // The algorithms' own kernels are not the user's to check.
        if Algorithm::is_entered() { self.unchecked_code() } else { self.users_code() }
    }

    /// With the NaN check, if the context has that.
    pub(crate) fn users_code(&self) -> Result<&'static KernelCode> {
        let code = self.unchecked_code()?;
        if self.context.options().nan_check() { code.with_nan_check() } else { Ok(code) }
    }

    pub(crate) fn unchecked_code(&self) -> Result<&'static KernelCode> {
        self.code.clone()
    }

    pub(crate) fn prints(&self) -> bool {
        self.code.as_ref().is_ok_and(|code| code.prints())
    }

    /// What would fail on `context` whatever the inputs.
    pub(crate) fn check_support(&self, context: &ComputeContext) -> Result<()> {
        let code = self.code()?;
        context.compiled(code).support()?;
        crate::launch::check_fixed_needs(code.interface(), context.device())?;
        let mut tables = code.interface().slices.iter().zip(&self.tables);
        tables.try_for_each(|(parameter, table)| {
            check_slice(context.device(), parameter, table.len())
        })
    }

    pub(super) fn is_initialized(&self) -> bool {
        self.initialized.load(Relaxed)
    }

    pub(super) fn mark_initialized(&self) {
        self.initialized.store(true, Relaxed);
    }

    pub(super) fn estimate(&self, items: usize) -> Duration {
        let timings = |code| self.target().compiled(code).timings.estimate(items);
        self.code().map_or(Duration::ZERO, timings)
    }
}

impl Clone for Kernel<'_> {
    fn clone(&self) -> Self {
        let (uniforms, tables) = (self.uniforms.clone(), self.tables.clone());
        let initialized = self.is_initialized().into();
        let Self { context, id, name, code, .. } = self;
        let new = Self::from_parts(context, id.clone(), name, code.clone(), uniforms, tables);
        Self { initialized, refusal: self.refusal.clone(), ..new }
    }
}

impl fmt::Debug for Kernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.id, self.target().device())
    }
}

/// The methods of `GpuKernel` that maps and grids have in common, over a field `kernel`.
macro_rules! describe_kernel {
    () => {
        fn kernel_id(&self) -> &$crate::KernelId {
            &self.kernel.id
        }

        fn display_name(&self) -> &str {
            self.kernel.name
        }

        fn backend_provider(&self) -> &str {
            self.kernel.target().device().backend()
        }

        fn is_initialized(&self) -> bool {
            self.kernel.is_initialized()
        }

        fn is_gpu_accelerated(&self) -> bool {
            self.kernel.target().device().is_gpu_accelerated()
        }

        fn estimated_execution_time(&self, items: usize) -> std::time::Duration {
            self.kernel.estimate(items)
        }
    };
}
pub(super) use describe_kernel;
