//! Which memories can have a say in a check or in the end of a loop.
//!
//! It follows data and control dependence, with one node for all uses of a variable, a memory or a
//! parameter. So it can find a dependence where there is none, but never misses one.

use super::Effects;
use crate::edit::contains;
use std::collections::HashMap;
use twinkernel_ir::{
    AtomicOp, KernelForm, Label, MemorySpace, Operand, Operation, Place, Program, Root, SiteId,
    Statement,
};

/// The sites for [`Program::reliant_sites`].
pub fn reliant_sites(program: &Program) -> Vec<SiteId> {
    if !program.is_padded {
        return Vec::new();
    }
    let graph = Graph::of(program);
    let relies = graph.reach(graph.exchanged.clone(), |(cause, effect)| (cause, effect));
    let mut sites: Vec<_> =
        graph.checks.iter().filter(|(_, node)| relies[*node]).map(|(site, _)| *site).collect();
    sites.sort_unstable();
    sites.dedup();
    sites
}

/// Whether any of those checks is left.
pub fn has_reliant_checks(program: &Program) -> bool {
    let relies =
        |it: &Statement| matches!(it, Statement::Check { site, .. } if program.is_reliant(*site));
    !program.reliant_sites.is_empty()
        && program.functions.iter().any(|function| contains(&function.body, &relies))
}

/// The buffers whose contents can keep a loop going, numbered as a shader binds them.
pub fn steering_buffers(program: &Program) -> Vec<u32> {
    if !Effects::of_entry(program).loops {
        return Vec::new();
    }
    let graph = Graph::of(program);
    let steers = graph.reach(graph.loop_ends.clone(), |(cause, effect)| (effect, cause));
    let values = graph.frames[program.entry_id().index()].values;
    let items = program.entry().parameters.iter().map(|item| steers[values + item.index()]);
    let output = matches!(program.form, KernelForm::Map { .. }).then_some(false);
    let slices = program.memories.iter().zip(&steers).filter_map(|(memory, &steers)| {
        (!matches!(memory.space, MemorySpace::Shared { .. })).then_some(steers)
    });
    let all = (0..).zip(items.chain(output).chain(slices));
    all.filter_map(|(index, steers)| steers.then_some(index)).collect()
}

/// The memories are the first nodes, and the private variables follow.
type Node = usize;

/// A function's nodes.
#[derive(Clone, Copy)]
struct Frame {
    /// What decides how much of it runs.
    control: Node,
    result: Node,
    values: Node,
    locals: Node,
}

struct Graph<'a> {
    program: &'a Program,
    nodes: usize,
    /// From a cause to its effect.
    edges: Vec<(Node, Node)>,
    /// The last is that of the function which is being read.
    frames: Vec<Frame>,
    /// What decides how much of each block or loop in that function runs.
    labels: HashMap<Label, Node>,
    /// What one thread can get from another.
    exchanged: Vec<Node>,
    checks: Vec<(SiteId, Node)>,
    loop_ends: Vec<Node>,
}

impl<'a> Graph<'a> {
    fn of(program: &'a Program) -> Self {
        let nodes = program.memories.len() + program.privates.len();
        let (edges, frames, labels, exchanged, checks, loop_ends) = Default::default();
        let mut graph =
            Self { program, nodes, edges, frames, labels, exchanged, checks, loop_ends };
        for function in &program.functions {
            let [control, result, values, locals] =
                [1, 1, function.values.len(), function.locals.len()].map(|count| graph.add(count));
            graph.frames.push(Frame { control, result, values, locals });
            graph.block(&function.body, control);
        }
        graph
    }

    /// The nodes that the edges lead to, each turned by `orient`.
    fn reach(&self, mut open: Vec<Node>, orient: fn((Node, Node)) -> (Node, Node)) -> Vec<bool> {
        let mut next = vec![Vec::new(); self.nodes];
        self.edges.iter().copied().map(orient).for_each(|(from, to)| next[from].push(to));
        let mut is_reached = vec![false; self.nodes];
        while let Some(node) = open.pop() {
            is_reached[node] = true;
            open.append(&mut next[node]);
        }
        is_reached
    }

    fn add(&mut self, count: usize) -> Node {
        self.nodes += count;
        self.nodes - count
    }

    fn frame(&self) -> Frame {
        self.frames[self.frames.len() - 1]
    }

