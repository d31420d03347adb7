//! Each operation against rustc's, at the edges of each type.

use twinkernel_ir::eval::{binary, cast, compare, intrinsic, overflows};
use twinkernel_ir::{BinaryOp, Comparison, Intrinsic, Literal, Scalar};

macro_rules! integers {
    ($($integer:ident $scalar:ident),+) => {$(
        #[test]
        fn $integer() {
            let literal = |value: $integer| Literal::from_bits(Scalar::$scalar, value as u64);
            let edges = [0, 1, 7, !0, !6, $integer::MIN, $integer::MAX, $integer::MAX / 2 + 1];
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                let amount = Literal::from(b as u32);
                for (op, right, (result, overflowed)) in [
                    (BinaryOp::Add, literal(b), a.overflowing_add(b)),
                    (BinaryOp::Subtract, literal(b), a.overflowing_sub(b)),
                    (BinaryOp::Multiply, literal(b), a.overflowing_mul(b)),
                    (BinaryOp::ShiftLeft, amount, a.overflowing_shl(b as u32)),
                    (BinaryOp::ShiftRight, amount, a.overflowing_shr(b as u32)),
                ] {
                    assert_eq!(binary(op, literal(a), right), Some(literal(result)), "{a} {op:?} {b}");
                    assert_eq!(overflows(op, literal(a), right), overflowed, "{a} {op:?} {b}");
                }
                let both = [literal(a), literal(b)];
                assert_eq!(binary(BinaryOp::Divide, both[0], both[1]), a.checked_div(b).map(literal));
                assert_eq!(binary(BinaryOp::Remainder, both[0], both[1]), a.checked_rem(b).map(literal));
                assert_eq!(compare(Comparison::Less, both[0], both[1]), a < b);
                assert_eq!(intrinsic(Intrinsic::Max, &both), literal(a.max(b)));
            }
            for a in edges {
                assert_eq!(intrinsic(Intrinsic::LeadingZeros, &[literal(a)]), a.leading_zeros().into());
                assert_eq!(intrinsic(Intrinsic::TrailingZeros, &[literal(a)]), a.trailing_zeros().into());
                assert_eq!(intrinsic(Intrinsic::ReverseBits, &[literal(a)]), literal(a.reverse_bits()));
                assert_eq!(cast(literal(a), Scalar::F32), (a as f32).into());
            }
            for float in [f64::NAN, f64::NEG_INFINITY, 1e300, -0.9, -1e8, 255.5, 3e9, 2f64.powi(63)] {
                assert_eq!(cast(float.into(), Scalar::$scalar), literal(float as $integer), "{float}");
            }
        }
    )+};
}

integers!(u8 U8, u16 U16, u32 U32, u64 U64, i8 I8, i16 I16, i32 I32, i64 I64);

#[test]
fn a_nan_is_only_unequal() {
    let (nan, one) = (Literal::from(f32::NAN), Literal::from(1f32));
    assert!(compare(Comparison::NotEqual, nan, nan));
    assert!(
        !compare(Comparison::Equal, nan, nan) && !compare(Comparison::GreaterOrEqual, nan, one)
    );
    assert_eq!(intrinsic(Intrinsic::Min, &[nan, one]), one);
}
