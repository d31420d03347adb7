//! Replaces the instructions that naga lacks or gets wrong with others.

use super::editor::{Editor, word};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, GroupOperation, Op, Word};

pub(super) fn replace(editor: &mut Editor) {
    let is_glsl =
        |it: &&Instruction| it.operands == [Operand::LiteralString("GLSL.std.450".into())];
    let glsl = editor.module.ext_inst_imports.iter().find(is_glsl).and_then(|it| it.result_id);
    let function_of = |it: &Instruction| {
        let is_glsl = it.class.opcode == Op::ExtInst && word(it, 0) == glsl;
        GlslStd450Op::from_u32(word(it, 1).filter(|_| is_glsl)?)
    };
    editor.rewrite(|editor, old| {
        let value = match function_of(old) {
            Some(GlslStd450Op::Modf) => fraction(editor, old)?,
            _ => spelled_out(editor, old)?,
        };
        editor.give(old, value);
        Some(())
    });
    editor.rewrite(|editor, old| {
        let value = match signedness(old.class.opcode, function_of(old)) {
            Some(is_signed) => with_signedness(editor, old, is_signed)?,
            None => logic_on_vectors(editor, old)?,
        };
        editor.give(old, value);
        Some(())
    });
}

fn spelled_out(editor: &mut Editor, old: &Instruction) -> Option<Word> {
    let (op, ty, a) = (old.class.opcode, old.result_type?, word(old, 0)?);
    let pair = [a, word(old, 1).unwrap_or(a)];
    // naga takes no notice of whether a comparison holds for NaN.
    let mut not = |opposite| {
        let holds = editor.emit(opposite, ty, &pair);
        editor.emit(Op::LogicalNot, ty, &[holds])
    };
    Some(match op {
        Op::FUnordLessThan => not(Op::FOrdGreaterThanEqual),
        Op::FUnordLessThanEqual => not(Op::FOrdGreaterThan),
        Op::FUnordGreaterThan => not(Op::FOrdLessThanEqual),
        Op::FUnordGreaterThanEqual => not(Op::FOrdLessThan),
        Op::FUnordNotEqual => not(Op::FOrdEqual),
        Op::FOrdNotEqual | Op::FUnordEqual => {
            let sides =
                [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| editor.emit(op, ty, &pair));
            let differs = editor.emit(Op::LogicalOr, ty, &sides);
            if op == Op::FUnordEqual {
                editor.emit(Op::LogicalNot, ty, &[differs])
            } else {
                differs
            }
        }
        Op::SMod => modulo(editor, ty, pair),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            let halves = extended(editor, op, editor.part(ty, 0)?, pair)?;
            editor.emit(Op::CompositeConstruct, ty, &halves)
        }
        Op::CopyLogical => copy_by_parts(editor, a, ty)?,
        Op::GroupNonUniformElect => {
            let (zero, one) = (editor.index(0), editor.index(1));
            let scan = Operand::GroupOperation(GroupOperation::ExclusiveScan);
            let operands = vec![Operand::IdScope(a), scan, Operand::IdRef(one)];
            let before = editor.emit_with(Op::GroupNonUniformIAdd, editor.type_of(one)?, operands);
            editor.emit(Op::IEqual, ty, &[before, zero])
        }
        _ => return None,
    })
}

/// naga has `&&` and `||` only for scalars.
fn logic_on_vectors(editor: &mut Editor, old: &Instruction) -> Option<Word> {
    let (ty, a, b) = (old.result_type?, word(old, 0)?, word(old, 1)?);
    let operands = match old.class.opcode {
        Op::LogicalAnd => [a, b, a],
        Op::LogicalOr => [a, a, b],
        _ => return None,
    };
    editor.part_count(ty).map(|_| editor.emit(Op::Select, ty, &operands))
}

fn truth_like(editor: &mut Editor, ty: Word) -> Word {
    let truth = editor.global(Op::TypeBool, None, Vec::new());
    editor.shaped(truth, ty)
}

/// It has the divisor's sign. naga computes it in floats, which is wrong above 2^24.
fn modulo(editor: &mut Editor, ty: Word, pair: [Word; 2]) -> Word {
    let (truth, zero) =
        (truth_like(editor, ty), editor.global(Op::ConstantNull, Some(ty), Vec::new()));
    let remainder = editor.emit(Op::SRem, ty, &pair);
    let signs = editor.emit(Op::BitwiseXor, ty, &[remainder, pair[1]]);
    let tests = [(Op::SLessThan, signs), (Op::INotEqual, remainder)]
        .map(|(op, value)| editor.emit(op, truth, &[value, zero]));
    let is_off = editor.emit(Op::LogicalAnd, truth, &tests);
    let correction = editor.emit(Op::Select, ty, &[is_off, pair[1], zero]);
    editor.emit(Op::IAdd, ty, &[remainder, correction])
}

