//! Traversal of statements and of the operands that they read.

use crate::{AtomicOp, Block, Operand, Operation, Place, Root, Statement, Step, SubgroupOp};

/// Visits every statement, each before the statements inside it.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            walk(inner, visit);
        }
    }
}

/// Defines a traversal for shared and for unique borrows from one body.
macro_rules! traversals {
    ($blocks:ident, $operands:ident $(, $unique:tt)?) => {
        impl Statement {
            /// The blocks directly inside.
            pub fn $blocks(& $($unique)? self) -> impl Iterator<Item = & $($unique)? Block> {
                let (first, second) = match self {
                    Self::If { then, otherwise, .. } => (Some(then), Some(otherwise)),
                    Self::Block { body, .. } | Self::Loop { body, .. } | Self::For { body, .. } => {
                        (Some(body), None)
                    }
                    _ => (None, None),
                };
                first.into_iter().chain(second)
            }

            /// Visits what this statement itself reads, not what its blocks read.
            pub fn $operands(& $($unique)? self, visit: &mut impl FnMut(& $($unique)? Operand)) {
                match self {
                    Self::Let(_, operation) | Self::Run(operation) => operation.$operands(visit),
                    Self::Store(place, value) => {
                        place.$operands(visit);
                        visit(value);
                    }
                    Self::For { start, end, .. } => {
                        visit(start);
                        visit(end);
                    }
                    Self::Check { condition: first, values: rest, .. }
                    | Self::Computed { result: first, operands: rest, .. } => {
                        visit(first);
                        for operand in rest {
                            visit(operand);
                        }
                    }
                    Self::Show { values, .. } => {
                        for operand in values {
                            visit(operand);
                        }
                    }
                    Self::If { condition: operand, .. }
                    | Self::Abandon { condition: operand, .. }
                    | Self::Return(Some(operand)) => visit(operand),
                    Self::Block { .. }
                    | Self::Loop { .. }
                    | Self::Break(_)
                    | Self::Continue(_)
                    | Self::Return(None)
                    | Self::Barrier(_) => {}
                }
            }
        }

        impl Place {
            pub fn $operands(& $($unique)? self, visit: &mut impl FnMut(& $($unique)? Operand)) {
                if let Root::Element { index, .. } = & $($unique)? self.root {
                    visit(index);
                }
                for step in & $($unique)? self.steps {
                    if let Step::Index(index) = step {
                        visit(index);
                    }
                }
            }
        }

        impl Operation {
            pub fn $operands(& $($unique)? self, visit: &mut impl FnMut(& $($unique)? Operand)) {
                match self {
                    Self::Unary(_, operand)
                    | Self::Cast(operand, _)
                    | Self::Bitcast(operand, _)
                    | Self::Extract(operand, _) => visit(operand),
                    Self::Binary { left, right, .. } | Self::Compare(_, left, right) => {
                        visit(left);
                        visit(right);
                    }
                    Self::Select { condition, then, otherwise } => {
                        visit(condition);
                        visit(then);
                        visit(otherwise);
                    }
                    Self::Intrinsic(_, operands)
                    | Self::Compose(operands)
                    | Self::Call(_, operands) => {
                        for operand in operands {
                            visit(operand);
                        }
                    }
                    Self::Load(place) | Self::UniformLoad(place, _) => place.$operands(visit),
                    Self::Atomic(op, place) => {
                        place.$operands(visit);
                        match op {
                            AtomicOp::Load => {}
                            AtomicOp::CompareExchange { expected, new } => {
                                visit(expected);
                                visit(new);
                            }
                            AtomicOp::Store(value)
                            | AtomicOp::Swap(value)
                            | AtomicOp::Add(value)
                            | AtomicOp::Subtract(value)
                            | AtomicOp::Min(value)
                            | AtomicOp::Max(value)
                            | AtomicOp::And(value)
                            | AtomicOp::Or(value)
                            | AtomicOp::Xor(value) => visit(value),
                        }
                    }
                    Self::Subgroup(op, value, _) => {
                        visit(value);
                        if let SubgroupOp::Shuffle(lane) = op {
                            visit(lane);
                        }
                    }
                    Self::Zero | Self::Len(_) | Self::Thread(_) | Self::GroupFaulted(_) => {}
                }
            }
        }
    };
}

traversals!(blocks, operands);
traversals!(blocks_mut, operands_mut, mut);
