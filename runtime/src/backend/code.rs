//! A kernel's code: its IR, and what each backend runs, which is made from that on demand.

use crate::backend::{Wording, pace::Pace};
use crate::interface::Interface;
use crate::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::{any::Any, borrow::Cow};
use twinkernel_ir::{Program, shader};
#[cfg(feature = "__native")]
use twinkernel_middle::c;
use twinkernel_middle::passes::{Pipeline, trap_nans, wrap_overflow};
#[cfg(feature = "gpu")]
use twinkernel_middle::wgsl::{self, Dialect};

/// The passes and naga recurse as deeply as the kernel's code nests.
const COMPILER_STACK_BYTES: usize = 256 << 20;

/// Names some code for as long as the process runs. No other code ever gets the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CodeId(u64);

impl CodeId {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// What rustc built of a kernel. As with a `Pipeline`, only the backend that runs it knows its type.
type Native = &'static (dyn Any + Send + Sync);

/// A handle to one kernel, however it was compiled.
#[derive(Clone)]
pub struct KernelCode(Arc<Artefacts>);

struct Artefacts {
    id: CodeId,
    program: Program,
    interface: Interface,
    pace: Pace,
    /// Only a kernel that rustc has compiled has this.
    cpu: Option<Native>,
    shader: Arc<GpuCode>,
    prints: bool,
    wording: OnceLock<Arc<Wording>>,
    interpreted: OnceLock<Result<Program>>,
    /// `None` if it has no operation that could make a NaN.
    with_nan_check: OnceLock<Result<Option<KernelCode>>>,
    #[cfg(feature = "gpu")]
    other_shaders: std::sync::Mutex<std::collections::HashMap<Dialect, Arc<GpuCode>>>,
    #[cfg(feature = "__native")]
    c_sources: std::sync::Mutex<std::collections::HashMap<c::Dialect, Arc<CCode>>>,
}

impl KernelCode {
    pub(super) fn new(program: Program, shader: GpuCode, cpu: Option<Native>) -> Self {
        Self(Arc::new(Artefacts {
            id: CodeId::next(),
            interface: Interface::of(&program),
            prints: program.formats.records.iter().any(|record| record.is_last),
            program,
            pace: Pace::new(),
            cpu,
            shader: Arc::new(shader),
            wording: OnceLock::new(),
            interpreted: OnceLock::new(),
            with_nan_check: OnceLock::new(),
            #[cfg(feature = "gpu")]
            other_shaders: Default::default(),
            #[cfg(feature = "__native")]
            c_sources: Default::default(),
        }))
    }

    /// A kernel from text, which rustc has not seen.
    #[cfg(feature = "rust-source")]
    pub(crate) fn loaded(program: Program, shader: GpuCode) -> Self {
        Self::new(program, shader, None)
    }

    pub(crate) fn id(&self) -> CodeId {
        self.0.id
    }

    /// The program before any pass. All that is made of it has the same parameters and sites.
    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(crate) fn interface(&self) -> &Interface {
        &self.0.interface
    }

    pub(crate) fn prints(&self) -> bool {
        self.0.prints
    }

    pub(crate) fn wording(&self) -> &Arc<Wording> {
        self.0.wording.get_or_init(|| Arc::new(Wording::of(self.program())))
    }

    /// The same kernel with a check after each operation on floats. The CPU interprets it.
    pub(crate) fn with_nan_check(&self) -> Result<&Self> {
        let compile = || {
            let Some(program) = trapping_nans(self.program()) else { return Ok(None) };
            let shader = self.shader_for(&program)?;
            Ok(Some(Self::new(program, shader, None)))
        };
        let checked = self.0.with_nan_check.get_or_init(|| with_compiler_stack(compile));
        Ok(checked.as_ref().map_err(Error::clone)?.as_ref().unwrap_or(self))
    }

    /// The portable shader of a variant of this kernel.
    #[cfg(feature = "gpu")]
    fn shader_for(&self, variant: &Program) -> Result<GpuCode> {
        let optimised = Pipeline::new(variant.clone()).optimise().map_err(Error::internal)?;
        let printed = wgsl::compile(&optimised, Dialect::embedded(variant));
        let (wgsl, interface) = printed.map_err(|error| Error::Unsupported(error.to_string()))?;
        Ok(GpuCode::new(wgsl.into(), interface))
    }

