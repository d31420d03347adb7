//! Mends the switches whose fall-through naga gets wrong.

use super::editor::{Editor, word};
use naga::{Span, Statement};
use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{Op, Word};
use std::collections::{HashMap, HashSet};

/// The blocks that each block can branch to.
type Successors = HashMap<Word, Vec<Word>>;

/// The values that lead to a block.
struct Case {
    target: Word,
    values: Vec<u32>,
}

/// naga reads `default` as the last case, and as one that shares no code. Where that is not so, it
/// becomes an ordinary case, with a value of its own that stands for all that are not listed.
pub(super) fn number_defaults(editor: &mut Editor) {
    let mut functions = std::mem::take(&mut editor.module.functions);
    for function in &mut functions {
        let successors = function.blocks.iter().filter_map(successors_of).collect();
        for block in std::mem::take(&mut function.blocks) {
            let blocks = with_numbered_default(editor, &block, &successors);
            function.blocks.extend(blocks.map_or(vec![block], Vec::from));
        }
    }
    editor.module.functions = functions;
}

fn successors_of(block: &Block) -> Option<(Word, Vec<Word>)> {
    let last = block.instructions.last()?;
    let conditions = match last.class.opcode {
        Op::Branch => 0,
        Op::BranchConditional | Op::Switch => 1,
        _ => return None,
    };
    let targets = last.operands.iter().skip(conditions).filter_map(Operand::id_ref_any);
    Some((block.label_id()?, targets.collect()))
}

/// The block, and the new default, which nothing reaches.
fn with_numbered_default(
    editor: &mut Editor,
    block: &Block,
    successors: &Successors,
) -> Option<[Block; 2]> {
    let [before @ .., merge, switch] = &block.instructions[..] else { return None };
    if (merge.class.opcode, switch.class.opcode) != (Op::SelectionMerge, Op::Switch) {
        return None;
    }
    let (selector, default) = (word(switch, 0)?, word(switch, 1)?);
    let mut cases = cases_of(switch)?;
    let listed: Vec<u32> = cases.iter().flat_map(|case| case.values.clone()).collect();
    let position = position_of(default, &cases, [block.label_id()?, word(merge, 0)?], successors)?;
    let taken: HashSet<_> = listed.iter().collect();
    let spare = (0..).find(|value| !taken.contains(value))?;
    match cases.get_mut(position).filter(|case| case.target == default) {
        Some(shared) => shared.values.push(spare),
        None => cases.insert(position, Case { target: default, values: vec![spare] }),
    }

    let (ty, truth) = (editor.type_of(selector)?, editor.global(Op::TypeBool, None, Vec::new()));
    let mut chosen = editor.number(ty, spare);
    for value in listed {
        let value = editor.number(ty, value);
        let is_it = editor.emit(Op::IEqual, truth, &[selector, value]);
        chosen = editor.emit(Op::Select, ty, &[is_it, value, chosen]);
    }
    let (unreached, label) = editor.fresh(Op::Label, None, Vec::new());
    let mut operands = vec![Operand::IdRef(chosen), Operand::IdRef(unreached)];
    for Case { target, values } in cases {
        let pair = |value| [Operand::LiteralBit32(value), Operand::IdRef(target)];
        operands.extend(values.into_iter().flat_map(pair));
    }
    let end = [merge.clone(), Instruction::new(Op::Switch, None, None, operands)];
    let instructions = [before, &editor.take_code(), &end].concat();
    let nothing = vec![Instruction::new(Op::Unreachable, None, None, Vec::new())];
    Some([
        Block { label: block.label.clone(), instructions },
        Block { label: Some(label), instructions: nothing },
    ])
}

fn cases_of(switch: &Instruction) -> Option<Vec<Case>> {
    let (mut cases, mut positions) = (Vec::<Case>::new(), HashMap::new());
    for at in (2..switch.operands.len()).step_by(2) {
        let (value, target) = (word(switch, at)?, word(switch, at + 1)?);
        let position = *positions.entry(target).or_insert(cases.len());
        match cases.get_mut(position) {
            Some(case) => case.values.push(value),
            None => cases.push(Case { target, values: vec![value] }),
        }
    }
    Some(cases)
}

/// Where the default belongs among the cases. `None` if it may as well come last.
fn position_of(
    default: Word,
    cases: &[Case],
    [header, merge]: [Word; 2],
    successors: &Successors,
) -> Option<usize> {
    let targets: HashSet<_> = cases.iter().map(|case| case.target).chain([default]).collect();
    let falls_into = |start: Word| {
        let (mut seen, mut open) = (HashSet::from([header, merge, start]), vec![start]);
        while let Some(block) = open.pop().filter(|_| start != merge) {
            for &next in successors.get(&block).into_iter().flatten() {
                match seen.insert(next) {
                    true if targets.contains(&next) => return Some(next),
                    true => open.push(next),
                    false => {}
                }
            }
        }
        None
    };
    let position = |target| cases.iter().position(|case| case.target == target);
    let after_its_source = || cases.iter().position(|it| falls_into(it.target) == Some(default));
    (position(default).filter(|_| default != merge))
        .or_else(|| position(falls_into(default)?))
        .or_else(|| Some(after_its_source()? + 1))
}

/// naga writes a wrong branch for a case that falls through after one that is empty, so this leaves
/// none empty.
pub(super) fn fill_stacked_labels(block: &mut naga::Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(inner) => fill_stacked_labels(inner),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                fill_stacked_labels(first);
                fill_stacked_labels(second);
            }
            Statement::Switch { cases, .. } => {
                let has_bug = cases.iter().any(|case| case.fall_through && !case.body.is_empty());
                for case in cases {
                    fill_stacked_labels(&mut case.body);
                    if has_bug && case.body.is_empty() {
                        case.body.push(Statement::Block(naga::Block::new()), Span::UNDEFINED);
                    }
                }
            }
            _ => {}
        }
    }
}
