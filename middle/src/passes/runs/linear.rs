//! Arithmetic on *linear* integers, which are a `base` plus the lane, wrapping.
//!
//! Each function writes guards on the bases under which its result is right for every lane.

use super::RUN_LANES;
use crate::builder::Term;
use twinkernel_ir::{BinaryOp, Comparison, Operand, Scalar, SiteId, Statement};

const LAST_LANE: i128 = RUN_LANES as i128 - 1;

/// With shorter rows than this, most vectors would hold the end of one.
const SHORTEST_ROW: i128 = 4 * RUN_LANES as i128;

pub fn can_count(scalar: Scalar) -> bool {
    scalar.is_integer() && scalar.bits() >= 32
}

/// Whether a row's width is unknown, or known to be long enough.
pub fn may_be_long(width: Operand) -> bool {
    width.as_literal().is_none_or(|width| width.integer() >= SHORTEST_ROW)
}

#[derive(Clone, Copy)]
pub struct Guards(pub SiteId);

impl Guards {
    pub fn assume(self, condition: Term) {
        condition.terms.write(|b| {
            b.push(Statement::check(condition.operand, self.0));
            condition.operand
        });
    }

    /// The lanes rise, with no wrap between them.
    pub fn rising(self, base: Term) {
        let largest = (1 << (base.bits() - i128::from(base.scalar().is_signed()))) - 1;
        self.assume(base.at_most(largest - LAST_LANE));
    }

    /// The quotient of all lanes, and the base of their remainders.
    pub fn divide<'a>(self, base: Term<'a>, width: Term<'a>) -> (Term<'a>, Term<'a>) {
        self.rising(base);
        if base.scalar().is_signed() {
            self.assume(base.at_least(0) & width.above(0));
        }
        let remainder = base.binary(BinaryOp::Remainder, width);
        self.assume((width - remainder).above(LAST_LANE));
        (base / width, remainder)
    }

    /// The base of the lanes' bits under a mask of low bits.
    pub fn low_bits<'a>(self, base: Term<'a>, mask: Term<'a>) -> Term<'a> {
        let low = base & mask;
        self.assume((mask & (mask + 1)).equals(0) & unsigned(mask - low).at_least(LAST_LANE));
        low
    }

    /// What all lanes give, with the linear value on the left.
    pub fn compare<'a>(self, base: Term<'a>, comparison: Comparison, bound: Term<'a>) -> Term<'a> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let distance = unsigned(bound - base);
        match comparison {
            Equal | NotEqual => {
                self.assume(distance.above(LAST_LANE));
                return base.terms.of(comparison == NotEqual);
            }
            Less | GreaterOrEqual => self.assume((distance - 1).at_least(LAST_LANE)),
            LessOrEqual | Greater => self.assume(distance.at_least(LAST_LANE)),
        }
        self.rising(base);
        base.compare(comparison, bound)
    }

    /// Assumes that the comparison holds for all lanes.
    pub fn require<'a>(self, base: Term<'a>, comparison: Comparison, bound: Term<'a>) {
        use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
        match comparison {
            // The runtime tests a load in this form, so rustc keeps only one of the two.
            Less if base.scalar() == Scalar::U32 => {
                let end = base.cast(Scalar::U64) + i128::from(RUN_LANES);
                self.assume(end.at_most(bound.cast(Scalar::U64)));
            }
            Less | LessOrEqual => {
                self.rising(base);
                self.assume((base + LAST_LANE).compare(comparison, bound));
            }
            Greater | GreaterOrEqual => {
                self.rising(base);
                self.assume(base.compare(comparison, bound));
            }
            _ => self.assume(self.compare(base, comparison, bound)),
        }
    }
}

fn unsigned(term: Term) -> Term {
    term.bitcast(if term.bits() == 64 { Scalar::U64 } else { Scalar::U32 })
}
