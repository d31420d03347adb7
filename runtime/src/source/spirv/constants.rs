//! Gives specialization constants their values, and computes all that depends on them.

use super::editor::{Editor, ids, word};
use crate::source::constants::{misfit, unknown};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, Word};
use std::collections::BTreeMap;

/// An error is the message for the user.
pub(super) fn fold(editor: &mut Editor, given: &BTreeMap<String, String>) -> Result<(), String> {
    let declared = declared(editor);
    let mut values = BTreeMap::new();
    for (key, value) in given {
        let found = declared.iter().find(|(_, names)| names.contains(key));
        let known = || declared.iter().map(|(_, names)| names[0].clone());
        values.insert(found.ok_or_else(|| unknown(key, known()))?.0, (key, value));
    }
    for old in std::mem::take(&mut editor.module.types_global_values) {
        let (Some(id), Some(ty)) = (old.result_id, old.result_type) else {
            editor.module.types_global_values.push(old);
            continue;
        };
        let (op, operands) = match (values.get(&id), old.class.opcode) {
            (Some((key, value)), _) => {
                parse(editor, ty, value).ok_or_else(|| misfit(key, value))?
            }
            (_, Op::SpecConstant) => (Op::Constant, old.operands),
            (_, Op::SpecConstantTrue) => (Op::ConstantTrue, old.operands),
            (_, Op::SpecConstantFalse) => (Op::ConstantFalse, old.operands),
            (_, Op::SpecConstantComposite) => (Op::ConstantComposite, old.operands),
            (_, Op::SpecConstantOp) => evaluate(editor, ty, &old.operands).ok_or_else(|| {
                format!(
                    "an expression of specialization constants has no value: {:?}",
                    old.operands.first()
                )
            })?,
            (_, op) => (op, old.operands),
        };
        let new = Instruction::new(op, Some(ty), Some(id), operands);
        editor.globals.insert(id, new.clone());
        editor.module.types_global_values.push(new);
    }
    fix_workgroup_size(editor);
    editor
        .module
        .annotations
        .retain(|it| !it.operands.contains(&Operand::Decoration(Decoration::SpecId)));
    Ok(())
}

/// Each constant with its name, if it has one, and its number.
fn declared(editor: &Editor) -> Vec<(Word, Vec<String>)> {
    let describe = |annotation: &Instruction| {
        let [
            Operand::IdRef(id),
            Operand::Decoration(Decoration::SpecId),
            Operand::LiteralBit32(number),
        ] = annotation.operands[..]
        else {
            return None;
        };
        let names = editor.module.debug_names.iter().filter_map(|name| match &name.operands[..] {
            [Operand::IdRef(named), Operand::LiteralString(name)] if *named == id => {
                Some(name.clone())
            }
            _ => None,
        });
        Some((id, names.chain([number.to_string()]).collect()))
    };
    editor.module.annotations.iter().filter_map(describe).collect()
}

/// The instruction that makes a constant.
type Constant = (Op, Vec<Operand>);

fn parse(editor: &Editor, ty: Word, text: &str) -> Option<Constant> {
    let scalar = editor.scalar(ty)?;
    let bits = match (scalar.class.opcode, word(scalar, 0)) {
        (Op::TypeBool, _) => text.parse::<bool>().ok()?.into(),
        (Op::TypeFloat, Some(32)) => text.parse::<f32>().ok()?.to_bits().into(),
        (Op::TypeFloat, Some(64)) => text.parse::<f64>().ok()?.to_bits(),
        (Op::TypeInt, Some(width)) => {
            let number: i128 = text.parse().ok()?;
            let read_back = extend(number as u64, width, word(scalar, 1)? == 1);
            (read_back == number).then_some(number as u64)?
        }
        _ => return None,
    };
    of_bits(editor, ty, bits)
}

fn extend(bits: u64, width: u32, is_signed: bool) -> i128 {
    let unused = 128 - width.clamp(1, 64);
    let high = u128::from(bits) << unused;
    if is_signed { high.cast_signed() >> unused } else { (high >> unused).cast_signed() }
}

fn of_bits(editor: &Editor, ty: Word, bits: u64) -> Option<Constant> {
    let scalar = editor.scalar(ty)?;
    Some(match word(scalar, 0) {
        None => (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Vec::new()),
        Some(64) => (Op::Constant, vec![Operand::LiteralBit64(bits)]),
        Some(width) => {
            let bits = extend(bits, width, word(scalar, 1) == Some(1));
            (Op::Constant, vec![Operand::LiteralBit32(bits as u32)])
        }
    })
}

/// A scalar's bits and its width.
fn bits_of(editor: &Editor, id: Word) -> Option<(u64, u32)> {
    let constant = editor.globals.get(&id)?;
    let bits = match (constant.class.opcode, constant.operands.first()) {
        (Op::ConstantTrue, _) => 1,
        (Op::ConstantFalse | Op::ConstantNull | Op::Undef, _) => 0,
        (Op::Constant, Some(Operand::LiteralBit32(bits))) => (*bits).into(),
        (Op::Constant, Some(Operand::LiteralBit64(bits))) => *bits,
        _ => return None,
    };
    Some((bits, word(editor.scalar(constant.result_type?)?, 0).unwrap_or(1)))
}

fn part_of(editor: &mut Editor, whole: Word, index: u32) -> Option<Word> {
    let constant = editor.globals.get(&whole)?;
    match (constant.class.opcode, constant.result_type?) {
        (Op::ConstantComposite, _) => word(constant, index as usize),
        (_, ty) if editor.part_count(ty).is_none() => Some(whole),
        (_, ty) => {
            Some(editor.add_global(Op::ConstantNull, Some(editor.part(ty, index)?), Vec::new()))
        }
    }
}

