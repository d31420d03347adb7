//! What the interpreter does with programs that the compiler's own analyses rule out.

use crate::{program, value};
use twinkernel_ir::Statement::{Barrier, If, Let, Loop, Store};
use twinkernel_ir::interpreter::{Cancelled, Cause, Fault, Launch, Shape, launch};
use twinkernel_ir::{
    Comparison, ConstantError, FunctionId, Label, LocalId, Operation, Place, Program,
};
use twinkernel_ir::{
    Root, Scalar, SiteId, Statement, Step, ThreadQuery, ValueId, evaluate_constant,
};

/// Runs one workgroup of four threads.
fn run(program: &Program, is_cancelled: bool) -> Result<Vec<Fault>, Cancelled> {
    let shape = Shape { size: [4, 1, 1], workgroup: [4, 1, 1], subgroup: 4 };
    launch(Launch { is_cancelled: &|| is_cancelled, ..Launch::new(program, shape) }, Vec::new())
}

fn local_index() -> Statement {
    Let(ValueId(0), Operation::Thread(ThreadQuery::LocalIndex))
}

#[test]
fn a_divergent_barrier_names_both_threads() {
    for (otherwise, instead) in
        [(vec![], "has returned"), (vec![Barrier(SiteId(2))], "waits at example.rs:3")]
    {
        let body = vec![
            local_index(),
            Let(ValueId(1), Operation::Compare(Comparison::Less, value(0), 3u32.into())),
            If { condition: value(1), then: vec![Barrier(SiteId(1))], otherwise, site: None },
        ];
        let program = program(&[Scalar::U32, Scalar::Bool], body);
        let faults = run(&program, false).unwrap();
        assert_eq!(faults.iter().map(|fault| fault.site).collect::<Vec<_>>(), [Some(SiteId(1))]);
        let message = faults[0].message(&program);
        assert!(
            message.ends_with(&format!("thread 0 waits here, but thread 3 {instead}")),
            "{message}"
        );
    }
}

#[test]
fn an_index_with_no_check_is_caught() {
    let place = Place { root: Root::Local(LocalId(0)), steps: vec![Step::Index(value(0))] };
    let program = program(&[Scalar::U32], vec![local_index(), Store(place, value(0))]);
    assert_eq!(
        run(&program, false),
        Ok(vec![Fault { index: 2, site: None, cause: Cause::Unchecked }])
    );
    assert_eq!(evaluate_constant(&program, FunctionId(0), 100), Err(ConstantError::NotConstant));
}

#[test]
fn an_endless_loop_can_be_stopped() {
    let endless = |body| program(&[], vec![Loop { label: Label(0), body, site: SiteId(0) }]);
    assert_eq!(run(&endless(vec![Barrier(SiteId(1))]), true), Err(Cancelled));
    let result = evaluate_constant(&endless(vec![]), FunctionId(0), 1000);
    assert_eq!(result, Err(ConstantError::TooManySteps));
}
