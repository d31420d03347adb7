//! The methods of `Option` and `Result`.

// Each method is called, even where a shorter one would do.
#![allow(clippy::map_flatten, clippy::or_then_unwrap)]

use super::compare::{compare, equal};
use twinkernel_tests::pairs;

const OPTIONS: &[Option<u32>] = &[None, Some(0), Some(3), Some(8)];
const RESULTS: &[Result<u32, i8>] = &[Ok(0), Ok(5), Err(-1), Err(4)];

compare! {
    fn options(a: Option<u32>, b: Option<u32>) in pairs(OPTIONS, OPTIONS);
    options: [Option<u32>; 21] = [
        a.map(|x| x + 1), a.and(b), a.and_then(|x| x.checked_sub(1)), a.filter(|x| *x > 2),
        a.or(b), a.or_else(|| b.map(|y| y * 2)), a.xor(b), a.zip(b).map(|(x, y)| x * 10 + y),
        a.zip(b).unzip().1, a.as_ref().copied(), b.as_ref().cloned(), a.map(|_| b).flatten(),
        a.max(b), Option::default(), 7.into(),
        { let mut a = a; let old = a.take(); old.xor(a) },
        { let mut a = a; a.take_if(|x| *x > 2); a },
        { let mut a = a; let old = a.replace(5); old.min(a) },
        { let mut a = a; *a.insert(5) += 1; a },
        { let mut a = a; *a.get_or_insert(5) += 1; a },
        { let mut a = a; if let Some(x) = a.as_mut() { *x += 1; } a },
    ] by equal;
    values: [u32; 9] = [
        a.or(Some(1)).unwrap(), a.or(Some(2)).expect("one is there"), a.unwrap_or(4),
        a.unwrap_or_else(|| b.unwrap_or(5)), a.unwrap_or_default(), a.map_or(6, |x| x * 2),
        a.map_or_else(|| b.unwrap_or(7), |x| x * 3),
        { let mut seen = 9; a.inspect(|x| seen = *x).map_or(1, |_| 2) + seen },
        { let mut a = a; *a.get_or_insert_default() },
    ] by equal;
    results: [Result<u32, u32>; 3] = [
        a.ok_or(1), a.ok_or_else(|| b.unwrap_or(2)),
        a.map(|x| b.ok_or(x)).transpose().map(|x| x.unwrap_or(3)),
    ] by equal;
    tests: [bool; 6] = [
        a.is_some(), a.is_none(), a.is_some_and(|x| x > 2), a.is_none_or(|x| x > 2), a == b, a < b,
    ] by equal;
}

compare! {
    fn results(a: Result<u32, i8>, b: Result<u32, i8>) in pairs(RESULTS, RESULTS);
    results: [Result<u32, i8>; 10] = [
        a.map(|x| x + 1), a.map_err(|e| -e), a.and(b), a.and_then(|x| if x > 2 { b } else { Err(9) }),
        a.or(b), a.or_else(|e| if e < 0 { b } else { Ok(9) }), a.map(|_| b).flatten(), a.min(b),
        a.as_ref().copied().map_err(|e| *e),
        { let mut a = a; if let Err(e) = a.as_mut() { *e += 1; } a },
    ] by equal;
    values: [u32; 10] = [
        a.or(Ok::<u32, i8>(1)).unwrap(), a.or(Ok::<u32, i8>(2)).expect("one is there"),
        a.and(Err::<u32, i8>(3)).unwrap_err() as u32, a.unwrap_or(4),
        a.unwrap_or_else(|e| e as u32), a.unwrap_or_default(), a.map_or(6, |x| x * 2),
        a.map_or_else(|e| e as u32, |x| x * 3), a.and(Err::<u32, i8>(3)).expect_err("one failed") as u32,
        { let mut seen = 9; let _ = a.inspect(|x| seen = *x).inspect_err(|_| seen = 1); seen },
    ] by equal;
    options: [Option<u32>; 3] = [
        a.ok(), a.err().map(|e| e as u32), a.map(|x| x.checked_sub(1)).transpose().map(|x| x.unwrap_or(8)),
    ] by equal;
    tests: [bool; 6] = [
        a.is_ok(), a.is_err(), a.is_ok_and(|x| x > 2), a.is_err_and(|e| e > 2), a == b, a < b,
    ] by equal;
}
