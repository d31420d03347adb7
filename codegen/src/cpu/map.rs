//! The loop over a map's items.

use super::cost::Cost;
use super::functions::Functions;
use super::kernel::{Kernel, Target};
use super::lvalue::Lvalue;
use super::names::{PRINTER, WATCH};
use super::out::{Emit, Out};
use super::syntax::{LANES, Shape, Value};
use super::writer::{Enclosure, Writer};
use twinkernel_ir::{Item, Scalar, Type};
use twinkernel_middle::passes::{RUN_LANES, RunProgram};

const _: () = assert!(LANES <= RUN_LANES);

/// The statements of a routine that works through `items`.
pub fn routine(
    kernel: &Kernel<'_>,
    functions: &mut Functions,
    target: Target,
    items: &[Item],
    output: &Type,
    run: Option<&RunProgram>,
) -> (Out, Cost) {
    let mut writer =
        Writer::new(kernel, functions, kernel.program.entry_id(), target, Enclosure::ItemLoop);
    let (shape, step) = match target {
        Target::Scalar => (Shape::Uniform, 1),
        Target::Lanes => (Shape::Consecutive, LANES),
    };
    writeln!(writer, "let (mut index, end) = (items.start, items.end);");
    // The columns and the output are bound after the tables. Cutting each to `end` lets rustc see
    // that the loop stays inside it.
    let mut bindings = kernel.program.memories.len()..;
    let mut column = |name: String, access: &str, ty: &Type| {
        let (binding, size) = (bindings.next().expect("the range is endless"), ty.size());
        writeln!(writer, "let {name} = bindings.memory::<{access}, {size}>({binding}).first(end);");
        Lvalue::item(name, Value::new("index", shape, Scalar::U32), ty.clone())
    };
    let inputs: Vec<_> = std::iter::zip(items, &kernel.names.items)
        .map(|(item, name)| {
            (name, &item.ty, column(format!("column_{name}"), "Sequence", &item.ty))
        })
        .collect();
    let output = column("output".to_owned(), "Private", output);

    if run.is_some() {
        writeln!(writer, "let mut runs = Runs::START;");
    }
    let mut run_cost = None;
    writer.block("'items: while index < end", |writer| {
        if target == Target::Lanes {
            writeln!(writer, "let mut mask = Mask::lowest(simd, end - index);");
            if kernel.may_hide_faults {
                writeln!(writer, "args.{WATCH}.start_vector(index);");
            }
        }
        if kernel.prints() {
            writeln!(writer, "args.{PRINTER}.start_item(index);");
        }
        let mut arguments = Vec::new();
        for (name, ty, column) in &inputs {
            let item = writer.load(column, ty);
            arguments.push(writer.bind(format!("item_{name}"), item));
        }
        if let Some(run) = run {
            let (code, cost) = attempt_run(run, writer.out(), &arguments, &output);
            writer.append(code);
            run_cost = Some(cost);
        }
        let result = writer.call(kernel.program.entry_id(), &arguments);
        let result = writer.bind("result".to_owned(), result);
        writer.store(&output, &result);
        writeln!(writer, "index += {step};");
    });
    let (code, general) = writer.finish();
    (code, run_cost.map_or(general, |run| general.with_run(run)))
}

/// A block that does the vector, or is left early. Its functions hide those of the general code.
fn attempt_run(run: &RunProgram, around: &Out, items: &[Value], output: &Lvalue) -> (Out, Cost) {
    let (kernel, mut functions) = (Kernel::of_run(run), Functions::new(around));
    let entry = run.program.entry_id();
    let mut writer = Writer::new(&kernel, &mut functions, entry, Target::Lanes, Enclosure::Run);
    let (counter, mut arguments) = (&items[run.item], items.to_vec());
    writeln!(writer, "let Some(first) = runs.start({counter}.bits(), mask) else {{ break 'run }};");
    let first = format!("(first as {})", counter.scalar().name());
    arguments[run.item] = Value::new(first, Shape::Uniform, counter.scalar());
    arguments.push(Value::new("0u32", Shape::Consecutive, Scalar::U32));
    let result = writer.call(entry, &arguments);
    let result = writer.bind("result".to_owned(), result);
    writer.store(output, &result);
    writeln!(writer, "runs.succeed();");
    writeln!(writer, "index += {LANES};");
    writeln!(writer, "continue 'items;");
    let ((body, cost), mut out) = (writer.finish(), around.fork());
    out.block("'run:", |out| {
        [functions.scalar, functions.lanes, body].map(|code| out.append(code))
    });
    (out, cost)
}
