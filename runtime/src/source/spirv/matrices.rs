//! Turns a buffer's matrix into an array of vectors, if it is stored by rows or with gaps.
//!
//! naga refuses the gaps, as of a `mat2` in a uniform block, and forgets the rows when it stores.

use super::editor::{Editor, ids, word};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};

/// How a member that was a matrix, or arrays of one, is now stored.
#[derive(Clone, Copy)]
struct Stored {
    array_levels: usize,
    is_by_rows: bool,
}

/// A pointer to a matrix, a column or a component. Only loads and stores can use one.
#[derive(Clone)]
struct Inside {
    /// The base and the indices that lead to the matrix.
    chain: Vec<Word>,
    /// The column, and then the row, as far as they are given.
    indices: Vec<Word>,
    class: StorageClass,
    is_by_rows: bool,
}

/// An error says what is not possible.
pub(super) fn spell_out(editor: &mut Editor) -> Result<(), String> {
    let (mut members, mut changed) = (HashMap::new(), HashSet::new());
    for mut global in std::mem::take(&mut editor.module.types_global_values) {
        let (op, id) = (global.class.opcode, global.result_id.unwrap_or(0));
        for position in (0..global.operands.len()).filter(|_| op == Op::TypeStruct) {
            if let Some((ty, stored)) = stored_type(editor, &global, position) {
                global.operands[position] = Operand::IdRef(ty);
                members.insert((id, position as u32), stored);
                changed.extend([id, ty]);
            }
        }
        let holds_changed =
            global.operands.iter().filter_map(Operand::id_ref_any).any(|it| changed.contains(&it));
        if holds_changed && matches!(op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray) {
            changed.insert(id);
        }
        editor.globals.insert(id, global.clone());
        editor.module.types_global_values.push(global);
    }
    let (mut pointers, mut is_possible) = (HashMap::new(), true);
    editor.rewrite(|editor, old| {
        let done = rewrite(editor, old, &members, &mut pointers);
        let is_whole = |ty| changed.contains(&ty);
        let uses_pointer = old
            .operands
            .iter()
            .filter_map(Operand::id_ref_any)
            .any(|it| pointers.contains_key(&it));
        is_possible &= done.is_some() || !(uses_pointer || old.result_type.is_some_and(is_whole));
        done
    });
    let advice =
        "a struct or an array with a row-major or two-row matrix is used whole; use its parts";
    is_possible.then_some(()).ok_or_else(|| advice.to_owned())
}

fn stored_type(
    editor: &mut Editor,
    owner: &Instruction,
    position: usize,
) -> Option<(Word, Stored)> {
    let member = [Operand::IdRef(owner.result_id?), Operand::LiteralBit32(position as u32)];
    let is_decoration = |it: &Instruction, wanted| {
        it.operands.starts_with(&member) && it.operands.get(2) == Some(&Operand::Decoration(wanted))
    };
    let decoration = |wanted| editor.module.annotations.iter().find(|it| is_decoration(it, wanted));
    let (stride, is_by_rows) = (
        word(decoration(Decoration::MatrixStride)?, 3)?,
        decoration(Decoration::RowMajor).is_some(),
    );
    let (mut arrays, mut matrix) = (Vec::new(), word(owner, position)?);
    while editor.kind_of(matrix)? != Op::TypeMatrix {
        arrays.push(editor.globals.get(&matrix).filter(|_| arrays.len() < 64)?.clone());
        matrix = editor.part(matrix, 0)?;
    }
    let column = editor.part(matrix, 0)?;
    let (columns, rows, scalar) =
        (editor.part_count(matrix)?, editor.part_count(column)?, editor.scalar(column)?);
    if !is_by_rows
        && Some(stride) == rows.checked_next_power_of_two()?.checked_mul(word(scalar, 0)? / 8)
    {
        return None;
    }
    let (count, len) = if is_by_rows { (rows, columns) } else { (columns, rows) };
    let vector = editor.global(
        Op::TypeVector,
        None,
        vec![Operand::IdRef(scalar.result_id?), Operand::LiteralBit32(len)],
    );
    let count = editor.index(count);
    let mut ty = array(editor, Op::TypeArray, ids([vector, count]), stride);
    for outer in arrays.iter().rev() {
        let is_its_stride = |it: &&Instruction| {
            word(it, 0) == outer.result_id
                && it.operands.contains(&Operand::Decoration(Decoration::ArrayStride))
        };
        let stride = word(editor.module.annotations.iter().find(is_its_stride)?, 2)?;
        ty = array(editor, outer.class.opcode, [&ids([ty]), &outer.operands[1..]].concat(), stride);
    }
    let layout = [Decoration::MatrixStride, Decoration::RowMajor, Decoration::ColMajor];
    editor.module.annotations.retain(|it| !layout.iter().any(|wanted| is_decoration(it, *wanted)));
    Some((ty, Stored { array_levels: arrays.len(), is_by_rows }))
}

