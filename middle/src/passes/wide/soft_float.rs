//! IEEE 754 arithmetic on the bits of an `f64`, which are a `U64` here.
//!
//! It rounds to nearest with ties to even, and keeps subnormal numbers. Each routine takes the
//! numbers apart into a significand and an exponent, computes a result with a few bits to spare,
//! and packs that. A result that is not exact has its lowest bit set, which is enough to round it.

use crate::builder::{Pair, Term};
use twinkernel_ir::{Comparison, Intrinsic, Scalar};

pub const SIGN: i128 = 1 << 63;
const MAGNITUDE: i128 = SIGN - 1;
const INFINITY: i128 = 0x7ff << 52;
const QUIET: i128 = 1 << 51;
const NAN: i128 = INFINITY | QUIET;
const ONE: i128 = 1023 << 52;
const HALF: i128 = 1022 << 52;

/// The widths of a float's fields.
#[derive(Clone, Copy)]
struct Format {
    fraction: i128,
    exponent: i128,
}

const DOUBLE: Format = Format { fraction: 52, exponent: 11 };
const SINGLE: Format = Format { fraction: 23, exponent: 8 };

/// `significand * 2^exponent`, as a `U64` and an `I32`.
#[derive(Clone, Copy)]
struct Unpacked<'a> {
    significand: Term<'a>,
    exponent: Term<'a>,
}

impl Format {
    fn highest_field(self) -> i128 {
        (1 << self.exponent) - 1
    }

    fn bias(self) -> i128 {
        self.highest_field() / 2
    }

    fn infinity(self) -> i128 {
        self.highest_field() << self.fraction
    }

    /// A finite number, without its sign.
    fn unpack(self, bits: Term) -> Unpacked {
        let field = (bits >> self.fraction).cast(Scalar::I32) & self.highest_field();
        let hidden_bit = field.differs(0).cast(Scalar::U64) << self.fraction;
        let significand = (bits & ((1 << self.fraction) - 1)) | hidden_bit;
        Unpacked { significand, exponent: field.max(1) - (self.bias() + self.fraction) }
    }

    /// The bits of the nearest number, without a sign.
    fn pack(self, number: Unpacked) -> Term {
        let Unpacked { significand, exponent } = number.normalised();
        let field = exponent + (63 + self.bias());
        let kept = shift_out(significand, field.max(1) - field);
        let spare = 63 - self.fraction;
        // An odd number also rounds up from the very middle.
        let (whole, rest) = (kept >> spare, kept & ((1 << spare) - 1));
        let rounds_up = (rest | (whole & 1)).above(1 << (spare - 1));
        // The hidden bit, and a carry out of the rounding, add to the exponent's field.
        let below = (field.max(1) - 1).cast(Scalar::U32).cast(Scalar::U64) << self.fraction;
        let bits = below + whole + rounds_up.cast(Scalar::U64);
        let finite = field.below(self.highest_field()).select(bits, self.infinity());
        significand.differs(0).select(finite, 0)
    }
}

impl Unpacked<'_> {
    /// The same number with the top bit of its significand set, unless it is zero.
    fn normalised(self) -> Self {
        let zeros = self.significand.leading_zeros();
        let exponent = self.exponent - zeros.cast(Scalar::I32);
        Self { significand: self.significand << zeros, exponent }
    }
}

/// Shifts right by any `I32` from zero, and sets the lowest bit if that loses one.
fn shift_out<'a>(bits: Term<'a>, amount: Term<'a>) -> Term<'a> {
    let within = amount.min(63).cast(Scalar::U32);
    let kept = bits >> within;
    // Past 63, all is lost, so the one bit that is left has the right meaning.
    inexact(kept, (kept << within).differs(bits))
}

fn inexact<'a>(bits: Term<'a>, has_rest: Term<'a>) -> Term<'a> {
    bits | has_rest.cast(Scalar::U64)
}

pub fn magnitude(bits: Term) -> Term {
    bits & MAGNITUDE
}

pub fn is_nan(bits: Term) -> Term {
    magnitude(bits).above(INFINITY)
}

