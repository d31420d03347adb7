//! `u128` and `i128`, which the IR lacks. A value has the parts of a `(u64, u64)`, the low one first.

use super::value::Value;
use super::{Flow, Lowering};
use crate::library::{Intrinsic, LangItem};
use crate::typeck::ty::{Primitive, Ty};
use twinkernel_ir::{self as ir, BinaryOp, Comparison, Literal, Operand, Scalar};
use twinkernel_middle::builder::{Pair, Terms};

const WORD: Scalar = Scalar::U64;

pub(super) fn literal(number: i128) -> Value {
    let word = |bits: i128| Operand::from(Literal::from_bits(WORD, bits as u64)).into();
    Value::Parts([word(number), word(number >> 64)].into())
}

/// What `/` or `%` says of a zero divisor, and of `MIN` by -1.
pub(super) fn division_faults(op: BinaryOp) -> [&'static str; 2] {
    match op {
        BinaryOp::Divide => ["attempt to divide by zero", "attempt to divide with overflow"],
        _ => [
            "attempt to calculate the remainder with a divisor of zero",
            "attempt to calculate the remainder with overflow",
        ],
    }
}

fn overflow_message(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::Add => "attempt to add with overflow",
        BinaryOp::Subtract => "attempt to subtract with overflow",
        BinaryOp::Multiply => "attempt to multiply with overflow",
        BinaryOp::ShiftLeft => "attempt to shift left with overflow",
        BinaryOp::ShiftRight => "attempt to shift right with overflow",
        _ => return None,
    })
}

fn is_signed(ty: &Ty) -> bool {
    ty.as_primitive() == Some(Primitive::I128)
}

fn words(value: &Value) -> Flow<[Operand; 2]> {
    let word = |position| value.part(position)?.scalar(&Ty::scalar(WORD));
    Ok([word(0)?, word(1)?])
}

fn value_of(pair: Pair) -> Value {
    Value::Parts([pair.low.operand.into(), pair.high.operand.into()].into())
}

fn wrapping<'a>(op: BinaryOp, [a, b]: [Pair<'a>; 2], is_signed: bool) -> Pair<'a> {
    match op {
        BinaryOp::ShiftLeft => a.shift_left(b.low.cast(Scalar::U32)),
        BinaryOp::ShiftRight => a.shift_right(b.low.cast(Scalar::U32), is_signed),
        _ => a.binary(op, b, is_signed, |dividend, divisor| {
            let known = [divisor.low, divisor.high].map(|word| word.operand.as_literal());
            let [Some(low), Some(high)] = known else { return dividend.quotient(divisor) };
            match u128::from(high.bits()) << 64 | u128::from(low.bits()) {
                // The library has ruled this out, but the division would not validate.
                0 => divisor,
                power if power.is_power_of_two() => {
                    dividend.shift_right(a.low.terms.of(power.ilog2()), false)
                }
                _ => dividend.quotient(divisor),
            }
        }),
    }
}

