//! The loop over a map's items.

use super::cost::Cost;
use super::syntax::{LANES, Shape, Value};
use super::unit::{Functions, Mode, Unit};
use super::writer::{Location, Role, Writer};
use twinkernel_ir::{Item, Scalar, Type};

/// The statements of a routine that works through the items `_w`.
pub fn routine(
    unit: &Unit<'_>,
    functions: &mut Functions,
    mode: Mode,
    items: &[Item],
    output: &Type,
) -> (String, Cost) {
    let mut writer = Writer::new(unit, functions, unit.entry(), mode, Role::ItemLoop);
    let (shape, step) =
        if mode == Mode::Lanes { (Shape::Consecutive, LANES) } else { (Shape::Uniform, 1) };
    writer.line(format_args!("let mut _n=_w.start;let _end=_w.end;"));
    let mut column = |position: usize, access: &str, ty: &Type| {
        let (index, size) = (unit.program.memories.len() + position, ty.size());
        writer
            .line(format_args!("let _c{index}=_b.memory::<{access},{size}>({index}).first(_end);"));
        Location::item(format!("_c{index}"), Value::new("_n", shape, Scalar::U32), ty.clone())
    };
    let inputs: Vec<_> = (0..items.len()).map(|at| column(at, "Sequence", &items[at].ty)).collect();
    let output = column(items.len(), "Private", output);

    writer.line(format_args!("while _n<_end{{"));
    if mode == Mode::Lanes {
        writer.line(format_args!("let mut _m=Mask::lowest(_l,_end-_n);"));
    }
    let arguments: Vec<_> = std::iter::zip(&inputs, items)
        .map(|(input, item)| {
            let loaded = writer.load(input, &item.ty);
            writer.temporary(&loaded, loaded.shape, item.ty.clone())
        })
        .collect();
    let result = writer.call(unit.entry(), &arguments);
    writer.store(&output, &result);
    writer.line(format_args!("_n+={step};}}"));
    writer.finish()
}
