//! What all functions of a kernel can reach: its constants, and the struct `Args`.

use super::kernel::Kernel;
use super::names::{PRINTER, UNIFORM_BYTES, WATCH};
use super::out::{Emit, Out};
use super::syntax::INLINE;
use twinkernel_ir::{Constant, MemorySpace, Scalar, Type};

struct Field<'a> {
    name: &'a str,
    ty: String,
    value: String,
}

/// The type of a uniform that is loaded once, into a field of its own. The others are loaded from
/// their bytes at each use, which also turns a byte into a `bool`.
pub fn preloaded(uniform: &Type) -> Option<Scalar> {
    uniform.as_scalar().filter(|scalar| scalar.size() > 1)
}

pub fn write_args(out: &mut Out, kernel: &Kernel<'_>) {
    let bytes_type = format!("Memory<'a, Table, {}>", kernel.uniforms.size());
    let watch = kernel.effects.iter().any(|effects| effects.may_not_end).then(|| Field {
        name: WATCH,
        ty: "&'a Watch<'a>".to_owned(),
        value: "bindings.watch()".to_owned(),
    });
    let printer = kernel.prints().then(|| Field {
        name: PRINTER,
        ty: "&'a Printer<'a>".to_owned(),
        value: "bindings.printer()".to_owned(),
    });
    let fields: Vec<_> =
        uniform_fields(kernel).chain(memory_fields(kernel)).chain(watch).chain(printer).collect();
    out.block("struct Args<'a>", |out| {
        writeln!(out, "{UNIFORM_BYTES}: {bytes_type},");
        fields.iter().for_each(|Field { name, ty, .. }| writeln!(out, "{name}: {ty},"));
    });
    out.blank_line();
    writeln!(out, "{INLINE}");
    out.block("fn bind_args<'a>(bindings: &Bindings<'a>) -> Args<'a>", |out| {
        writeln!(out, "let {UNIFORM_BYTES}: {bytes_type} = bindings.uniforms();");
        out.block("Args", |out| {
            writeln!(out, "{UNIFORM_BYTES},");
            fields.iter().for_each(|Field { name, value, .. }| writeln!(out, "{name}: {value},"));
        });
    });
    out.blank_line();
}

fn uniform_fields<'a>(kernel: &'a Kernel<'_>) -> impl Iterator<Item = Field<'a>> {
    let uniforms = kernel.program.uniforms.iter().zip(&kernel.names.uniforms);
    uniforms.zip(0..).filter_map(|((uniform, name), index)| {
        let (ty, offset) = (preloaded(&uniform.ty)?.name(), kernel.uniforms.offset_of(index));
        let value = format!("{UNIFORM_BYTES}.field::<{ty}>({offset}).load(0)");
        Some(Field { name, ty: ty.to_owned(), value })
    })
}

fn memory_fields<'a>(kernel: &'a Kernel<'_>) -> impl Iterator<Item = Field<'a>> {
    let memories = kernel.program.memories.iter().zip(&kernel.names.memories);
    memories.enumerate().map(|(index, (memory, name))| {
        let whole = format!("bindings.memory({index})");
        let (access, value) = match memory.space {
            MemorySpace::Table => ("Table", whole),
            MemorySpace::Writable => ("Racy", whole),
            MemorySpace::Shared { len: None } => ("Private", whole),
            // With a constant length, rustc can drop the runtime's own bounds checks.
            MemorySpace::Shared { len: Some(len) } => ("Private", format!("{whole}.first({len})")),
        };
        Field { name, ty: format!("Memory<'a, {access}, {}>", memory.element.size()), value }
    })
}

/// Each is a byte string in device layout, which is one token however large it is.
pub fn write_constants(out: &mut Out, kernel: &Kernel<'_>) {
    for (index, constant) in kernel.program.constants.iter().enumerate() {
        let bytes = device_bytes(constant);
        let (len, text) = (bytes.len(), bytes.escape_ascii());
        writeln!(out, "const CONSTANT{index}: &[u8; {len}] = b\"{text}\";");
        out.blank_line();
    }
}

fn device_bytes(constant: &Constant) -> Vec<u8> {
    let (leaves, mut bytes) = (constant.ty.leaves(), vec![0; constant.ty.size() as usize]);
    assert_eq!(leaves.len(), constant.scalars.len(), "a constant has each scalar of its type");
    for (leaf, &scalar) in leaves.into_iter().zip(&constant.scalars) {
        leaf.write(&mut bytes, scalar);
    }
    bytes
}
