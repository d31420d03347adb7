use super::*;
use twinkernel_ir::Statement::{Break, Continue, Return};
use twinkernel_ir::*;

const VARYING: Operand = Operand::Value(ValueId(0));
const UNIFORM: Operand = Operand::Value(ValueId(1));
const LOADED: Operand = Operand::Value(ValueId(2));
const OUTER: Label = Label(0);
const INNER: Label = Label(1);
const BARRIER: Statement = Statement::Barrier(SiteId(0));

fn function(body: Block) -> Function {
    let mut all = vec![
        Statement::Let(ValueId(0), Operation::Thread(ThreadQuery::LocalIndex)),
        Statement::Let(ValueId(1), Operation::Thread(ThreadQuery::GroupIndex)),
    ];
    all.extend(body);
    let types = vec![Type::from(Scalar::U32); 4];
    Function { values: types.clone(), locals: types, body: all, ..Function::default() }
}

/// The sites of the conditions that are blamed.
fn blamed_in(functions: Vec<Function>) -> Vec<u32> {
    let program = Program { functions, ..Program::default() };
    divergent_barriers(&program).iter().map(|finding| finding.condition.0).collect()
}

fn blamed(body: Block) -> Vec<u32> {
    blamed_in(vec![function(body)])
}

fn when(site: u32, condition: Operand, then: Block) -> Statement {
    Statement::If { condition, then, otherwise: Vec::new(), site: Some(SiteId(site)) }
}

fn repeat(label: Label, body: Block) -> Statement {
    Statement::Loop { label, body, site: SiteId(99) }
}

fn store(value: Operand) -> Statement {
    Statement::Store(Root::Local(LocalId(0)).into(), value)
}

fn load() -> Statement {
    Statement::Let(ValueId(2), Operation::Load(Root::Local(LocalId(0)).into()))
}

#[test]
fn branches_and_returns_part_threads_but_panics_do_not() {
    let panic = Statement::check(false.into(), SiteId(9));
    assert_eq!(blamed(vec![when(1, UNIFORM, vec![when(2, VARYING, vec![BARRIER])])]), [2]);
    assert_eq!(blamed(vec![when(1, VARYING, vec![Return(None)]), BARRIER]), [1]);
    assert_eq!(blamed(vec![when(1, UNIFORM, vec![Return(None)]), BARRIER]), [0; 0]);
    assert_eq!(blamed(vec![when(1, VARYING, vec![panic, Return(None)]), BARRIER]), [0; 0]);
}

#[test]
fn leaving_a_loop_affects_its_next_round_but_continuing_does_not() {
    let exit = |jump| vec![repeat(OUTER, vec![BARRIER, when(1, VARYING, vec![jump])])];
    assert_eq!(blamed(exit(Break(OUTER))), [1]);
    assert_eq!(blamed(exit(Return(None))), [1]);
    assert_eq!(blamed(exit(Continue(OUTER))), [0; 0]);
    let inner = repeat(INNER, vec![when(1, VARYING, vec![Break(INNER)])]);
    assert_eq!(blamed(vec![repeat(OUTER, vec![inner, BARRIER])]), [0; 0]);
}

#[test]
fn a_local_is_judged_where_it_is_loaded() {
    let steered = |mut before: Block| {
        before.extend([load(), when(2, LOADED, vec![BARRIER])]);
        blamed(before)
    };
    assert_eq!(steered(vec![store(VARYING), store(UNIFORM)]), [0; 0]);
    assert_eq!(steered(vec![when(1, VARYING, vec![store(UNIFORM)])]), [2]);
    let leave = when(1, VARYING, vec![Break(OUTER)]);
    let block = |body| Statement::Block { label: OUTER, body };
    assert_eq!(steered(vec![block(vec![store(UNIFORM), leave.clone()])]), [0; 0]);
    assert_eq!(steered(vec![block(vec![leave.clone(), store(UNIFORM)])]), [2]);
    assert_eq!(steered(vec![repeat(OUTER, vec![store(UNIFORM), leave])]), [2]);
    let late_store = vec![load(), when(2, LOADED, vec![BARRIER]), store(VARYING)];
    assert_eq!(blamed(vec![repeat(OUTER, late_store)]), [2]);
}

#[test]
fn each_call_has_its_own_result() {
    let parameter = Operand::Value(ValueId(3));
    let helper = |body| Function { parameters: vec![ValueId(3)], ..function(body) };
    let call = |value, argument| {
        Statement::Let(ValueId(value), Operation::Call(FunctionId(0), vec![argument]))
    };
    let calls = function(vec![call(3, VARYING), call(2, UNIFORM), when(1, LOADED, vec![BARRIER])]);
    assert_eq!(blamed_in(vec![helper(vec![Return(Some(parameter))]), calls.clone()]), [0; 0]);
    assert_eq!(blamed_in(vec![helper(vec![when(5, parameter, vec![BARRIER])]), calls]), [5]);
}