fn is_infinite(bits: Term) -> Term {
    magnitude(bits).equals(INFINITY)
}

fn is_zero(bits: Term) -> Term {
    magnitude(bits).equals(0)
}

fn is_negative(bits: Term) -> Term {
    bits.at_least(SIGN)
}

/// A NaN among the operands goes on, and an invalid operation makes one.
fn or_nan<'a>([a, b]: [Term<'a>; 2], is_invalid: Term<'a>, result: Term<'a>) -> Term<'a> {
    let valid = is_invalid.select(a.like(NAN), result);
    is_nan(a).select(a | QUIET, is_nan(b).select(b | QUIET, valid))
}

pub fn add<'a>([a, b]: [Term<'a>; 2]) -> Term<'a> {
    let is_first = magnitude(a).at_least(magnitude(b));
    let (large, small) = (is_first.select(a, b), is_first.select(b, a));
    let (x, y) = (DOUBLE.unpack(large), DOUBLE.unpack(small));
    let (raised, aligned) =
        (x.significand << 10, shift_out(y.significand << 10, x.exponent - y.exponent));
    let subtracts = is_negative(a ^ b);
    let significand = subtracts.select(raised - aligned, raised + aligned);
    let sign = significand.equals(0).select(a & b, large) & SIGN;
    let sum = sign | DOUBLE.pack(Unpacked { significand, exponent: x.exponent - 10 });
    or_nan([a, b], subtracts & is_infinite(small), is_infinite(large).select(large, sum))
}

pub fn multiply<'a>([a, b]: [Term<'a>; 2]) -> Term<'a> {
    let [x, y] = [a, b].map(|bits| DOUBLE.unpack(bits).normalised());
    let Pair { low, high } = Pair::product(x.significand, y.significand);
    let significand = inexact(high, low.differs(0));
    let finite = DOUBLE.pack(Unpacked { significand, exponent: x.exponent + y.exponent + 64 });
    let has_infinity = is_infinite(a) | is_infinite(b);
    let product = ((a ^ b) & SIGN) | has_infinity.select(a.like(INFINITY), finite);
    or_nan([a, b], has_infinity & (is_zero(a) | is_zero(b)), product)
}

pub fn divide<'a>([a, b]: [Term<'a>; 2]) -> Term<'a> {
    let [x, y] = [a, b].map(|bits| DOUBLE.unpack(bits).normalised());
    // The top bit is missing only from a zero, whose quotient is not used.
    let divisor = y.significand | SIGN;
    let digits = Pair { low: a.like(0), high: x.significand >> 1 }.normalised_quotient(divisor);
    let significand = inexact(digits, (digits * divisor).differs(0));
    let finite = DOUBLE.pack(Unpacked { significand, exponent: x.exponent - y.exponent - 63 });
    let unsigned = is_infinite(b).select(a.like(0), finite);
    let quotient =
        ((a ^ b) & SIGN) | (is_infinite(a) | is_zero(b)).select(a.like(INFINITY), unsigned);
    or_nan([a, b], (is_zero(a) & is_zero(b)) | (is_infinite(a) & is_infinite(b)), quotient)
}

pub fn square_root([a]: [Term; 1]) -> Term {
    let Unpacked { significand, exponent } = DOUBLE.unpack(a).normalised();
    let is_odd = exponent & 1;
    // A zero gets some other square, so that nothing is divided by it.
    let square = (significand >> is_odd.cast(Scalar::U32)).max(1 << 62);

    // The device's own root, however it rounds, is one step of Newton's from the first 32 bits.
    let single = (square >> 32).cast(Scalar::U32).cast(Scalar::F32);
    let guess = (single.intrinsic(Intrinsic::Sqrt, Scalar::F32) * (1 << 16)).cast(Scalar::U32);
    let guess = guess.cast(Scalar::U64);
    let first = ((guess + square / guess) >> 1).min(i128::from(u32::MAX));
    let first = first - (first * first).above(square).cast(Scalar::U64);

    // Another gives 24 more. It can be one too large, but only if the root is not exact.
    let root = (first << 24) + ((square - first * first) << 23) / first;
    let rest = (square << 48) - root * root;
    let significand = inexact(root - (rest >> 63), rest.differs(0));
    let finite = DOUBLE.pack(Unpacked { significand, exponent: ((exponent + is_odd) >> 1) - 24 });
    let result = (is_zero(a) | is_infinite(a)).select(a, finite);
    or_nan([a, a], a.above(SIGN), result)
}

