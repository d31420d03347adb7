//! 128-bit integers, and sizes of any value. The other seeds keep their sizes small.

use super::Generator;
use super::grammar::{self, Templates};
use super::types::Type;
use std::ops::Range;

/// The seeds that have them.
pub const ALL_INTEGERS: Range<u32> = 5_000_000..6_000_000;

/// Values near the edges of a word, which the compiler tries to compute in one.
const SIZE: Templates = &[
    "($I as u8 as #T)",
    "(($I & 7) as #T)",
    "($W as #T)",
    "($W as #T)",
    "($W as i32 as #T)",
    "($W as #T + $W as #T)",
    "($W as #T + 1)",
    "($W as #T * 4096 + ($T & 4095))",
    "($W as #T * ($W >> 2) as #T + $W as #T)",
    "($W as #T).wrapping_sub($W as #T)",
    "($W as #T).wrapping_sub(1)",
    "(($W as #T) << ($I & 31))",
    "($T & 0xffff_ffff)",
    "($T >> 32)",
    "$T.min($W as #T)",
    "(($T < ($W as #T)) as #T)",
    "(($T <= ($W as #T)) as #T)",
    "[1 as #T, 2, 3].get($Z).copied().unwrap_or($t)",
];

impl Generator {
    /// Whether this is a size that may have any value.
    pub fn is_whole_size(&self, ty: &Type) -> bool {
        self.has_all_integers && matches!(ty, Type::Size { .. })
    }

    pub fn uncommon_integer_type(&mut self) -> Option<Type> {
        let signed = self.chance(35);
        match self.below(10) {
            0..=3 => Some(Type::Size { signed }),
            4 | 5 => Some(Type::Integer { bits: 128, signed }),
            _ => None,
        }
    }

    pub fn whole_size(&mut self, ty: &Type) -> String {
        let own = if ty.is_signed() { grammar::SIGNED } else { grammar::UNSIGNED };
        match self.below(10) {
            0 | 1 if self.style.overflows => self.one_of(&[grammar::INTEGER_OVERFLOWING], ty),
            2 if self.style.faults => self.one_of(&[grammar::INTEGER_FAULTING], ty),
            3 => format!("({} as {ty})", self.size_at_an_edge(ty)),
            0..=6 => self.one_of(&[SIZE], ty),
            _ => self.one_of(&[grammar::INTEGER, own], ty),
        }
    }

    fn size_at_an_edge(&mut self, ty: &Type) -> String {
        let edges = ["0x7fff_ffff", "0x8000_0000", "0xffff_ffff", "0x1_0000_0000", "#T::MAX"];
        self.one_of(&[&edges, &["#T::MIN"]], ty)
    }
}
