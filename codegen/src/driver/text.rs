//! Compiles a kernel from Rust source text, with no macro and no rustc.

use super::Compilation;
use crate::expand::{Generated, generate};
use crate::link;
use crate::problem::{Problem, bug};
use proc_macro2::Span;
use std::{fmt, thread};
use twinkernel_ir::{Program, shader::Interface};

/// Enough for the deepest nesting that is not refused, in a debug build.
const STACK_BYTES: usize = 256 << 20;

/// Compiles the function `entry` of a Rust file to WGSL, whose entry point is `main`.
///
/// Every item in the text counts as marked `#[gpu]`, and every `cfg` is false. rustc does not see
/// the text, so it may be accepted although it breaks borrow or privacy rules.
///
/// ```
/// let wgsl = twinkernel_codegen::to_wgsl("fn halve(x: f32) -> f32 { x / 2.0 }", "halve")?;
/// assert!(wgsl.contains("@compute"));
///
/// let error = twinkernel_codegen::to_wgsl("fn f(x: u32) -> u32 {\n y }", "f").unwrap_err();
/// assert_eq!(error.diagnostics()[0].line, Some(2));
/// # Ok::<(), twinkernel_codegen::Error>(())
/// ```
///
/// # Errors
///
/// If the text is not a kernel that the attribute would accept.
pub fn to_wgsl(source: &str, entry: &str) -> Result<String, Error> {
    compile(source, entry).map(|compiled| compiled.wgsl)
}

/// Why some text is no kernel.
#[derive(Clone, Debug)]
pub struct Error(Vec<Diagnostic>);

/// One mistake in the text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Counted from 1. A missing entry function has none.
    pub line: Option<u32>,
}

impl Error {
    /// At least one, in the order of their lines.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    fn unplaced(message: impl fmt::Display) -> Self {
        Self(vec![Diagnostic { message: message.to_string(), line: None }])
    }

    /// Spans have their lines only on the thread that parsed the text.
    fn of(errors: syn::Error) -> Self {
        let diagnostic = |error: syn::Error| {
            let is_placed = error.span().byte_range() != Span::call_site().byte_range();
            let line = is_placed.then(|| error.span().start().line as u32);
            Diagnostic { message: error.to_string(), line }
        };
        let mut diagnostics: Vec<_> = errors.into_iter().map(diagnostic).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.line);
        diagnostics.dedup_by(|a, b| (a.line, &a.message) == (b.line, &b.message));
        Self(diagnostics)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |Diagnostic { message, line }: &Diagnostic| match line {
            Some(line) => format!("line {line}: {message}"),
            None => message.clone(),
        };
        f.write_str(&self.0.iter().map(describe).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
pub struct CompiledText {
    /// Not optimised.
    pub program: Program,
    pub wgsl: String,
    pub interface: Interface,
}

/// Compiles `entry`, or its first instance if it is generic.
pub fn compile(source: &str, entry: &str) -> Result<CompiledText, Error> {
    on_own_thread(|| {
        let program = lower_here(source, entry).map_err(Error::of)?;
        let Generated { wgsl, interface, .. } = generate(&program).map_err(Error::unplaced)?;
        Ok(CompiledText { program, wgsl, interface })
    })
}

/// Runs only the front end, which gives the program as it is before any pass.
pub fn lower(source: &str, entry: &str) -> Result<Program, Error> {
    on_own_thread(|| lower_here(source, entry).map_err(Error::of))
}

/// Gives the stages a large stack, and frees the text, which the parser keeps in a thread-local.
fn on_own_thread<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let panicked = |_| Error::unplaced(bug("it panicked"));
        thread.map_err(Error::unplaced)?.join().map_err(panicked)?
    })
}

fn lower_here(source: &str, entry: &str) -> syn::Result<Program> {
    let (signature, bundle) = link::link_file(source.parse()?, entry)?;
    let compilation = Compilation::of_bundle(&bundle);
    let program = compilation.lower(&signature).and_then(|programs| programs.into_iter().next());
    program.ok_or_else(|| {
        let errors = compilation.definitions.problems().into_iter().map(Problem::into_error);
        link::combined(errors)
            .unwrap_or_else(|| syn::Error::new(Span::call_site(), bug("a failure with no report")))
    })
}

#[cfg(test)]
mod tests;
