//! The operator that adds two values of any type, number by number.

use crate::builder::Builder;
use twinkernel_ir::{
    BinaryOp, Intrinsic, Item, KernelForm, Operand, Place, Program, Scalar, Site, SiteId,
    Statement, Step, Type,
};

/// Integers wrap, and no driver regroups the floats.
pub fn sum_operator(ty: &Type) -> Program {
    let mut b = Builder::default();
    let [left, right] = [(); 2].map(|()| b.parameter(ty.clone()));
    let total = match ty.as_scalar() {
        Some(_) => add(&mut b, left, right),
        None => {
            let [total, term] = [left, right].map(|value| b.variable(value));
            add_into(&mut b, &total, &term, ty);
            b.load(&total, ty.clone())
        }
    };
    b.push(Statement::Return(Some(total)));
    (b.function.name, b.function.result) = ("add".to_owned(), Some(ty.clone()));
    let items = ["left", "right"].map(|name| Item { name: name.to_owned(), ty: ty.clone() });
    Program {
        name: "add".to_owned(),
        form: KernelForm::Map { items: items.into(), output: ty.clone() },
        names_wide_types: ty.holds(&|scalar| scalar.size() == 8),
        functions: vec![b.finish()],
        sites: vec![Site::default()],
        ..Program::default()
    }
}

fn add_into(b: &mut Builder, total: &Place, term: &Place, ty: &Type) {
    match ty {
        Type::Scalar(_) => {
            let [left, right] = [total, term].map(|place| b.load(place, ty.clone()));
            let sum = add(b, left, right);
            b.store(total, sum);
        }
        Type::Struct(fields) => {
            for (step, field) in (0..).map(Step::Field).zip(fields.iter()) {
                add_into(b, &total.join(step), &term.join(step), field);
            }
        }
        Type::Array(element, len) => {
            let (label, counter) = (b.label(), b.value(Scalar::U32.into()));
            let step = Step::Index(Operand::Value(counter));
            let body = b.nested(|b| add_into(b, &total.join(step), &term.join(step), element));
            let (start, end, site) = (0u32.into(), (*len).into(), SiteId(0));
            b.push(Statement::For { label, counter, start, end, inclusive: false, body, site });
        }
    }
}

fn add(b: &mut Builder, left: Operand, right: Operand) -> Operand {
    let [left, right] = [left, right].map(|term| hidden(b, term));
    let sum = b.binary(BinaryOp::Add, left, right);
    hidden(b, sum)
}

/// A driver would also fuse the addition with the product that made a term.
fn hidden(b: &mut Builder, number: Operand) -> Operand {
    let scalar = b.scalar_of(number);
    if scalar.is_float() { b.intrinsic(Intrinsic::Opaque, vec![number], scalar) } else { number }
}
