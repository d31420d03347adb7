//! Each sort of broken program is refused, with the statement that breaks it.

use crate::{program, value};
use twinkernel_ir::Statement::{Barrier, Block, Break, Continue, Let, Return, Store};
use twinkernel_ir::{
    Label, LocalId, Operation, Place, Root, Scalar, SiteId, Step, ValueId, validate,
};

#[test]
fn broken_programs_are_refused() {
    let define = |from| Let(ValueId(0), Operation::Cast(from, Scalar::U32));
    let element = |index: u32| Place {
        root: Root::Local(LocalId(0)),
        steps: vec![Step::Index(index.into())],
    };
    let block = |body| Block { label: Label(0), body };
    let valid =
        vec![define(1f32.into()), block(vec![Store(element(1), value(0)), Break(Label(0))])];
    assert_eq!(validate(&program(&[Scalar::U32], valid)), Ok(()));

    for (body, reason) in [
        (vec![define(value(0))], "`v0: u32 = v0 as u32`: v0 is not defined yet"),
        (vec![define(value(9))], "there is no value 9"),
        (vec![define(true.into()), define(true.into())], "v0 is defined twice"),
        (vec![block(vec![define(true.into())]), Store(element(0), value(0))], "outside its block"),
        (vec![Store(element(0), 1f32.into())], "`l0[0u32] <- 1.0f32`: expected u32, found f32"),
        (vec![Store(element(2), 1u32.into())], "out of range for [u32; 2]"),
        (vec![block(vec![]), Break(Label(0))], "not that of an enclosing block"),
        (vec![block(vec![Continue(Label(0))])], "not that of an enclosing loop"),
        (vec![block(vec![]), block(vec![])], "used twice"),
        (vec![Return(None), Barrier(SiteId(0))], "a statement follows it"),
        (vec![Return(Some(true.into()))], "not the function's result"),
        (vec![Barrier(SiteId(3))], "there is no site 3"),
    ] {
        let program = program(&[Scalar::U32], body);
        let error = validate(&program).expect_err(reason).to_string();
        assert!(error.contains(reason), "{error}\n{program}");
    }
}