/// The low word of a result, and its carry or its high word.
fn extended(editor: &mut Editor, op: Op, ty: Word, [a, b]: [Word; 2]) -> Option<[Word; 2]> {
    word(editor.scalar(ty)?, 0).filter(|width| *width == 32)?;
    let (truth, [zero, one, half, mask, last]) =
        (truth_like(editor, ty), [0, 1, 16, 0xffff, 31].map(|it| editor.number(ty, it)));
    if let Op::IAddCarry | Op::ISubBorrow = op {
        let low = editor.emit(if op == Op::IAddCarry { Op::IAdd } else { Op::ISub }, ty, &[a, b]);
        let wraps =
            editor.emit(Op::ULessThan, truth, &if op == Op::IAddCarry { [low, a] } else { [a, b] });
        return Some([low, editor.emit(Op::Select, ty, &[wraps, one, zero])]);
    }
    let mut emit = |op, left, right| editor.emit(op, ty, &[left, right]);
    let [[a_low, a_high], [b_low, b_high]] =
        [a, b].map(|it| [emit(Op::BitwiseAnd, it, mask), emit(Op::ShiftRightLogical, it, half)]);
    // Long multiplication by halves, in which no sum overflows.
    let mut step = |left, right, carry: &[(Op, Word, Word)]| {
        let product = emit(Op::IMul, left, right);
        carry.iter().fold(product, |sum, &(op, value, by)| {
            let part = emit(op, value, by);
            emit(Op::IAdd, sum, part)
        })
    };
    let first = step(a_low, b_low, &[]);
    let second = step(a_high, b_low, &[(Op::ShiftRightLogical, first, half)]);
    let third = step(a_low, b_high, &[(Op::BitwiseAnd, second, mask)]);
    let mut high =
        step(a_high, b_high, &[second, third].map(|it| (Op::ShiftRightLogical, it, half)));
    for (negative, other) in [(a, b), (b, a)].into_iter().filter(|_| op == Op::SMulExtended) {
        let sign = emit(Op::ShiftRightArithmetic, negative, last);
        let excess = emit(Op::BitwiseAnd, sign, other);
        high = emit(Op::ISub, high, excess);
    }
    Some([emit(Op::IMul, a, b), high])
}

/// Between two types that differ only in their layout.
fn copy_by_parts(editor: &mut Editor, value: Word, to: Word) -> Option<Word> {
    const MOST_PARTS: u32 = 4096;
    if editor.type_of(value)? == to {
        return Some(value);
    }
    let count = editor.part_count(to).filter(|count| *count <= MOST_PARTS)?;
    let parts = (0..count).map(|index| {
        let (part, ty) = (editor.extract(value, index)?, editor.part(to, index)?);
        copy_by_parts(editor, part, ty)
    });
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    Some(editor.emit(Op::CompositeConstruct, to, &parts))
}

/// `modf`, which stores the whole part.
fn fraction(editor: &mut Editor, old: &Instruction) -> Option<Word> {
    let (ty, number) = (old.result_type?, word(old, 2)?);
    let mut operands = old.operands.get(..3)?.to_vec();
    operands[1] = Operand::LiteralExtInstInteger(GlslStd450Op::Trunc as u32);
    let whole = editor.emit_with(Op::ExtInst, ty, operands);
    editor.store(word(old, 3)?, whole);
    Some(editor.emit(Op::FSub, ty, &[number, whole]))
}

/// Whether an instruction takes its integers as signed. naga goes by their types instead.
fn signedness(op: Op, function: Option<GlslStd450Op>) -> Option<bool> {
    use GlslStd450Op::{FindSMsb, FindUMsb, SAbs, SClamp, SMax, SMin, SSign, UClamp, UMax, UMin};
    match (op, function) {
        (Op::ShiftRightArithmetic | Op::SConvert | Op::ConvertSToF | Op::ConvertFToS, _)
        | (Op::SDiv | Op::SRem | Op::SNegate | Op::BitFieldSExtract, _)
        | (Op::GroupNonUniformSMin | Op::GroupNonUniformSMax, _)
        | (_, Some(SAbs | SSign | SMin | SMax | SClamp | FindSMsb)) => Some(true),
        (Op::ShiftRightLogical | Op::UConvert | Op::ConvertUToF | Op::ConvertFToU, _)
        | (Op::UDiv | Op::UMod | Op::BitFieldUExtract, _)
        | (Op::GroupNonUniformUMin | Op::GroupNonUniformUMax, _)
        | (_, Some(UMin | UMax | UClamp | FindUMsb)) => Some(false),
        _ => None,
    }
}

/// `None` if the types are right as they are.
fn with_signedness(editor: &mut Editor, old: &Instruction, is_signed: bool) -> Option<Word> {
    let (op, written) = (old.class.opcode, old.result_type?);
    let corrected = |editor: &mut Editor, ty: Word| {
        let scalar = editor.scalar(ty).filter(|it| it.class.opcode == Op::TypeInt)?;
        let width = word(scalar, 0).filter(|_| word(scalar, 1) != Some(is_signed.into()))?;
        let scalar = editor.integer_type(width, is_signed);
        Some(editor.shaped(scalar, ty))
    };
    // An amount or a position may have any type.
    let has_amounts = matches!(
        op,
        Op::ShiftRightArithmetic
            | Op::ShiftRightLogical
            | Op::BitFieldSExtract
            | Op::BitFieldUExtract
    );
    let mut operands = old.operands.clone();
    for operand in operands.iter_mut().take(if has_amounts { 1 } else { usize::MAX }) {
        if let Operand::IdRef(value) = operand
            && let Some(ty) = editor.type_of(*value).and_then(|ty| corrected(editor, ty))
        {
            *value = editor.emit(Op::Bitcast, ty, &[*value]);
        }
    }
    match corrected(editor, written) {
        Some(ty) => {
            let value = editor.emit_with(op, ty, operands);
            Some(editor.emit(Op::Bitcast, written, &[value]))
        }
        None => (operands != old.operands).then(|| editor.emit_with(op, written, operands)),
    }
}
