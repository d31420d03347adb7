//! Computes `F64` with integers.

use super::routines::{any_computes, call, computes, prepend, replace_operations, routine};
use super::soft_float::{self, SIGN};
use crate::builder::{Builder, Term, Terms};
use crate::passes::optimise::remove_uncalled_functions;
use twinkernel_ir::{
    BinaryOp, Comparison, Function, Intrinsic, Operation, Program, Scalar, Statement,
};

/// What is too long to repeat. Each takes and gives `U64`s.
#[derive(Clone, Copy)]
enum Routine {
    Add,
    Multiply,
    Divide,
    SquareRoot,
    FromUnsigned,
    WholeMagnitude,
    Widen,
    Narrow,
}

impl Routine {
    /// In the order of the variants.
    fn all() -> Vec<Function> {
        let (one, two) = ([Scalar::U64], [Scalar::U64; 2]);
        vec![
            routine("double_add", two, soft_float::add),
            routine("double_multiply", two, soft_float::multiply),
            routine("double_divide", two, soft_float::divide),
            routine("double_square_root", one, soft_float::square_root),
            routine("double_from_unsigned", one, soft_float::from_unsigned),
            routine("double_whole_magnitude", one, soft_float::whole_magnitude),
            routine("double_from_single", one, soft_float::widen),
            routine("double_to_single", one, soft_float::narrow),
        ]
    }

    fn on<'a>(self, arguments: &[Term<'a>]) -> Term<'a> {
        call(self as usize, arguments, Scalar::U64)
    }
}

fn is_double(scalar: Scalar) -> bool {
    scalar == Scalar::F64
}

/// Gives whether there was any such operation.
pub fn emulate_doubles(program: &mut Program) -> bool {
    if !any_computes(program, is_double) {
        return false;
    }
    let routines = Routine::all();
    let first = routines.len();
    prepend(program, routines);
    for function in &mut program.functions[first..] {
        Builder::rewrite(function, |b, body| {
            replace_operations(b, body, |b, statement, result| {
                let Statement::Let(_, operation) = statement else { return None };
                computes(&b.function, statement, is_double).then(|| {
                    b.with_terms(|terms| emulate(terms, operation).bitcast(result).operand)
                })
            });
        });
    }
    remove_uncalled_functions(program);
    true
}

/// Gives a float as its bits.
fn emulate<'a>(terms: Terms<'a>, operation: &Operation) -> Term<'a> {
    let bits = |double| terms.of(double).bitcast(Scalar::U64);
    match *operation {
        Operation::Unary(_, a) => bits(a) ^ SIGN,
        Operation::Binary { op, left, right, .. } => {
            let (a, b) = (bits(left), bits(right));
            match op {
                BinaryOp::Add => Routine::Add.on(&[a, b]),
                BinaryOp::Subtract => Routine::Add.on(&[a, b ^ SIGN]),
                BinaryOp::Multiply => Routine::Multiply.on(&[a, b]),
                _ => Routine::Divide.on(&[a, b]),
            }
        }
        Operation::Compare(comparison, a, b) => soft_float::compare(comparison, bits(a), bits(b)),
        Operation::Cast(from, to) => cast(terms.of(from), to),
        Operation::Intrinsic(which, ref operands) => {
            intrinsic(which, &operands.iter().map(|operand| bits(*operand)).collect::<Vec<_>>())
        }
        _ => unreachable!("no other operation computes"),
    }
}

fn intrinsic<'a>(which: Intrinsic, operands: &[Term<'a>]) -> Term<'a> {
    let a = operands[0];
    match which {
        Intrinsic::Opaque => a,
        Intrinsic::Abs => soft_float::magnitude(a),
        Intrinsic::Sqrt => Routine::SquareRoot.on(&[a]),
        // The library finds out that this does not fuse.
        Intrinsic::MulAdd => Routine::Add.on(&[Routine::Multiply.on(&operands[..2]), operands[2]]),
        Intrinsic::Min | Intrinsic::Max => {
            let beats =
                if which == Intrinsic::Min { Comparison::Less } else { Comparison::Greater };
            let b = operands[1];
            (soft_float::compare(beats, a, b) | soft_float::is_nan(b)).select(a, b)
        }
        _ => soft_float::round(which, a),
    }
}

fn cast(value: Term, to: Scalar) -> Term {
    match (value.scalar(), to) {
        (Scalar::F64, Scalar::F64) => value,
        (Scalar::F32, _) => Routine::Widen.on(&[value.bitcast(Scalar::U32).cast(Scalar::U64)]),
        (Scalar::F64, Scalar::F32) => {
            Routine::Narrow.on(&[value.bitcast(Scalar::U64)]).cast(Scalar::U32)
        }
        (Scalar::F64, _) => {
            let bits = value.bitcast(Scalar::U64);
            soft_float::to_integer(bits, Routine::WholeMagnitude.on(&[bits]), to)
        }
        (from, _) if from.is_signed() => {
            let bits = value.cast(Scalar::U64);
            let size = value.below(0).select(bits.like(0) - bits, bits);
            (bits & SIGN) | Routine::FromUnsigned.on(&[size])
        }
        _ => Routine::FromUnsigned.on(&[value.cast(Scalar::U64)]),
    }
}
