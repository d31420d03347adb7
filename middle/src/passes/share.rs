//! Keeps one copy of each long function, for a driver that inlines every call.
//!
//! With `f64` in software, a few calls of `sin` would be a hundred thousand statements. Instead, the
//! code is cut into *states* at its calls, and a loop runs the state that a variable names. A call
//! stores its arguments and the state to come back to, since no function is ever active twice.

use super::inline::inline;
use super::nesting::spill_escaping_values;
use super::open::open_counted_loop;
use super::optimise::remove_uncalled_functions;
use crate::analysis::{Effects, inlined_sizes};
use crate::builder::Builder;
use crate::edit::{contains, is_jump, walk_blocks_mut};
use std::collections::HashMap;
use std::slice::from_ref;
use twinkernel_ir::{
    BinaryOp, Block, Comparison, Function, FunctionId, Label, Operand, Operation, Place, Program,
    Scalar, Site, SiteId, Statement, walk,
};

/// A shorter function is not much longer than a call of it would be.
const SHORTEST_SHARED: u32 = 64;

/// The loop passes over the states in groups of two to this power.
const GROUP_BITS: u32 = 4;

/// Does nothing unless the kernel has more than `most_statements` with all calls inlined.
pub fn share_calls(program: &mut Program, most_statements: u32) {
    let (sizes, entry) = (inlined_sizes(program), program.entry_id());
    if sizes[entry.index()] <= most_statements {
        return;
    }
    // No barrier can be in a state, so a kernel with one gets a loop in each function that it calls.
    let mut roots = vec![entry];
    if Effects::of_entry(program).synchronises {
        roots.clear();
        walk(&program.entry().body, &mut |statement| roots.extend(statement.callee()));
        roots.sort_unstable_by_key(|root| root.index());
        roots.dedup();
    }
    if program.sites.is_empty() {
        program.sites.push(Site::default());
    }
    let functions = program.functions.clone();
    let is_shared = |statement: &Statement| {
        let callee = statement.callee().map(FunctionId::index);
        callee
            .is_some_and(|it| sizes[it] >= SHORTEST_SHARED && functions[it].approximation.is_none())
    };
    for root in roots {
        let function = &mut program.functions[root.index()];
        if contains(&function.body, &is_shared) {
            Builder::rewrite(function, |b, body| Machine::write(b, body, &functions, &is_shared));
            spill_escaping_values(function);
        }
    }
    remove_uncalled_functions(program);
}

type State = u32;

#[derive(Clone)]
struct Subroutine {
    start: State,
    parameters: Vec<Place>,
    result: Option<Place>,
    /// Holds the state that follows the call.
    back: Place,
}

struct Machine<'a> {
    functions: &'a [Function],
    is_shared: &'a dyn Fn(&Statement) -> bool,
    /// Holds the state to run next.
    next: Place,
    /// The code of each state, and the label that ends it.
    states: Vec<(Label, Block)>,
    current: State,
    subroutines: HashMap<FunctionId, Subroutine>,
    uncut: Vec<(State, Block)>,
    /// Where `continue` and `break` go, for the loops and blocks that were cut.
    targets: HashMap<Label, [State; 2]>,
}

impl<'a> Machine<'a> {
    fn write(
        b: &mut Builder,
        body: Block,
        functions: &'a [Function],
        is_shared: &'a dyn Fn(&Statement) -> bool,
    ) {
        let next = b.variable(0u32.into());
        let (states, subroutines, uncut, targets) = Default::default();
        let mut this =
            Self { functions, is_shared, next, states, current: 0, subroutines, uncut, targets };
        let body = b.nested(|b| {
            b.extend(body);
            b.return_zero();
        });
        let start = this.new_state(b);
        this.uncut.push((start, body));
        while let Some((start, body)) = this.uncut.pop() {
            this.current = start;
            this.cut(b, body);
        }
        this.write_loop(b);
    }

    fn new_state(&mut self, b: &mut Builder) -> State {
        self.states.push((b.label(), Block::new()));
        self.states.len() as State - 1
    }

    fn extend(&mut self, statements: Block) {
        let code = &mut self.states[self.current as usize].1;
        if !code.last().is_some_and(is_jump) {
            code.extend(statements);
        }
    }

    /// Ends the current state with a step to `target`, and goes on writing in `then`.
    fn go_to(&mut self, target: State, then: State) {
        self.extend(vec![Statement::Store(self.next.clone(), target.into())]);
        self.current = then;
    }