    /// No device in this build runs a shader, so only the interface counts.
    #[cfg(not(feature = "gpu"))]
    fn shader_for(&self, _: &Program) -> Result<GpuCode> {
        Ok(GpuCode::new("".into(), self.0.shader.interface.clone()))
    }

    pub(crate) fn pace(&self) -> &Pace {
        &self.0.pace
    }

    /// The Rust code, which a kernel from text lacks.
    pub(crate) fn cpu(&self) -> Option<Native> {
        self.0.cpu
    }

    /// The shader that the attribute embeds. It was validated when it was made.
    pub(crate) fn portable_shader(&self) -> &GpuCode {
        &self.0.shader
    }

    /// Whether the contents of a buffer can keep a loop going. `buffer` counts a map's items, then
    /// its output, then the slices.
    pub(crate) fn is_steered_by(&self, buffer: usize) -> bool {
        self.0.shader.interface.steering.contains(&(buffer as u32))
    }

    /// The optimised program with wrapping arithmetic, for the CPU to interpret.
    pub(crate) fn interpreted(&self) -> Result<&Program> {
        let wrapping = |mut optimised| {
            wrap_overflow(&mut optimised);
            Ok(optimised)
        };
        self.0.interpreted.get_or_init(|| self.make(wrapping)).as_ref().map_err(Error::clone)
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn shader(&self, dialect: Dialect) -> Result<Arc<GpuCode>> {
        let dialect = dialect.for_program(self.program(), &self.0.shader.interface);
        if dialect == Dialect::embedded(self.program()) {
            return Ok(self.0.shader.clone());
        }
        let mut shaders = crate::lock(&self.0.other_shaders);
        if let Some(known) = shaders.get(&dialect) {
            return Ok(known.clone());
        }
        let print = |optimised| wgsl::compile(&optimised, dialect).map_err(Error::internal);
        let (wgsl, interface) = self.make(print)?;
        let shader = Arc::new(GpuCode::new(wgsl.into(), interface));
        shaders.insert(dialect, shader.clone());
        Ok(shader)
    }

    #[cfg(feature = "__native")]
    pub(crate) fn c_source(&self, dialect: c::Dialect) -> Result<Arc<CCode>> {
        let mut sources = crate::lock(&self.0.c_sources);
        if let Some(known) = sources.get(&dialect) {
            return Ok(known.clone());
        }
        let (text, interface) =
            self.make(|optimised| c::compile(&optimised, dialect).map_err(Error::internal))?;
        let source = Arc::new(CCode { id: CodeId::next(), text, interface });
        Ok(sources.entry(dialect).or_insert(source).clone())
    }

    /// Optimises the program, and has `finish` make an artefact of it.
    fn make<T: Send>(&self, finish: impl FnOnce(Program) -> Result<T> + Send) -> Result<T> {
        let program = self.program().clone();
        with_compiler_stack(|| finish(Pipeline::new(program).optimise().map_err(Error::internal)?))
    }
}

/// `None` if the program has no operation that could make a NaN.
pub(crate) fn trapping_nans(program: &Program) -> Option<Program> {
    let mut program = program.clone();
    trap_nans(&mut program).then_some(program)
}

pub(crate) fn with_compiler_stack<T: Send>(
    compile: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
        let thread = builder.spawn_scoped(scope, compile).map_err(|_| Error::OutOfMemory)?;
        thread.join().unwrap_or_else(|_| Err(Error::internal("the compiler panicked")))
    })
}

/// A kernel in CUDA or OpenCL C, and what it asks of the code that runs it.
#[cfg(feature = "__native")]
pub(crate) struct CCode {
    pub id: CodeId,
    pub text: String,
    pub interface: c::Interface,
}

/// A shader, and what it asks of the code that runs it.
pub(crate) struct GpuCode {
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a GPU caches shaders"))]
    pub id: CodeId,
    pub wgsl: Cow<'static, str>,
    pub interface: shader::Interface,
}

impl GpuCode {
    pub fn new(wgsl: Cow<'static, str>, interface: shader::Interface) -> Self {
        Self { id: CodeId::next(), wgsl, interface }
    }
}
