//! An integer as two unsigned words: 64 bits in `U32`s, or 128 bits in `U64`s.
//!
//! A pair has no sign of its own, so the operations that need one are told. None has a branch.

use super::Term;
use twinkernel_ir::{BinaryOp, Comparison, Intrinsic, Scalar};

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub low: Term<'a>,
    pub high: Term<'a>,
}

fn signed(word: Term) -> Term {
    word.cast(if word.bits() == 64 { Scalar::I64 } else { Scalar::I32 })
}

/// All ones if the top bit is set, and else zero.
fn sign_fill(word: Term) -> Term {
    (signed(word) >> (word.bits() - 1)).cast(word.scalar())
}

impl<'a> Pair<'a> {
    /// A `Bool` or an integer of up to a word, extended as `as` does.
    pub fn extending(value: Term<'a>, word: Scalar) -> Self {
        let low = value.cast(word);
        Self { low, high: if value.scalar().is_signed() { sign_fill(low) } else { low.like(0) } }
    }

    /// The whole product of two words, from four products of half words.
    pub fn product(a: Term<'a>, b: Term<'a>) -> Self {
        let (half, mask) = (a.bits() / 2, (1 << (a.bits() / 2)) - 1);
        let ([a0, a1], [b0, b1]) = ([a & mask, a >> half], [b & mask, b >> half]);
        let first = a1 * b0 + ((a0 * b0) >> half);
        let second = a0 * b1 + (first & mask);
        Self { low: a * b, high: a1 * b1 + (first >> half) + (second >> half) }
    }

    fn like(self, low: i128) -> Self {
        Self { low: self.low.like(low), high: self.low.like(0) }
    }

    fn word(self) -> Scalar {
        self.low.scalar()
    }

    pub fn invert(self) -> Self {
        Self { low: !self.low, high: !self.high }
    }

