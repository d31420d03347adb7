//! What lets the runtime compile a kernel of two like items into the loops of its algorithms.
//!
//! Those loops are generic, so rustc builds them only in a program that uses the kernel that way.

use super::functions::Functions;
use super::kernel::{Kernel, Target};
use super::lvalue::Lvalue;
use super::out::{Emit, Out};
use super::syntax::{INLINE, Shape, Value, type_name};
use super::writer::{Enclosure, Writer};
use twinkernel_ir::{KernelForm, Program, Scalar, Type};
use twinkernel_middle::analysis::Effects;

/// What a kernel's types would let it be.
struct Roles<'a> {
    element: &'a Type,
    combines: bool,
    compares: bool,
}

impl<'a> Roles<'a> {
    fn of(program: &'a Program) -> Option<Self> {
        let KernelForm::Map { items, output } = &program.form else { return None };
        let [left, right] = &items[..] else { return None };
        let ordering = Type::Struct([Scalar::U32.into()].into());
        let roles =
            Self { element: &left.ty, combines: *output == left.ty, compares: *output == ordering };
        let fits = left.ty == right.ty && left.ty.size() > 0 && (roles.combines || roles.compares);
        (fits && !Effects::of_entry(program).prints).then_some(roles)
    }
}

pub fn is_operator(program: &Program) -> bool {
    Roles::of(program).is_some()
}

/// It is empty for any other kernel. The kernel's scalar functions must have been written.
pub fn write(kernel: &Kernel<'_>, functions: &mut Functions, stack_bytes: usize) -> Out {
    let mut out = functions.scalar.fork();
    let Some(Roles { element, combines, compares }) = Roles::of(kernel.program) else { return out };
    let (size, entry) = (element.size(), kernel.program.entry_id());
    let place = Lvalue::only_element("element".to_owned(), element.clone());
    let mut method = |out: &mut Out, signature: &str, body: &dyn Fn(&mut Writer)| {
        let mut writer = Writer::new(kernel, functions, entry, Target::Scalar, Enclosure::Function);
        body(&mut writer);
        writeln!(out, "{INLINE}");
        out.block(signature, |out| out.append(writer.finish().0));
    };
    let call = |writer: &mut Writer| {
        let operands = ["left", "right"].map(|it| Value::new(it, Shape::Uniform, element.clone()));
        let result = writer.call(entry, &operands);
        writer.bind("result".to_owned(), result);
    };
    let operands = "args: &Args<'_>, left: Self::Value, right: Self::Value";

    writeln!(out, "struct Operands;");
    out.block("impl Operator for Operands", |out| {
        writeln!(out, "type Args<'a> = Args<'a>;");
        writeln!(out, "type Value = {};", type_name(element, Shape::Uniform));
        writeln!(out, "const SIZE: usize = {size};");
        method(out, "fn bind<'a>(bindings: &Bindings<'a>) -> Args<'a>", &|writer| {
            writeln!(writer, "bind_args(bindings)");
        });
        method(out, "fn load(bytes: &[u8]) -> Self::Value", &|writer| {
            writeln!(writer, "let element = Memory::<Table, {size}>::reading(bytes);");
            let value = writer.load(&place, element);
            writeln!(writer, "{value}");
        });
        method(out, "fn store(value: Self::Value, bytes: &mut [u8])", &|writer| {
            writeln!(writer, "let element = Memory::<Private, {size}>::writing(bytes);");
            writer.store(&place, &Value::new("value", Shape::Uniform, element.clone()));
        });
    });
    let mut code = format!("OperatorCode::new({stack_bytes})");
    if combines {
        code += ".combining::<Operands>()";
        out.block("impl Combine for Operands", |out| {
            let signature = format!("fn combine({operands}) -> Result<Self::Value, u32>");
            method(out, &signature, &|writer| {
                call(writer);
                writeln!(writer, "Ok(result)");
            });
        });
    }
    if compares {
        code += &format!(".comparing::<Operands, {size}>()");
        out.block("impl Compare for Operands", |out| {
            method(out, &format!("fn is_less({operands}) -> Result<bool, u32>"), &|writer| {
                call(writer);
                writeln!(writer, "Ok(result.0 == 0)");
            });
        });
    }
    writeln!(out, "#[inline]");
    out.block("pub(super) fn operator() -> OperatorCode", |out| writeln!(out, "{code}"));
    out.blank_line();
    out
}