fn array(editor: &mut Editor, op: Op, operands: Vec<Operand>, stride: u32) -> Word {
    let ty = editor.add_global(op, None, operands);
    let operands = vec![
        Operand::IdRef(ty),
        Operand::Decoration(Decoration::ArrayStride),
        Operand::LiteralBit32(stride),
    ];
    editor.module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    ty
}

fn rewrite(
    editor: &mut Editor,
    old: &Instruction,
    members: &HashMap<(Word, u32), Stored>,
    pointers: &mut HashMap<Word, Option<Inside>>,
) -> Option<()> {
    let operands: Vec<_> = old.operands.iter().filter_map(Operand::id_ref_any).collect();
    let known = pointers.get(operands.first()?).cloned();
    match (old.class.opcode, known) {
        (Op::AccessChain | Op::InBoundsAccessChain, None) => {
            pointers.insert(old.result_id?, follow(editor, &operands, members)?);
        }
        (Op::AccessChain | Op::InBoundsAccessChain, Some(Some(mut inside))) => {
            inside.indices.extend(&operands[1..]);
            pointers.insert(old.result_id?, Some(inside));
        }
        (Op::Load, Some(Some(inside))) => {
            let value = transfer(editor, &inside, old.result_type?, None)?;
            editor.give(old, value);
        }
        (Op::Store, Some(Some(inside))) => {
            let value = *operands.get(1)?;
            transfer(editor, &inside, editor.type_of(value)?, Some(value))?;
        }
        _ => return None,
    }
    Some(())
}

/// `None` if the chain meets no such member, and `Some(None)` if it ends at an array of matrices.
fn follow(
    editor: &Editor,
    chain: &[Word],
    members: &HashMap<(Word, u32), Stored>,
) -> Option<Option<Inside>> {
    let [Operand::StorageClass(class), Operand::IdRef(mut ty)] =
        editor.globals.get(&editor.type_of(chain[0])?)?.operands[..]
    else {
        return None;
    };
    for (position, index) in chain.iter().enumerate().skip(1) {
        let index = editor.globals.get(index).and_then(|constant| word(constant, 0)).unwrap_or(0);
        if let Some(&Stored { array_levels, is_by_rows }) = members.get(&(ty, index)) {
            let parts = chain.split_at_checked(position + 1 + array_levels);
            return Some(parts.map(|(chain, indices)| Inside {
                chain: chain.to_vec(),
                indices: indices.to_vec(),
                class,
                is_by_rows,
            }));
        }
        ty = editor.part(ty, index)?;
    }
    None
}

/// Loads a value, or stores one that is given, one component at a time.
fn transfer(editor: &mut Editor, inside: &Inside, ty: Word, stored: Option<Word>) -> Option<Word> {
    if let [column, row] = inside.indices[..] {
        let pointer = editor.global(
            Op::TypePointer,
            None,
            vec![Operand::StorageClass(inside.class), Operand::IdRef(ty)],
        );
        let indices = if inside.is_by_rows { [row, column] } else { [column, row] };
        let pointer =
            editor.emit(Op::AccessChain, pointer, &[&inside.chain[..], &indices].concat());
        let Some(value) = stored else { return Some(editor.emit(Op::Load, ty, &[pointer])) };
        editor.store(pointer, value);
        return stored;
    }
    let count = editor.part_count(ty).filter(|count| *count <= 4 && inside.indices.len() < 2)?;
    let parts = (0..count).map(|index| {
        let mut part = inside.clone();
        part.indices.push(editor.index(index));
        let value =
            if let Some(whole) = stored { Some(editor.extract(whole, index)?) } else { None };
        transfer(editor, &part, editor.part(ty, index)?, value)
    });
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    stored.or_else(|| Some(editor.emit(Op::CompositeConstruct, ty, &parts)))
}
