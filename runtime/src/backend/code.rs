//! A kernel's code: its IR, and what each backend runs, which is made from that on demand.

use crate::backend::{Wording, pace::Pace};
use crate::interface::Interface;
use crate::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::{any::Any, borrow::Cow};
use twinkernel_ir::{Program, shader};
use twinkernel_middle::analysis::steering_buffers;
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

/// Where some code comes from, which says how the CPU runs it.
pub(crate) enum CodeKind {
    /// From the attribute, with Rust code.
    Built(Native),
    /// Map kernels in a row, which the CPU runs in turn.
    Fused(Vec<&'static KernelCode>),
    /// Made of the IR that the attribute embeds. The CPU interprets it.
    Derived,
    /// Compiled while the program runs, and interpreted too.
    Text,
}

/// A handle to one kernel, however it was compiled.
#[derive(Clone)]
pub struct KernelCode(Arc<Artefacts>);

struct Artefacts {
    id: CodeId,
    program: Program,
    interface: Interface,
    pace: Pace,
    kind: CodeKind,
    prints: bool,
    shader: OnceLock<Result<Arc<GpuCode>>>,
    steering: OnceLock<Result<Vec<u32>>>,
    wording: OnceLock<Arc<Wording>>,
    optimised: OnceLock<Result<Program>>,
    interpreted: OnceLock<Result<Program>>,
    /// `None` if it has no operation that could make a NaN.
    with_nan_check: OnceLock<Result<Option<KernelCode>>>,
    #[cfg(feature = "gpu")]
    other_shaders: std::sync::Mutex<std::collections::HashMap<Dialect, Arc<GpuCode>>>,
    #[cfg(feature = "__native")]
    c_sources: std::sync::Mutex<std::collections::HashMap<c::Dialect, Arc<CCode>>>,
}

impl KernelCode {
    /// Without its portable `shader`, that is printed when a device asks for it.
    pub(crate) fn new(program: Program, shader: Option<GpuCode>, kind: CodeKind) -> Self {
        let steering = shader.as_ref().map(|shader| Ok(shader.interface.steering.clone()));
        Self(Arc::new(Artefacts {
            id: CodeId::next(),
            interface: Interface::of(&program),
            prints: program.formats.records.iter().any(|record| record.is_last),
            program,
            pace: Pace::new(),
            kind,
            shader: shader.map_or_else(OnceLock::new, |shader| Ok(Arc::new(shader)).into()),
            steering: steering.map_or_else(OnceLock::new, OnceLock::from),
            wording: OnceLock::new(),
            optimised: OnceLock::new(),
            interpreted: OnceLock::new(),
            with_nan_check: OnceLock::new(),
            #[cfg(feature = "gpu")]
            other_shaders: Default::default(),
            #[cfg(feature = "__native")]
            c_sources: Default::default(),
        }))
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
            let kind = if self.is_from_text() { CodeKind::Text } else { CodeKind::Derived };
            Ok(Some(Self::new(program, None, kind)))
        };
        let checked = self.0.with_nan_check.get_or_init(|| with_compiler_stack(compile));
        Ok(checked.as_ref().map_err(Error::clone)?.as_ref().unwrap_or(self))
    }

    pub(crate) fn pace(&self) -> &Pace {
        &self.0.pace
    }

    pub(crate) fn kind(&self) -> &CodeKind {
        &self.0.kind
    }

    /// All other code lasts as long as the process.
    pub(crate) fn is_from_text(&self) -> bool {
        matches!(self.0.kind, CodeKind::Text)
    }

    /// The shader that the attribute embeds, or would. It has been validated.
    pub(crate) fn portable_shader(&self) -> Result<&Arc<GpuCode>> {
        #[cfg(feature = "gpu")]
        let print = || self.print(Dialect::embedded(self.program()));
        #[cfg(not(feature = "gpu"))]
        let print = || Err(Error::Unsupported("WGSL takes the feature `gpu`".into()));
        self.0.shader.get_or_init(print).as_ref().map_err(Error::clone)
    }

    /// Whether the contents of a buffer can keep a loop going. `buffer` counts a map's items, then
    /// its output, then the slices.
    pub(crate) fn is_steered_by(&self, buffer: usize) -> bool {
        let find = || self.make(|optimised| Ok(steering_buffers(optimised)));
        self.0.steering.get_or_init(find).as_ref().is_ok_and(|all| all.contains(&(buffer as u32)))
    }

    /// The program after the passes for every target.
    pub(crate) fn optimised(&self) -> Result<&Program> {
        let optimise = || Pipeline::new(self.program().clone()).optimise().map_err(Error::internal);
        let optimised = self.0.optimised.get_or_init(|| with_compiler_stack(optimise));
        optimised.as_ref().map_err(Error::clone)
    }

    /// The optimised program with wrapping arithmetic, for the CPU to interpret.
    pub(crate) fn interpreted(&self) -> Result<&Program> {
        let wrapping = |optimised: &Program| {
            let mut wrapping = optimised.clone();
            wrap_overflow(&mut wrapping);
            Ok(wrapping)
        };
        self.0.interpreted.get_or_init(|| self.make(wrapping)).as_ref().map_err(Error::clone)
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn shader(&self, dialect: Dialect) -> Result<Arc<GpuCode>> {
        let portable = self.portable_shader()?;
        let dialect = dialect.for_program(self.program(), &portable.interface);
        if dialect == Dialect::embedded(self.program()) {
            return Ok(portable.clone());
        }
        let mut shaders = crate::lock(&self.0.other_shaders);
        if let Some(known) = shaders.get(&dialect) {
            return Ok(known.clone());
        }
        let shader = self.print(dialect)?;
        shaders.insert(dialect, shader.clone());
        Ok(shader)
    }

    #[cfg(feature = "gpu")]
    fn print(&self, dialect: Dialect) -> Result<Arc<GpuCode>> {
        match self.make(|optimised| Ok(wgsl::compile(optimised, dialect)))? {
            Ok((wgsl, interface)) => Ok(Arc::new(GpuCode::new(wgsl.into(), interface))),
            Err(wgsl::Error::Internal(what)) => Err(Error::internal(what)),
            Err(refusal) => Err(Error::Unsupported(refusal.to_string())),
        }
    }

    #[cfg(feature = "__native")]
    pub(crate) fn c_source(&self, dialect: c::Dialect) -> Result<Arc<CCode>> {
        let mut sources = crate::lock(&self.0.c_sources);
        if let Some(known) = sources.get(&dialect) {
            return Ok(known.clone());
        }
        let (text, interface) =
            self.make(|optimised| c::compile(optimised, dialect).map_err(Error::internal))?;
        let source = Arc::new(CCode { id: CodeId::next(), text, interface });
        Ok(sources.entry(dialect).or_insert(source).clone())
    }

    /// Has `finish` make an artefact of the optimised program.
    fn make<T: Send>(&self, finish: impl FnOnce(&Program) -> Result<T> + Send) -> Result<T> {
        let optimised = self.optimised()?;
        with_compiler_stack(|| finish(optimised))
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
