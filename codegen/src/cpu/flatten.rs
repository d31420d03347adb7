//! Rewrites a kernel whose threads meet, so that all the meetings are in the entry function, inside
//! nothing but `If`, `Block` and `Loop`.
//!
//! What is left of them is `Barrier`, and `Run(Subgroup(..))`, which asks the runtime to combine
//! the values that the threads have stored in one more workgroup memory.

use twinkernel_ir::{
    BinaryOp, Block, Comparison, Function, FunctionId, Label, Literal, LocalId, Memory, MemoryId,
    MemorySpace, Operand, Operation, Place, Program, Root, Scalar, SiteId, Statement, SubgroupOp,
    ThreadQuery, Type, ValueId, walk,
};
use twinkernel_middle::analysis::{Effects, Scopes};

/// There is nothing to do if the threads never meet.
pub fn flatten(program: &Program) -> Option<Program> {
    let effects = Effects::of_functions(program);
    if !effects.last()?.synchronises {
        return None;
    }
    let mut flat = program.clone();
    for index in (0..effects.len()).filter(|&index| effects[index].synchronises) {
        let mut function = std::mem::take(&mut flat.functions[index]);
        let body = std::mem::take(&mut function.body);
        let labels = label_count(&body);
        let mut rewriter = Rewriter { program: &flat, effects: &effects, function, labels };
        let (body, _) = rewriter.block(body);
        flat.functions[index] = Function { body, ..rewriter.function };
    }
    let (element, space) = (Scalar::U32.into(), MemorySpace::Shared { len: None });
    flat.memories.push(Memory { name: "exchange".to_owned(), element, space, atomic: false });
    Some(flat)
}

fn label_count(body: &[Statement]) -> u32 {
    let mut count = 0;
    walk(body, &mut |statement| {
        if let Statement::Block { label, .. }
        | Statement::Loop { label, .. }
        | Statement::For { label, .. } = statement
        {
            count = count.max(label.0 + 1);
        }
    });
    count
}

struct Rewriter<'a> {
    /// Its functions before this one are rewritten.
    program: &'a Program,
    effects: &'a [Effects],
    function: Function,
    labels: u32,
}