pub fn compare<'a>(comparison: Comparison, a: Term<'a>, b: Term<'a>) -> Term<'a> {
    let [x, y] = [a, b].map(|bits| {
        let size = magnitude(bits).cast(Scalar::I64);
        is_negative(bits).select(size.like(0) - size, size)
    });
    let (holds, is_unordered) = (x.compare(comparison, y), is_nan(a) | is_nan(b));
    if comparison == Comparison::NotEqual { holds | is_unordered } else { holds & !is_unordered }
}

/// `how` is `Floor`, `Ceil`, `Trunc` or `RoundTiesEven`.
pub fn round(how: Intrinsic, a: Term) -> Term {
    let (size, sign) = (magnitude(a), a & SIGN);
    let exponent = (size >> 52).cast(Scalar::I32) - DOUBLE.bias();
    // The bits below the point, for a number from one on.
    let mask = a.like((1 << 52) - 1) >> exponent.max(0).min(52).cast(Scalar::U32);
    let (added, reaches_one) = if how == Intrinsic::RoundTiesEven {
        let is_odd = (size & (mask + 1)).differs(0) & mask.differs(0);
        ((mask >> 1) + is_odd.cast(Scalar::U64), size.above(HALF))
    } else {
        let grows = match how {
            Intrinsic::Floor => is_negative(a),
            Intrinsic::Ceil => !is_negative(a),
            _ => a.terms.of(false),
        };
        (grows.select(mask, 0), grows & size.differs(0))
    };
    sign | size.below(ONE).select(reaches_one.select(a.like(ONE), 0), (size + added) & !mask)
}

pub fn from_unsigned([integer]: [Term; 1]) -> Term {
    DOUBLE.pack(Unpacked { significand: integer, exponent: integer.terms.number(Scalar::I32, 0) })
}

/// The whole part of the magnitude, or the highest `U64`. NaN gives zero.
pub fn whole_magnitude([a]: [Term; 1]) -> Term {
    let Unpacked { significand, exponent } = DOUBLE.unpack(a);
    let shift = exponent.like(11) - exponent;
    let whole = shift.below(64).select((significand << 11) >> shift.cast(Scalar::U32), 0);
    is_nan(a).select(a.like(0), shift.at_least(0).select(whole, -1))
}

/// It saturates, as `as` does. `whole` is the result of [`whole_magnitude`].
pub fn to_integer<'a>(a: Term<'a>, whole: Term<'a>, to: Scalar) -> Term<'a> {
    let highest = (1 << (to.bits() - u32::from(to.is_signed()))) - 1;
    let lowest =
        if to.is_signed() { whole.like(0) - whole.min(highest + 1) } else { whole.like(0) };
    is_negative(a).select(lowest, whole.min(highest)).cast(to)
}

/// From the bits of an `f32`, as a `U64`.
pub fn widen([single]: [Term; 1]) -> Term {
    convert(single, SINGLE, DOUBLE)
}

/// To the bits of an `f32`, as a `U64`.
pub fn narrow([double]: [Term; 1]) -> Term {
    convert(double, DOUBLE, SINGLE)
}

fn convert(bits: Term, from: Format, to: Format) -> Term {
    let [old_sign, new_sign] = [from, to].map(|format| format.fraction + format.exponent);
    let size = bits & ((1 << old_sign) - 1);
    let payload = bits << (64 - from.fraction) >> (64 - to.fraction);
    let nan = payload | (to.infinity() | 1 << (to.fraction - 1));
    let non_finite = size.above(from.infinity()).select(nan, to.infinity());
    let unsigned = size.below(from.infinity()).select(to.pack(from.unpack(bits)), non_finite);
    (bits >> old_sign << new_sign) | unsigned
}