    pub fn is_negative(self) -> Term<'a> {
        signed(self.high).below(0)
    }

    pub fn select(condition: Term<'a>, then: Self, otherwise: Self) -> Self {
        let low = condition.select(then.low, otherwise.low);
        Self { low, high: condition.select(then.high, otherwise.high) }
    }

    pub fn negated_if(self, condition: Term<'a>) -> Self {
        Self::select(condition, self.like(0).minus(self), self)
    }

    pub fn plus(self, other: Self) -> Self {
        let low = self.low + other.low;
        let has_zero = self.low.operand == low.like(0).operand;
        let carry = low.below(if has_zero { other.low } else { self.low });
        Self { low, high: self.high + other.high + carry.cast(self.word()) }
    }

    pub fn minus(self, other: Self) -> Self {
        let borrow = self.low.below(other.low).cast(self.word());
        Self { low: self.low - other.low, high: self.high - other.high - borrow }
    }

    pub fn times(self, other: Self) -> Self {
        let Self { low, high } = Self::product(self.low, other.low);
        Self { low, high: high + self.low * other.high + self.high * other.low }
    }

    /// Any operator but the shifts. `divide` gives the quotient of two unsigned pairs.
    pub fn binary(
        self,
        op: BinaryOp,
        other: Self,
        is_signed: bool,
        divide: impl FnOnce(Self, Self) -> Self,
    ) -> Self {
        let quotient = || {
            if !is_signed {
                return divide(self, other);
            }
            let (a, b) = (self.is_negative(), other.is_negative());
            divide(self.negated_if(a), other.negated_if(b)).negated_if(a ^ b)
        };
        match op {
            BinaryOp::Add => self.plus(other),
            BinaryOp::Subtract => self.minus(other),
            BinaryOp::Multiply => self.times(other),
            BinaryOp::Divide => quotient(),
            BinaryOp::Remainder => self.minus(quotient().times(other)),
            _ => {
                Self { low: self.low.binary(op, other.low), high: self.high.binary(op, other.high) }
            }
        }
    }

    /// Whether a debug build of Rust would panic on `+`, `-`, `*` or a shift.
    pub fn overflows(self, op: BinaryOp, other: Self, is_signed: bool) -> Term<'a> {
        let signs_differ = || self.is_negative() ^ other.is_negative();
        let changes_sign = |result: Self| result.is_negative() ^ self.is_negative();
        match (op, is_signed) {
            (BinaryOp::Add, false) => self.plus(other).compare(Comparison::Less, self, false),
            (BinaryOp::Add, true) => !signs_differ() & changes_sign(self.plus(other)),
            (BinaryOp::Subtract, false) => self.compare(Comparison::Less, other, false),
            (BinaryOp::Subtract, true) => signs_differ() & changes_sign(self.minus(other)),
            (BinaryOp::Multiply, false) => {
                let is_short = self.high.equals(0);
                let upper = is_short.select(other.high, self.high);
                let cross = Self::product(upper, is_short.select(self.low, other.low));
                let high = cross.low + Self::product(self.low, other.low).high;
                (!is_short & other.high.differs(0)) | cross.high.differs(0) | high.below(cross.low)
            }
            (BinaryOp::Multiply, true) => {
                let [a, b] = [self, other].map(|it| it.negated_if(it.is_negative()));
                let product = self.times(other);
                let is_wrong = product.is_negative() ^ signs_differ();
                a.overflows(op, b, false) | (is_wrong & (product.low | product.high).differs(0))
            }
            _ => other.compare(Comparison::GreaterOrEqual, self.like(2 * self.low.bits()), false),
        }
    }

    /// `amount` is a `U32`, taken modulo the width.
    pub fn shift_left(self, amount: Term<'a>) -> Self {
        let (near, is_near) = self.split_amount(amount);
        let low = self.low << near;
        // Two steps, since one of a whole word would not move it.
        let high = (self.high << near) | (self.low >> 1 >> (near ^ (self.low.bits() - 1)));
        Self { low: is_near.select(low, 0), high: is_near.select(high, low) }
    }

    pub fn shift_right(self, amount: Term<'a>, is_signed: bool) -> Self {
        let (near, is_near) = self.split_amount(amount);
        let (high, fill) = match is_signed {
            true => ((signed(self.high) >> near).cast(self.word()), sign_fill(self.high)),
            false => (self.high >> near, self.high.like(0)),
        };
        let low = (self.low >> near) | (self.high << 1 << (near ^ (self.low.bits() - 1)));
        Self { low: is_near.select(low, high), high: is_near.select(high, fill) }
    }

    /// The amount within a word, and whether that is all of it.
    fn split_amount(self, amount: Term<'a>) -> (Term<'a>, Term<'a>) {
        (amount & (self.low.bits() - 1), (amount & self.low.bits()).equals(0))
    }

    pub fn compare(self, comparison: Comparison, other: Self, is_signed: bool) -> Term<'a> {
        let order = |word| if is_signed { signed(word) } else { word };
        match comparison {
            Comparison::Equal => self.low.equals(other.low) & self.high.equals(other.high),
            Comparison::NotEqual => self.low.differs(other.low) | self.high.differs(other.high),
            Comparison::Greater => other.compare(Comparison::Less, self, is_signed),
            Comparison::GreaterOrEqual => other.compare(Comparison::LessOrEqual, self, is_signed),
            Comparison::Less | Comparison::LessOrEqual => {
                let by_low = self.high.equals(other.high) & self.low.compare(comparison, other.low);
                order(self.high).below(order(other.high)) | by_low
            }
        }
    }

    /// `Min` or `Max`.
    pub fn extreme(self, which: Intrinsic, other: Self, is_signed: bool) -> Self {
        let beats = if which == Intrinsic::Min { Comparison::Less } else { Comparison::Greater };
        Self::select(self.compare(beats, other, is_signed), self, other)
    }

    /// `CountOnes`, `LeadingZeros` or `TrailingZeros`.
    pub fn count(self, which: Intrinsic) -> Term<'a> {
        let [low, high] = [self.low, self.high].map(|word| word.intrinsic(which, Scalar::U32));
        match which {
            Intrinsic::LeadingZeros => self.high.equals(0).select(low + self.low.bits(), high),
            Intrinsic::TrailingZeros => self.low.equals(0).select(high + self.low.bits(), low),
            _ => low + high,
        }
    }

    pub fn reverse_bits(self) -> Self {
        let reverse = |word: Term<'a>| word.intrinsic(Intrinsic::ReverseBits, self.word());
        Self { low: reverse(self.high), high: reverse(self.low) }
    }

    /// The unsigned quotient, as in Warren's Hacker's Delight, chapter 9.
    pub fn quotient(self, divisor: Self) -> Self {
        // A divisor of one word takes the dividend word by word. The top word of a longer one
        // gives an estimate that is one too large at most.
        let is_short = divisor.high.equals(0);
        let leading = is_short.select(divisor.low, divisor.high);
        let (shift, upper) = (leading.leading_zeros(), self.high / leading);
        let rest = Self { low: self.low, high: self.high - upper * leading };
        let halved = self.shift_right(shift.like(1), false);
        let dividend = Self::select(is_short, rest.shift_left(shift), halved);
        let top = is_short.select(divisor.low << shift, divisor.shift_left(shift).high);
        let digit = dividend.normalised_quotient(top);

        let estimate = (digit >> (shift ^ (digit.bits() - 1))).max(1) - 1;
        let left = self.minus(divisor.times(Self { low: estimate, ..self.like(0) }));
        let is_short_by_one = left.compare(Comparison::GreaterOrEqual, divisor, false);
        let long = estimate + is_short_by_one.cast(self.word());
        Self { low: is_short.select(digit, long), high: is_short.select(upper, 0) }
    }

    /// The quotient by a word that has its top bit set and is above the high word. It is found in
    /// two digits of half a word, as in Knuth's algorithm D.
    pub fn normalised_quotient(self, divisor: Term<'a>) -> Term<'a> {
        let (half, mask) = (divisor.bits() / 2, (1 << (divisor.bits() / 2)) - 1);
        let (top, bottom) = (divisor >> half, divisor & mask);
        let digit = |rest: Term<'a>, next: Term<'a>| {
            let estimate = rest / top;
            let (needed, present) = (estimate * bottom, ((rest - estimate * top) << half) | next);
            let excess = (needed - present).above(divisor).select(rest.like(2), 1);
            estimate - needed.above(present).select(excess, 0)
        };
        let first = digit(self.high, self.low >> half);
        let rest = ((self.high << half) | (self.low >> half)) - first * divisor;
        (first << half) | digit(rest, self.low & mask)
    }

    /// The nearest float, whose significand must be well shorter than a word.
    pub fn to_float(self, float: Scalar, is_signed: bool) -> Term<'a> {
        if is_signed {
            let is_negative = self.is_negative();
            let magnitude = self.negated_if(is_negative).to_float(float, false);
            return is_negative.select(magnitude.negated(), magnitude);
        }
        // What is shifted out only has to decide a tie.
        let zeros = self.high.leading_zeros();
        let Self { low, high } = self.shift_left(zeros);
        let top = high | low.differs(0).cast(self.word());
        let (bits, bias, position) =
            if float == Scalar::F32 { (Scalar::U32, 127, 23) } else { (Scalar::U64, 1023, 52) };
        let exponent = zeros.like(bias + self.low.bits()) - zeros;
        top.cast(float) * (exponent.cast(bits) << position).bitcast(float)
    }

    /// As `as` does, it saturates, and NaN gives zero. The float must be no wider than a word.
    pub fn from_float(float: Term<'a>, word: Scalar, is_signed: bool) -> Self {
        if is_signed {
            let is_negative = float.below(0);
            let magnitude =
                Self::from_float(float.intrinsic(Intrinsic::Abs, float.scalar()), word, false);
            let fill = magnitude.low.like(-1);
            let highest = Self { low: fill, high: fill >> 1 };
            let limit = Self::select(is_negative, highest.invert(), highest);
            return Self::select(magnitude.is_negative(), limit, magnitude.negated_if(is_negative));
        }
        let base = 1 << word.bits();
        let scaled = float * (float.like(1) / base);
        let high = scaled.cast(word);
        let low = (float - high.cast(float.scalar()) * base).cast(word);
        Self { low: scaled.at_least(base).select(low.like(-1), low), high }
    }
}