    fn cut(&mut self, b: &mut Builder, block: Block) {
        for statement in block {
            if !contains(from_ref(&statement), &self.is_shared) {
                self.keep_whole(statement);
                continue;
            }
            if let Statement::For { .. } = statement {
                let opened = b.nested(|b| open_counted_loop(b, statement));
                self.cut(b, opened);
                continue;
            }
            let after = self.new_state(b);
            match statement {
                Statement::If { condition, then, otherwise, .. } => {
                    let [yes, no] = [(); 2].map(|()| self.new_state(b));
                    let choice = b.nested(|b| {
                        let target = b.select(condition, yes.into(), no.into());
                        b.store(&self.next, target);
                    });
                    self.extend(choice);
                    self.current = yes;
                    self.cut(b, then);
                    self.go_to(after, no);
                    self.cut(b, otherwise);
                    self.go_to(after, after);
                }
                Statement::Block { label, body } => {
                    self.targets.insert(label, [after; 2]);
                    self.cut(b, body);
                    self.go_to(after, after);
                }
                Statement::Loop { label, body, .. } => {
                    let head = self.new_state(b);
                    self.targets.insert(label, [head, after]);
                    self.go_to(head, head);
                    self.cut(b, body);
                    self.go_to(head, after);
                }
                Statement::Let(value, Operation::Call(callee, arguments)) => {
                    let result = self.call(b, callee, arguments, after);
                    let load = result.map(|place| Statement::Let(value, Operation::Load(place)));
                    self.extend(load.into_iter().collect());
                }
                Statement::Run(Operation::Call(callee, arguments)) => {
                    self.call(b, callee, arguments, after);
                }
                _ => unreachable!("nothing else holds a call"),
            }
        }
    }

    fn keep_whole(&mut self, statement: Statement) {
        let (mut block, end) = (vec![statement], self.states[self.current as usize].0);
        walk_blocks_mut(&mut block, &mut |block| {
            let target = match block.last() {
                Some(Statement::Continue(label)) => self.targets.get(label).map(|it| it[0]),
                Some(Statement::Break(label)) => self.targets.get(label).map(|it| it[1]),
                _ => None,
            };
            if let Some(target) = target {
                block.pop();
                block.extend([
                    Statement::Store(self.next.clone(), target.into()),
                    Statement::Break(end),
                ]);
            }
        });
        self.extend(block);
    }

    /// Gives the local that holds the result once the state `after` is reached.
    fn call(
        &mut self,
        b: &mut Builder,
        callee: FunctionId,
        arguments: Vec<Operand>,
        after: State,
    ) -> Option<Place> {
        let Subroutine { start, parameters, result, back } = self.subroutine(b, callee);
        let stores = parameters.into_iter().zip(arguments).chain([(back, after.into())]);
        self.extend(stores.map(|(place, value)| Statement::Store(place, value)).collect());
        self.go_to(start, after);
        result
    }

    fn subroutine(&mut self, b: &mut Builder, id: FunctionId) -> Subroutine {
        if let Some(known) = self.subroutines.get(&id) {
            return known.clone();
        }
        let (callee, start) = (&self.functions[id.index()], self.new_state(b));
        let types = callee.parameters.iter().map(|it| &callee.values[it.index()]);
        let parameters: Vec<_> = types.clone().map(|ty| b.local(ty.clone())).collect();
        let (back, mut result) = (b.local(Scalar::U32.into()), None);
        let body = b.nested(|b| {
            let loads = parameters.iter().zip(types).map(|(place, ty)| b.load(place, ty.clone()));
            let arguments: Vec<_> = loads.collect();
            result = inline(b, callee, &arguments);
            let caller = b.load(&back, Scalar::U32.into());
            b.store(&self.next, caller);
        });
        self.uncut.push((start, body));
        let subroutine = Subroutine { start, parameters, result, back };
        self.subroutines.entry(id).or_insert(subroutine).clone()
    }

    fn write_loop(self, b: &mut Builder) {
        let is_next = |b: &mut Builder, number: u32, low_bits: u32| {
            let next = b.load(&self.next, Scalar::U32.into());
            let high = b.binary(BinaryOp::ShiftRight, next, low_bits.into());
            b.compare(Comparison::Equal, high, number.into())
        };
        let body = b.nested(|b| {
            for (group, states) in (0..).zip(self.states.chunks(1 << GROUP_BITS)) {
                let is_in_group = is_next(b, group, GROUP_BITS);
                b.when(is_in_group, |b| {
                    for (state, (label, body)) in (group << GROUP_BITS..).zip(states.to_vec()) {
                        let is_it = is_next(b, state, 0);
                        b.when(is_it, |b| b.push(Statement::Block { label, body }));
                    }
                });
            }
        });
        let label = b.label();
        b.push(Statement::Loop { label, body, site: SiteId(0) });
    }
}