fn evaluate(editor: &mut Editor, ty: Word, operands: &[Operand]) -> Option<Constant> {
    let (Operand::LiteralSpecConstantOpInteger(op), operands) = operands.split_first()? else {
        return None;
    };
    let values: Vec<_> = operands.iter().filter_map(Operand::id_ref_any).collect();
    let mut numbers = operands
        .iter()
        .filter_map(|it| if let Operand::LiteralBit32(it) = it { Some(*it) } else { None });
    let copy = |editor: &Editor, id| {
        editor.globals.get(&id).map(|it| (it.class.opcode, it.operands.clone()))
    };
    let parts: Option<Vec<_>> = match (op, &values[..], editor.part_count(ty)) {
        (Op::CompositeExtract, &[whole], _) => {
            let part = numbers.try_fold(whole, |whole, index| part_of(editor, whole, index))?;
            return copy(editor, part);
        }
        (Op::CompositeInsert, &[new, whole], Some(len)) => {
            let at = numbers.next().filter(|_| numbers.next().is_none())?;
            (0..len)
                .map(|index| if index == at { Some(new) } else { part_of(editor, whole, index) })
                .collect()
        }
        (Op::VectorShuffle, &[first, second], _) => {
            let len = editor.part_count(editor.type_of(first)?)?;
            let pick = |index: u32| match index.checked_sub(len) {
                Some(index) => part_of(editor, second, index),
                None => part_of(editor, first, index),
            };
            numbers.map(pick).collect()
        }
        (Op::Select, &[condition, yes, no], _) if bits_of(editor, condition).is_some() => {
            return copy(editor, if bits_of(editor, condition)?.0 != 0 { yes } else { no });
        }
        (_, _, Some(len)) => (0..len)
            .map(|index| {
                let parts =
                    values.iter().map(|value| part_of(editor, *value, index).map(Operand::IdRef));
                let operation =
                    [Some(Operand::LiteralSpecConstantOpInteger(*op))].into_iter().chain(parts);
                let (operands, ty) =
                    (operation.collect::<Option<Vec<_>>>()?, editor.part(ty, index)?);
                let (op, operands) = evaluate(editor, ty, &operands)?;
                Some(editor.add_global(op, Some(ty), operands))
            })
            .collect(),
        (_, [first, rest @ ..], None) => {
            let bits = scalar_operation(
                *op,
                bits_of(editor, *first)?,
                bits_of(editor, *rest.first().unwrap_or(first))?,
            )?;
            return of_bits(editor, ty, bits);
        }
        _ => None,
    };
    Some((Op::ConstantComposite, ids(parts?)))
}

fn scalar_operation(op: Op, left: (u64, u32), right: (u64, u32)) -> Option<u64> {
    let [a, b] = [left, right].map(|(bits, width)| extend(bits, width, false));
    let [signed_a, signed_b] = [left, right].map(|(bits, width)| extend(bits, width, true));
    let shift = u32::try_from(b).ok().filter(|amount| *amount < left.1);
    Some(match op {
        Op::UConvert => a,
        Op::SConvert => signed_a,
        Op::FConvert if left.1 == 32 => f64::from(f32::from_bits(a as u32)).to_bits().into(),
        Op::FConvert if left.1 == 64 => (f64::from_bits(a as u64) as f32).to_bits().into(),
        Op::SNegate => -a,
        Op::Not => !a,
        Op::IAdd => a + b,
        Op::ISub => a - b,
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)?,
        Op::SRem => signed_a.checked_rem(signed_b)?,
        Op::SMod => (signed_a.checked_rem(signed_b)? + signed_b) % signed_b,
        Op::ShiftLeftLogical => a << shift?,
        Op::ShiftRightLogical => a >> shift?,
        Op::ShiftRightArithmetic => signed_a >> shift?,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::LogicalNot => (a == 0).into(),
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    } as u64)
}

/// naga knows only `LocalSize`. A constant that is decorated as the size overrules that.
fn fix_workgroup_size(editor: &mut Editor) {
    let is_size =
        |it: &mut Instruction| it.operands.contains(&Operand::BuiltIn(BuiltIn::WorkgroupSize));
    let decorated = editor.module.annotations.extract_if(.., is_size).last();
    let overruling =
        decorated.and_then(|it| Some(editor.globals.get(&word(&it, 0)?)?.operands.clone()));
    for mut mode in std::mem::take(&mut editor.module.execution_modes) {
        let sizes = match (&mode.operands[..], &overruling) {
            (
                [
                    _,
                    Operand::ExecutionMode(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId),
                    ..,
                ],
                Some(sizes),
            ) => &sizes[..],
            ([_, Operand::ExecutionMode(ExecutionMode::LocalSizeId), sizes @ ..], None) => sizes,
            _ => &[],
        };
        let sizes = sizes.iter().filter_map(|size| bits_of(editor, size.id_ref_any()?));
        if let sizes @ [_, _, _] =
            &Vec::from_iter(sizes.map(|size| Operand::LiteralBit32(size.0 as u32)))[..]
        {
            let start =
                [mode.operands[0].clone(), Operand::ExecutionMode(ExecutionMode::LocalSize)];
            mode = Instruction::new(Op::ExecutionMode, None, None, [&start, sizes].concat());
        }
        editor.module.execution_modes.push(mode);
    }
}
