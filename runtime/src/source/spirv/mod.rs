//! Reads SPIR-V, after rewriting what naga would refuse or misread.

mod constants;
mod editor;
mod instructions;
mod matrices;
mod switches;

use super::assemble::{Assembled, with_causes};
use crate::Result;
use editor::Editor;
use naga::{Expression, MathFunction, Module, PredeclaredType, Scalar, VectorSize};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{Decoration, Op};

/// Extensions that only add information.
const IDLE_EXTENSIONS: &[&str] = &[
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_no_integer_wrap_decoration",
];

pub(super) fn read(text: &Assembled, bytes: &[u8]) -> Result<Module> {
    let error = |message| text.error([(None, message)]);
    let lacking = |what| {
        error(format!("twinkernel cannot run this shader, as naga lacks a part of it: {what}"))
    };
    let module = dr::load_bytes(bytes)
        .map_err(|cause| error(format!("this is not valid SPIR-V: {cause}")))?;
    let mut editor = Editor::new(module);
    drop_hints(&mut editor.module);
    constants::fold(&mut editor, &text.source.constants).map_err(error)?;
    matrices::spell_out(&mut editor).map_err(lacking)?;
    instructions::replace(&mut editor);
    switches::number_defaults(&mut editor);
    // A capability that no instruction needs does no harm.
    let options = naga::front::spv::Options { strict_capabilities: false, ..Default::default() };
    let words = editor.finish().assemble().into_iter();
    let parsed = naga::front::spv::Frontend::new(words, &options).parse();
    let mut module = parsed.map_err(|cause| lacking(with_causes(&cause)))?;
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    let mut splits_floats = false;
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        switches::fill_stacked_labels(&mut function.body);
        splits_floats |= function.expressions.iter().any(|(_, expression)| {
            matches!(
                expression,
                Expression::Math { fun: MathFunction::Modf | MathFunction::Frexp, .. }
            )
        });
    }
    if splits_floats {
        declare_split_floats(&mut module);
    }
    Ok(module)
}

/// naga has no buffers that are only written, and stumbles on some debug information.
fn drop_hints(module: &mut dr::Module) {
    let is_idle = |operand: &Operand| match operand {
        Operand::LiteralString(name) => IDLE_EXTENSIONS.contains(&name.as_str()),
        Operand::Decoration(decoration) => *decoration == Decoration::NonReadable,
        _ => false,
    };
    module.extensions.retain(|extension| !extension.operands.iter().any(is_idle));
    module.annotations.retain(|it| {
        matches!(it.class.opcode, Op::Decorate | Op::MemberDecorate)
            && !it.operands.iter().any(is_idle)
    });
    module.debug_string_source.retain(|it| it.class.opcode != Op::SourceContinued);
    module.types_global_values.retain(|it| !matches!(it.class.opcode, Op::Line | Op::NoLine));
}

/// naga's reader takes `modf` and `frexp`, but forgets the types of their results.
fn declare_split_floats(module: &mut Module) {
    for size in [None, Some(VectorSize::Bi), Some(VectorSize::Tri), Some(VectorSize::Quad)] {
        let scalar = Scalar::F32;
        module.generate_predeclared_type(PredeclaredType::ModfResult { size, scalar });
        module.generate_predeclared_type(PredeclaredType::FrexpResult { size, scalar });
    }
}