impl Lowering<'_> {
    fn with_pairs<T, const N: usize>(
        &mut self,
        values: [&Value; N],
        write: impl for<'a> FnOnce([Pair<'a>; N], Terms<'a>) -> T,
    ) -> Flow<T> {
        let all = values.into_iter().map(words).collect::<Flow<Vec<_>>>()?;
        Ok(self.code.with_terms(|terms| {
            let pair = |at: usize| Pair { low: terms.of(all[at][0]), high: terms.of(all[at][1]) };
            write(std::array::from_fn(pair), terms)
        }))
    }

    pub(super) fn not_128(&mut self, value: &Value) -> Flow<Value> {
        self.with_pairs([value], |[a], _| value_of(a.invert()))
    }

    pub(super) fn compare_128(
        &mut self,
        op: Comparison,
        sides: [&Value; 2],
        ty: &Ty,
    ) -> Flow<Operand> {
        self.with_pairs(sides, |[a, b], _| a.compare(op, b, is_signed(ty)).operand)
    }

    /// An operator, with Rust's checks. A shift's amount has the type `ty` too.
    pub(super) fn arithmetic_128(
        &mut self,
        op: BinaryOp,
        sides: [&Value; 2],
        ty: &Ty,
    ) -> Flow<Value> {
        if let BinaryOp::Divide | BinaryOp::Remainder = op {
            self.check_division_128(op, sides, ty)?;
        } else if let Some(message) = overflow_message(op)
            && self.frame.instance.rules.reports_overflow
        {
            let flag = self.with_pairs(sides, |[a, b], _| {
                a.overflows(op, b, is_signed(ty)).cast(Scalar::U32).operand
            })?;
            if flag != 0u32.into() {
                // Nothing uses this sum, which overflows just when the operator does.
                let site = self.site(message);
                self.code.reported(BinaryOp::Add, u32::MAX.into(), flag, Some(site));
            }
        }
        self.with_pairs(sides, |pairs, _| value_of(wrapping(op, pairs, is_signed(ty))))
    }

    fn check_division_128(&mut self, op: BinaryOp, [a, b]: [&Value; 2], ty: &Ty) -> Flow<()> {
        let [by_zero, overflow] = division_faults(op);
        let is_not_zero = self.compare_128(Comparison::NotEqual, [b, &literal(0)], ty)?;
        self.check(is_not_zero, by_zero)?;
        if !is_signed(ty) {
            return Ok(());
        }
        let is_not_minus_one = self.compare_128(Comparison::NotEqual, [b, &literal(-1)], ty)?;
        let is_not_lowest = self.compare_128(Comparison::NotEqual, [a, &literal(i128::MIN)], ty)?;
        let fits = self.code.binary(BinaryOp::Or, is_not_minus_one, is_not_lowest);
        self.check(fits, overflow)
    }

    /// `as`, where one of the types has 128 bits, or both.
    pub(super) fn convert_128(&mut self, value: &Value, from: &Ty, to: &Ty) -> Flow<Value> {
        match (from.as_scalar(), to.as_scalar()) {
            (None, None) => Ok(value.clone()),
            (None, Some(to)) => self.with_pairs([value], |[a], _| {
                let result =
                    if to.is_float() { a.to_float(to, is_signed(from)) } else { a.low.cast(to) };
                result.operand.into()
            }),
            (Some(scalar), _) => {
                let operand = value.scalar(from)?;
                Ok(self.code.with_terms(|terms| {
                    let number = terms.of(operand);
                    value_of(match scalar.is_float() {
                        true => Pair::from_float(number, WORD, is_signed(to)),
                        false => Pair::extending(number, WORD),
                    })
                }))
            }
        }
    }

    /// `None` if the intrinsic does not compute with the 128-bit type among `types`.
    pub(super) fn intrinsic_128(
        &mut self,
        intrinsic: Intrinsic,
        types: &[Ty],
        arguments: &[Value],
        result: &Ty,
    ) -> Flow<Option<Value>> {
        let ty = &types[0];
        Ok(Some(match (intrinsic, arguments) {
            (Intrinsic::Bitcast | Intrinsic::Truncate, [a]) => self.convert(a, ty, result)?,
            (Intrinsic::Zero, []) => literal(0),
            (Intrinsic::IsConstant, [a]) => {
                Operand::from(words(a)?.iter().all(|word| word.as_literal().is_some())).into()
            }
            (Intrinsic::Select, [condition, a, b]) => {
                let condition = condition.scalar(&Ty::bool())?;
                self.with_pairs([a, b], |[a, b], terms| {
                    value_of(Pair::select(terms.of(condition), a, b))
                })?
            }
            (Intrinsic::Unchecked(op), [a, b]) => {
                let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                let given = if is_shift { Ty::scalar(Scalar::U32) } else { ty.clone() };
                let b = self.convert(b, &given, ty)?;
                self.with_pairs([a, &b], |pairs, _| value_of(wrapping(op, pairs, is_signed(ty))))?
            }
            (Intrinsic::Numeric(which), [a, b]) => {
                self.with_pairs([a, b], |[a, b], _| value_of(a.extreme(which, b, is_signed(ty))))?
            }
            (Intrinsic::Numeric(ir::Intrinsic::ReverseBits), [a]) => {
                self.with_pairs([a], |[a], _| value_of(a.reverse_bits()))?
            }
            (Intrinsic::Numeric(which), [a]) => {
                self.with_pairs([a], |[a], _| a.count(which).operand.into())?
            }
            (Intrinsic::Counted, _) => {
                self.call_lang_item(LangItem::CountByHand, types.into(), arguments.into(), result)?
            }
            _ => return Ok(None),
        }))
    }
}
