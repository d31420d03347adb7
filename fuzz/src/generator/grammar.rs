//! The expressions of each type, as templates.
//!
//! A plain list can neither fault nor overflow. Floats use only operations that every device rounds
//! as Rust does, and nothing shows the sign of a zero or of a NaN.

pub type Templates = &'static [&'static str];

pub const ANY: Templates = &[
    "(if $B { $T } else { $t })",
    "(if $B { $T } else if $B { $T } else { $t })",
    "$O.unwrap_or($t)",
    "$O.unwrap_or_else(|@_| $T)",
    "$P.map_or($T, |@A| $T)",
    "$R.unwrap_or($t)",
    "($T, $A).0",
    "[$T, $t][$B as usize]",
    "(|@A: #A| $T)($a)",
    "(*[&{ $T }, &{ $T }][$B as usize])",
];
pub const ANY_FAULTING: Templates =
    &["$O.unwrap()", "$O.expect(\"absent\")", "(if $B || $B { $T } else { unreachable!() })"];

pub const INTEGER: Templates = &[
    "$T.wrapping_add($t)",
    "$T.wrapping_sub($t)",
    "$T.wrapping_mul($t)",
    "$T.wrapping_neg()",
    "$T.wrapping_shl($w)",
    "$T.wrapping_shr($w)",
    "$T.wrapping_pow($W & 7)",
    "$T.saturating_add($t)",
    "$T.saturating_sub($t)",
    "$T.saturating_mul($t)",
    "$T.overflowing_add($t).0",
    "$T.rotate_left($w)",
    "$T.rotate_right($w)",
    "$T.swap_bytes()",
    "$T.reverse_bits()",
    "$T.min($t)",
    "$T.max($t)",
    "$T.clamp(3, 100)",
    "$T.rem_euclid($T & 63 | 1)",
    "$T.div_euclid($T & 63 | 1)",
    "core::cmp::max($T, $t)",
    "#T::from_be_bytes($T.to_le_bytes())",
    "#T::from($B)",
    "(!$T)",
    "($T & $t)",
    "($T | $t)",
    "($T ^ $t)",
    "($T >> ($I & 7))",
    "($T << ($I & 7))",
    "($T << $W % #T::BITS)",
    "(($T >> 1) + ($T >> 1))",
    "(($T & 7) * ($T & 15))",
    "(100 - ($T & 63))",
    "($T / ($T & 63 | 1))",
    "($T % ($T & 63 | 1))",
    "($T / 7)",
    "($T / 4)",
    "($T % 8)",
    "($I as #T)",
    "($I as #T)",
    "($N as #T)",
    "($F as #T)",
    "($B as #T)",
    "($Z as #T)",
    "($C as #T)",
    "($I.count_ones() as #T)",
    "($I.leading_zeros() as #T)",
    "($I.trailing_zeros() as #T)",
    "($I.abs_diff($i) as #T)",
];
pub const SIGNED: Templates = &[
    "$T.signum()",
    "$T.wrapping_abs()",
    "$T.wrapping_div($T | 1)",
    "$T.wrapping_rem($T | 1)",
    "($T.unsigned_abs() as #T)",
    "(-($T >> 1))",
    "($T % -5)",
];
pub const UNSIGNED: Templates =
    &["$T.div_ceil($T | 1)", "$T.isqrt()", "(($T | 1).ilog2() as #T)", "($T / ($T | 1))"];
pub const INTEGER_OVERFLOWING: Templates =
    &["($T + $t)", "($T - $t)", "($T * $t)", "($T << ($I & 31))", "($T >> ($I % 40))", "$T.pow(2)"];
pub const INTEGER_FAULTING: Templates = &["($T / $T)", "($T % $T)", "$T.rem_euclid($T)"];

pub const SIZE: Templates = &[
    "($I as u8 as #T)",
    "(($I & 7) as #T)",
    "($B as #T)",
    "(($T + $t) % 251)",
    "($T * $t % 251)",
    "($T / 3)",
    "$T.min($t)",
    "($T.abs_diff($t) as #T % 251)",
    "$T.saturating_sub(2).max(0)",
];

pub const FLOAT: Templates = &[
    "($T + $t)",
    "($T + $t)",
    "($T - $t)",
    "($T * $t)",
    "($T * $T + $t)",
    "($T / 4.0)",
    "($T % 3.0)",
    "(-$T)",
    "$T.abs()",
    "$T.floor()",
    "$T.ceil()",
    "$T.round()",
    "$T.trunc()",
    "$T.fract()",
    "$T.min($t)",
    "$T.max($t)",
    "$T.clamp(-8.0, 100.0)",
    "($I as #T)",
    "($N as #T)",
    "#T::from($I as i16)",
];

pub const BOOL: Templates = &[
    "($N < $n)",
    "($N <= $n)",
    "($N > $n)",
    "($N >= $n)",
    "($E < $E)",
    "($E != $e)",
    "($A ~== $A)",
    "($A ~!= $A)",
    "($I & 1 == 0)",
    "($I % 3 != 0)",
    "($B && $B)",
    "($B || $B)",
    "($B && $B || $B)",
    "($B ^ $B)",
    "($B & $B)",
    "(!$B)",
    "$F.is_nan()",
    "$F.is_finite()",
    // As a method, it could be one of a clashing trait.
    "Option::is_some(&$P)",
    "$P.is_some_and(|@A| $B)",
    "$R.is_ok()",
    "$C.is_le()",
    "$I.overflowing_mul($i).1",
    "$I.overflowing_sub($i).1",
    "($I..$i).contains(&$I)",
];

pub const ORDERING: Templates =
    &["$I.cmp(~&$I)", "$N.partial_cmp(~&$N).unwrap_or($C)", "$C.reverse()", "$C.then($C)"];

/// The subject of these is what the `Option` holds.
pub const OPTION: Templates = &[
    "$B.then_some($T)",
    "$B.then(|@_| $T)",
    "$P.map(|@A| $T)",
    "$P.and_then(|@A| $O)",
    "$O.filter(|&@T| $B)",
    "$O.or($o)",
    "$O.xor($o)",
    "$P.and($O)",
    "$R.ok()",
];
pub const OPTIONAL_INTEGER: Templates = &[
    "$T.checked_add($t)",
    "$T.checked_sub($t)",
    "$T.checked_mul($t)",
    "$T.checked_div($t)",
    "$T.checked_rem($t)",
    "$T.checked_neg()",
    "$T.checked_shl($w)",
    "#T::try_from($I).ok()",
];

/// The subject of these is the `Ok` type, and `E` is the error's.
pub const RESULT: Templates =
    &["$O.ok_or($E)", "$P.ok_or($E).map(|@A| $T)", "$R.and_then(|@T| $R)", "$R.map_err(|@E| $E)"];
