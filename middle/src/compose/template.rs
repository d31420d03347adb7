//! Makes a kernel of a *template*: a grid kernel that was written for no element type in particular.
//!
//! It holds its elements as `I16`s, which it only moves, but for three operations:
//!
//! | In the template | Becomes |
//! |---|---|
//! | A cast to `I16` | The input's element at that position |
//! | `left ^ right` | A call of the operator |
//! | `left < right` | Whether the operator gives `Ordering::Less` |

use super::feed::Feed;
use super::link::Linker;
use crate::InternalError;
use crate::analysis::reliant_sites;
use crate::builder::Builder;
use crate::passes::label_printing_threads;
use twinkernel_ir::{
    Axis, BinaryOp, Comparison, Constant, Function, FunctionId, KernelForm, Literal, Memory,
    MemorySpace, Operand, Operation, Program, Scalar, Statement, ThreadQuery, Type, ValueId,
};

const HOLE: Scalar = Scalar::I16;

/// What a template is completed with. The parts come in this order, and the template last.
pub struct Filling<'a> {
    pub element: &'a Type,
    /// A map kernel with two items.
    pub operator: Option<&'a Program>,
    pub feed: Option<Feed<'a>>,
    pub group: Option<Group>,
}

/// What a launch would say of a flat workgroup. Fixed here, it lets the optimiser prove indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub threads: u32,
    pub shared_len: u32,
}

/// The template's own sites lose their file, since its faults are those of its caller.
pub fn instantiate(
    name: &str,
    template: &Program,
    filling: &Filling,
) -> Result<Program, InternalError> {
    let Filling { element, operator, ref feed, group } = *filling;
    let mut linker = Linker::default();
    let operator = operator.map(|operator| linker.link(operator));
    let input = feed.as_ref().map(|feed| feed.link(&mut linker, element));

    let Program { functions, constants, memories, sites, .. } = &linker.program;
    let [first_function, first_constant, first_memory, first_site] =
        [functions.len(), constants.len(), memories.len(), sites.len()];
    let mut retyped = template.clone();
    retyped.uniforms.iter_mut().for_each(|it| it.ty = filled(&it.ty, element));
    retyped.memories.iter_mut().for_each(|it| it.element = filled(&it.element, element));
    linker.link(&retyped);

    let program = &mut linker.program;
    program.sites[first_site..].iter_mut().for_each(|site| site.file.clear());
    program.constants[first_constant..].iter_mut().for_each(|it| fill_constant(it, element));
    for memory in &mut program.memories[first_memory..] {
        if let (MemorySpace::Shared { len: len @ None }, Some(group)) = (&mut memory.space, group) {
            *len = Some(group.shared_len);
        }
    }
    let holes = Holes { element, operator, input, group, memories: &program.memories };
    program.functions[first_function..].iter_mut().for_each(|function| holes.fill(function));

    program.names_wide_types |= element.holds(&|scalar| scalar.size() == 8);
    program.is_padded = template.is_padded;
    label_printing_threads(program);
    let form = match group {
        Some(group) => KernelForm::Grid { workgroup_size: Some([group.threads, 1, 1]) },
        None => template.form.clone(),
    };
    let mut program = linker.finish(name, form)?;
    program.reliant_sites = reliant_sites(&program);
    Ok(program)
}

fn filled(ty: &Type, element: &Type) -> Type {
    match ty {
        Type::Scalar(HOLE) => element.clone(),
        Type::Scalar(_) => ty.clone(),
        Type::Array(inner, len) => Type::Array(filled(inner, element).into(), *len),
        Type::Struct(fields) => Type::Struct(fields.iter().map(|it| filled(it, element)).collect()),
    }
}

/// The only element that a template can write down is a placeholder, so zeros do for it.
fn fill_constant(constant: &mut Constant, element: &Type) {
    let zeros = || element.leaves().into_iter().map(|leaf| Literal::zero(leaf.scalar)).collect();
    let replaced = |it: &Literal| if it.scalar() == HOLE { zeros() } else { vec![*it] };
    constant.scalars = constant.scalars.iter().flat_map(replaced).collect();
    constant.ty = filled(&constant.ty, element);
}

struct Holes<'a> {
    element: &'a Type,
    operator: Option<FunctionId>,
    input: Option<FunctionId>,
    group: Option<Group>,
    memories: &'a [Memory],
}

impl Holes<'_> {
    fn fill(&self, function: &mut Function) {
        function.cold = false;
        let were_holes: Vec<_> = function.values.iter().map(|ty| *ty == HOLE.into()).collect();
        let is_hole = |operand: Operand| match operand {
            Operand::Value(value) => were_holes[value.index()],
            Operand::Literal(literal) => literal.scalar() == HOLE,
        };
        let types = function.values.iter_mut().chain(&mut function.locals);
        types.chain(&mut function.result).for_each(|ty| *ty = filled(ty, self.element));
        Builder::rewrite(function, |b, body| {
            b.expand(body, &mut |b, mut statement| {
                let is_about_holes = match statement {
                    Statement::Let(_, Operation::Compare(_, left, _)) => is_hole(left),
                    Statement::Let(value, _) => were_holes[value.index()],
                    _ => false,
                };
                statement.operands_mut(&mut |operand| {
                    if operand.as_literal().is_some() && is_hole(*operand) {
                        *operand = b.zero(self.element);
                    }
                });
                match statement {
                    Statement::Let(value, operation) if is_about_holes => {
                        let operation = self.on_elements(b, value, operation);
                        b.push(Statement::Let(value, operation));
                    }
                    Statement::Let(value, operation) => {
                        b.push(Statement::Let(value, self.with_group(operation)));
                    }
                    other => b.push(other),
                }
            });
        });
    }

    /// What has no filling stays, and fails the validation.
    fn on_elements(&self, b: &mut Builder, result: ValueId, operation: Operation) -> Operation {
        match (operation, self.operator, self.input) {
            (Operation::Cast(position, _), _, Some(input)) => {
                Operation::Call(input, vec![b.cast(position, Scalar::U32)])
            }
            (Operation::Binary { op: BinaryOp::Xor, left, right, .. }, Some(operator), _) => {
                Operation::Call(operator, vec![left, right])
            }
            (Operation::Compare(Comparison::Less, left, right), Some(operator), _) => {
                let ordering = Type::Struct([Scalar::U32.into()].into());
                let ordering = b.emit(Operation::Call(operator, vec![left, right]), ordering);
                let variant = b.emit(Operation::Extract(ordering, 0), Scalar::U32);
                Operation::Compare(Comparison::Equal, variant, 0u32.into())
            }
            (Operation::Select { condition, then, otherwise }, ..)
                if b.function.values[result.index()].as_scalar().is_none() =>
            {
                let chosen = b.variable(otherwise);
                b.when(condition, |b| b.store(&chosen, then));
                Operation::Load(chosen)
            }
            (other, ..) => other,
        }
    }

    fn with_group(&self, operation: Operation) -> Operation {
        let Some(group) = self.group else { return operation };
        let known = match operation {
            Operation::Thread(ThreadQuery::GroupSize(Axis::X)) => group.threads,
            Operation::Len(memory) => match self.memories[memory.index()].space {
                MemorySpace::Shared { len: Some(len) } => len,
                _ => return operation,
            },
            _ => return operation,
        };
        Operation::Binary {
            op: BinaryOp::Or,
            left: known.into(),
            right: 0u32.into(),
            overflow: None,
        }
    }
}
