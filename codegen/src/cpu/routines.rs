//! A kernel's whole code: its items, and the `CpuCode` that hands its routines to the runtime.
//!
//! A routine is what the runtime calls: the loop over a block of items, or over workgroups.

use super::args::{write_args, write_constants};
use super::cost::Cost;
use super::functions::Functions;
use super::kernel::{Kernel, Target};
use super::out::{Emit, Out};
use super::syntax::{INLINE, Shape};
use super::{grid, map, operator};
use twinkernel_ir::{KernelForm, Program};
use twinkernel_middle::passes::RunProgram;

/// Which kernels get lane code.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum LanePolicy {
    /// This build would leave it out.
    Never,
    /// Those that gain from it, in optimised builds.
    WhereFaster,
    /// All of them in every build, to test it.
    Always,
}

/// Adds the items of a kernel's module.
pub fn write(mut out: Out, program: &Program, run: Option<&RunProgram>, policy: LanePolicy) -> Out {
    let kernel = Kernel::new(program);
    let mut functions = Functions::new(&out);
    let (scalar, scalar_cost) = routine(&kernel, &mut functions, Target::Scalar, None);
    // A map's lanes run their items again after a fault, and printing takes most of the time anyway.
    let lanes = (policy != LanePolicy::Never && !kernel.prints()).then(|| {
        // Each is written with the same functions before it, so that their costs compare.
        let mut others = functions.clone();
        let general = routine(&kernel, &mut functions, Target::Lanes, None);
        let with_run = run.map(|run| routine(&kernel, &mut others, Target::Lanes, Some(run)));
        let repays =
            |cost: Cost| policy == LanePolicy::Always || cost.repays_run(general.1, scalar_cost);
        with_run.filter(|(_, cost)| repays(*cost)).unwrap_or(general)
    });
    let work = Work::of(&program.form);
    let scalar_stack = scalar_cost.unoptimised_stack(Shape::Uniform);
    let operator = operator::write(&kernel, &mut functions, scalar_stack);

    write_args(&mut out, &kernel);
    write_constants(&mut out, &kernel);
    out.append(functions.scalar);
    writeln!(out, "{INLINE}");
    out.block(format_args!("fn run_scalar({})", work.parameters()), |out| body(out, scalar));
    out.blank_line();
    out.append(operator);
    let lanes = lanes.and_then(|(code, cost)| {
        Some((functions.lanes, code, lanes_registration(policy, cost, scalar_cost)?))
    });
    out.block("pub(super) const fn code() -> CpuCode", |out| {
        writeln!(out, "let routines = Routines::new(run_scalar, {scalar_stack});");
        out.blank_line();
        if policy != LanePolicy::Always {
            writeln!(out, "#[cfg(not(debug_assertions))]");
        }
        let faster = out.block_expression("let routines =", |out| match lanes {
            Some((functions, lanes, registration)) => {
                out.append(functions);
                work.write_for_each_level(out, |out| body(out, lanes));
                writeln!(out, "routines.{registration}");
            }
            None => {
                out.comment("Lanes would be slower here, or too large.");
                let call = |out: &mut Out| writeln!(out, "run_scalar(bindings, {});", work.name);
                work.write_for_each_level(out, call);
                writeln!(out, "routines.with_newer_scalar::<Routine>()");
            }
        });
        writeln!(out, "{faster};");
        out.blank_line();
        match program.form {
            KernelForm::Map { .. } => writeln!(out, "CpuCode::Map(routines)"),
            KernelForm::Grid { .. } => {
                grid::write_properties(out, &kernel);
                writeln!(out, "CpuCode::Grid {{ routines, properties }}");
            }
        }
    });
    out
}

fn routine(
    kernel: &Kernel<'_>,
    functions: &mut Functions,
    target: Target,
    run: Option<&RunProgram>,
) -> (Out, Cost) {
    match &kernel.program.form {
        KernelForm::Map { items, output } => {
            map::routine(kernel, functions, target, items, output, run)
        }
        KernelForm::Grid { .. } => grid::routine(kernel, functions, target),
    }
}

fn body(out: &mut Out, routine: Out) {
    writeln!(out, "let args = &bind_args(bindings);");
    out.append(routine);
}

/// The call that adds the lane code to the routines, if it is wanted.
fn lanes_registration(policy: LanePolicy, lanes: Cost, scalar: Cost) -> Option<String> {
    let (method, stack) = match policy {
        LanePolicy::Always => ("with_test_lanes", lanes.unoptimised_stack(Shape::Varying)),
        LanePolicy::WhereFaster if lanes.beats(scalar) => ("with_lanes", lanes.optimised_stack()),
        LanePolicy::WhereFaster | LanePolicy::Never => return None,
    };
    Some(format!("{method}::<Routine>({stack})"))
}

/// The parameter through which the runtime gives a routine its work.
struct Work {
    name: &'static str,
    ty: &'static str,
}

impl Work {
    fn of(form: &KernelForm) -> Self {
        match form {
            KernelForm::Map { .. } => Self { name: "items", ty: "Items" },
            KernelForm::Grid { .. } => Self { name: "workgroups", ty: "Workgroups" },
        }
    }

    fn parameters(&self) -> String {
        format!("bindings: &Bindings<'_>, {}: &mut {}", self.name, self.ty)
    }

    /// Writes a routine that the runtime instantiates for each instruction set. A generic function
    /// cannot be passed as a value, so it is the method of a type.
    fn write_for_each_level(&self, out: &mut Out, body: impl FnOnce(&mut Out)) {
        writeln!(out, "struct Routine;");
        out.block(format_args!("impl Vectorised<{}> for Routine", self.ty), |out| {
            writeln!(out, "{INLINE}");
            out.block(format_args!("fn run<S: Simd>(simd: S, {})", self.parameters()), body);
        });
    }
}