    fn feed(&mut self, operand: Operand, effect: Node) {
        if let Operand::Value(value) = operand {
            self.edges.push((self.frame().values + value.index(), effect));
        }
    }

    /// A new node that depends on `control`, and on what the statement itself reads.
    fn outcome(&mut self, statement: &Statement, control: Node) -> Node {
        let node = self.add(1);
        self.edges.push((control, node));
        statement.operands(&mut |operand| self.feed(*operand, node));
        node
    }

    fn variable(&self, place: &Place) -> Option<Node> {
        match place.root {
            Root::Local(local) => Some(self.frame().locals + local.index()),
            Root::Private(private) => Some(self.program.memories.len() + private.index()),
            Root::Element { memory, .. } => Some(memory.index()),
            Root::Constant(_) | Root::Uniform(_) => None,
        }
    }

    fn store(&mut self, statement: &Statement, place: &Place, control: Node) {
        let (stored, variable) = (self.outcome(statement, control), self.variable(place));
        self.edges.extend(variable.map(|variable| (stored, variable)));
        self.exchanged.extend(variable.filter(|_| matches!(place.root, Root::Element { .. })));
    }

    fn block(&mut self, block: &[Statement], control: Node) {
        block.iter().for_each(|statement| self.statement(statement, control));
    }

    fn statement(&mut self, statement: &Statement, control: Node) {
        match statement {
            Statement::Let(value, operation) => {
                self.operation(statement, operation, self.frame().values + value.index(), control);
            }
            Statement::Run(operation) => {
                let unused = self.add(1);
                self.operation(statement, operation, unused, control);
            }
            Statement::Store(place, _) => self.store(statement, place, control),
            Statement::If { then, otherwise, .. } => {
                let inner = self.outcome(statement, control);
                self.block(then, inner);
                self.block(otherwise, inner);
            }
            Statement::Block { label, body }
            | Statement::Loop { label, body, .. }
            | Statement::For { label, body, .. } => {
                let inner = self.outcome(statement, control);
                self.labels.insert(*label, inner);
                if let Statement::For { counter, start, end, .. } = *statement {
                    // A jump can only make it shorter.
                    let bounds = self.add(1);
                    [start, end].into_iter().for_each(|bound| self.feed(bound, bounds));
                    self.feed(start, self.frame().values + counter.index());
                    self.loop_ends.push(bounds);
                }
                self.loop_ends.extend(matches!(statement, Statement::Loop { .. }).then_some(inner));
                self.block(body, inner);
            }
            Statement::Break(label) | Statement::Continue(label) => {
                self.edges.push((control, self.labels[label]));
            }
            Statement::Return(_) => {
                let (returned, frame) = (self.outcome(statement, control), self.frame());
                self.edges.extend([(returned, frame.result), (control, frame.control)]);
            }
            Statement::Check { condition, site, .. } => {
                let fails = self.outcome(&Statement::check(*condition, *site), control);
                self.checks.push((*site, fails));
            }
            Statement::Show { .. }
            | Statement::Computed { .. }
            | Statement::Abandon { .. }
            | Statement::Barrier(_) => {}
        }
    }

    fn operation(&mut self, whole: &Statement, operation: &Operation, result: Node, control: Node) {
        if let Operation::Call(callee, arguments) = operation {
            let frame = self.frames[callee.index()];
            let parameters = &self.program.functions[callee.index()].parameters;
            for (argument, parameter) in arguments.iter().zip(parameters) {
                self.feed(*argument, frame.values + parameter.index());
            }
            return self.edges.extend([(control, frame.control), (frame.result, result)]);
        }
        operation.operands(&mut |operand| self.feed(*operand, result));
        match operation {
            Operation::Load(place)
            | Operation::UniformLoad(place, _)
            | Operation::Atomic(_, place) => {
                self.edges.extend(self.variable(place).map(|variable| (variable, result)));
                if matches!(operation, Operation::Atomic(op, _) if *op != AtomicOp::Load) {
                    self.store(whole, place, control);
                }
            }
            Operation::Subgroup(..) => self.exchanged.push(result),
            Operation::Binary { overflow: Some(site), .. } => {
                let fails = self.outcome(whole, control);
                self.checks.push((*site, fails));
            }
            _ => {}
        }
    }
}