impl Rewriter<'_> {
    /// Also gives whether threads meet in the block.
    fn block(&mut self, block: Block) -> (Block, bool) {
        let (mut out, mut any_meets) = (Vec::with_capacity(block.len()), false);
        for mut statement in block {
            let mut own = Effects::default();
            own.add(self.program, self.effects, &statement);
            let mut meets = own.synchronises;
            for inner in statement.blocks_mut() {
                let (rewritten, inner_meets) = self.block(std::mem::take(inner));
                *inner = rewritten;
                meets |= inner_meets;
            }
            any_meets |= meets;
            if meets { self.meeting(statement, &mut out) } else { out.push(statement) }
        }
        (out, any_meets)
    }

    fn meeting(&mut self, statement: Statement, out: &mut Block) {
        match statement {
            Statement::For { .. } => self.uncount(statement, out),
            Statement::Let(result, Operation::Call(callee, arguments)) => {
                self.inline(callee, &arguments, Some(result), out);
            }
            Statement::Run(Operation::Call(callee, arguments)) => {
                self.inline(callee, &arguments, None, out);
            }
            Statement::Let(result, Operation::UniformLoad(place, site)) => {
                let load = Statement::Let(result, Operation::Load(place));
                out.extend([Statement::Barrier(site), load, Statement::Barrier(site)]);
            }
            Statement::Let(result, Operation::Subgroup(op, value, site)) => {
                self.subgroup(result, op, value, site, out);
            }
            Statement::Run(Operation::UniformLoad(_, site) | Operation::Subgroup(_, _, site)) => {
                out.push(Statement::Barrier(site));
            }
            _ => out.push(statement),
        }
    }

    fn define(&mut self, ty: impl Into<Type>, operation: Operation, out: &mut Block) -> Operand {
        let id = ValueId::new(self.function.values.len());
        self.function.values.push(ty.into());
        out.push(Statement::Let(id, operation));
        Operand::Value(id)
    }

    fn local(&mut self, ty: impl Into<Type>) -> Place {
        self.function.locals.push(ty.into());
        Root::Local(LocalId::new(self.function.locals.len() - 1)).into()
    }

    fn scalar_of(&self, operand: Operand) -> Scalar {
        self.program.operand_type(&self.function, operand).as_scalar().expect("it is a scalar")
    }

    /// Turns a `For` into a `Loop`. It steps at the top, so nothing follows a last barrier.
    fn uncount(&mut self, statement: Statement, out: &mut Block) {
        let Statement::For { label, counter, start, end, inclusive, body, site } = statement else {
            unreachable!("only a counted loop is given");
        };
        let scalar = self.scalar_of(start);
        let (next, current) = (self.local(scalar), Operand::Value(counter));
        out.push(Statement::Store(next.clone(), start));
        let mut round = vec![Statement::Let(counter, Operation::Load(next.clone()))];
        let before_end = Operation::Compare(Comparison::Less, current, end);
        let mut condition = self.define(Scalar::Bool, before_end, &mut round);
        if inclusive {
            let ahead = self.local(Scalar::Bool);
            let starts = Operation::Compare(Comparison::LessOrEqual, start, end);
            let starts = self.define(Scalar::Bool, starts, out);
            out.push(Statement::Store(ahead.clone(), starts));
            let goes_on = self.define(Scalar::Bool, Operation::Load(ahead.clone()), &mut round);
            round.push(Statement::Store(ahead, condition));
            condition = goes_on;
        }
        let otherwise = vec![Statement::Break(label)];
        round.push(Statement::If { condition, then: Vec::new(), otherwise, site: Some(site) });
        let step = binary(BinaryOp::Add, current, Literal::from_bits(scalar, 1).into());
        let step = self.define(scalar, step, &mut round);
        round.push(Statement::Store(next, step));
        round.extend(body);
        out.push(Statement::Loop { label, body: round, site });
    }

    fn subgroup(
        &mut self,
        result: ValueId,
        op: SubgroupOp,
        value: Operand,
        site: SiteId,
        out: &mut Block,
    ) {
        let scalar = self.scalar_of(value);
        let memory = MemoryId::new(self.program.memories.len());
        let slot = |index| Place::from(Root::Element { memory, index, site });
        let mut index = self.define(Scalar::U32, Operation::Thread(ThreadQuery::LocalIndex), out);
        let bits = match scalar {
            Scalar::Bool => Operation::Cast(value, Scalar::U32),
            _ => Operation::Bitcast(value, Scalar::U32),
        };
        let bits = self.define(Scalar::U32, bits, out);
        out.push(Statement::Store(slot(index), bits));
        if let SubgroupOp::Shuffle(lane) = op {
            out.push(Statement::Barrier(site));
            let own = self.define(Scalar::U32, Operation::Thread(ThreadQuery::SubgroupLane), out);
            let first = self.define(Scalar::U32, binary(BinaryOp::Subtract, index, own), out);
            index = self.define(Scalar::U32, binary(BinaryOp::Add, first, lane), out);
        } else {
            out.push(Statement::Run(Operation::Subgroup(op, Literal::zero(scalar).into(), site)));
        }
        let bits = self.define(Scalar::U32, Operation::Load(slot(index)), out);
        out.push(Statement::Let(
            result,
            match scalar {
                Scalar::Bool => Operation::Compare(Comparison::NotEqual, bits, 0u32.into()),
                _ => Operation::Bitcast(bits, scalar),
            },
        ));
        if matches!(op, SubgroupOp::Shuffle(_)) {
            out.push(Statement::Barrier(site));
        }
    }

    fn inline(
        &mut self,
        id: FunctionId,
        arguments: &[Operand],
        result: Option<ValueId>,
        out: &mut Block,
    ) {
        let callee = &self.program.functions[id.index()];
        let inlined = Inlined {
            parameters: &callee.parameters,
            arguments,
            values: self.function.values.len() as u32,
            locals: self.function.locals.len() as u32,
            labels: self.labels + 1,
            end: Label(self.labels),
            result: None,
        };
        self.labels = inlined.labels + label_count(&callee.body);
        self.function.values.extend_from_slice(&callee.values);
        self.function.locals.extend_from_slice(&callee.locals);
        let inlined = Inlined { result: callee.result.clone().map(|ty| self.local(ty)), ..inlined };

        let scopes = Scopes::of(callee);
        for (local, ty) in (0..).map(LocalId).zip(&callee.locals) {
            if scopes.may_be_stale(local) {
                let zero = match ty.as_scalar() {
                    Some(scalar) => Literal::zero(scalar).into(),
                    None => self.define(ty.clone(), Operation::Zero, out),
                };
                out.push(Statement::Store(
                    Root::Local(LocalId(local.0 + inlined.locals)).into(),
                    zero,
                ));
            }
        }
        out.push(Statement::Block { label: inlined.end, body: inlined.block(callee.body.clone()) });
        if let Some((result, place)) = result.zip(inlined.result) {
            out.push(Statement::Let(result, Operation::Load(place)));
        }
    }
}

fn binary(op: BinaryOp, left: Operand, right: Operand) -> Operation {
    Operation::Binary { op, left, right, overflow: None }
}

/// A callee's body inside its caller, whose own values, locals and labels come first.
struct Inlined<'a> {
    parameters: &'a [ValueId],
    arguments: &'a [Operand],
    values: u32,
    locals: u32,
    labels: u32,
    end: Label,
    result: Option<Place>,
}

impl Inlined<'_> {
    fn block(&self, mut block: Block) -> Block {
        for statement in &mut block {
            self.renumber(statement);
            for inner in statement.blocks_mut() {
                *inner = self.block(std::mem::take(inner));
            }
        }
        if let Some(&Statement::Return(value)) = block.last() {
            block.pop();
            block.extend(
                self.result.clone().zip(value).map(|(to, value)| Statement::Store(to, value)),
            );
            block.push(Statement::Break(self.end));
        }
        block
    }

    fn renumber(&self, statement: &mut Statement) {
        statement.operands_mut(&mut |operand| {
            if let Operand::Value(id) = *operand {
                let position = self.parameters.iter().position(|&parameter| parameter == id);
                let moved = Operand::Value(ValueId(id.0 + self.values));
                *operand = position.map_or(moved, |position| self.arguments[position]);
            }
        });
        if let Statement::Let(id, _) | Statement::For { counter: id, .. } = statement {
            id.0 += self.values;
        }
        match statement {
            Statement::Let(_, Operation::Load(Place { root: Root::Local(local), .. }))
            | Statement::Store(Place { root: Root::Local(local), .. }, _) => local.0 += self.locals,
            Statement::Block { label, .. }
            | Statement::Loop { label, .. }
            | Statement::For { label, .. }
            | Statement::Break(label)
            | Statement::Continue(label) => label.0 += self.labels,
            _ => {}
        }
    }
}
