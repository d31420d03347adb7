use super::small;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn literals(n: u32) -> (u8, u32, u32, bool, u64, u32) {
    let typed_later = 200;
    let wrapped = u8::wrapping_add(typed_later, n as u8 * 3);
    let by_default = -1;
    let mut total = 0;
    let mut seen = None;
    for i in 0..n {
        total += i;
        seen = seen.or(Some(i));
    }
    let is_double = 0.1 + 0.2 != 0.3;
    let wide = 1 << 40;
    let converted = n.try_into().unwrap_or(0u8);
    (
        wrapped,
        (by_default >> 1) as u32,
        total + seen.unwrap_or_default(),
        is_double,
        wide | u64::from(n),
        converted.into(),
    )
}

#[test]
fn literals_take_their_types_from_later_use() {
    check(Literals::new, literals, &small());
}

#[gpu_kernel]
fn coercions(n: u32) -> (u32, usize, bool, f32) {
    let array = [n, 2, 3];
    let (once, twice) = (&n, &&n);
    let slice: Option<&[u32]> = if n > 3 { Some(&array) } else { None };
    let never = if n > 100 { return (0, 0, false, 0.0) } else { once + 1 };
    let mut empty = [Default::default(); 2];
    empty[n as usize % 2] = 1.5;
    let length = slice.map_or(0, <[u32]>::len);
    (twice.pow(2) + never * once, length, once == *twice && array == [5, 2, 3], empty[0] * 2.0)
}

#[test]
fn references_and_arrays_coerce() {
    check(Coercions::new, coercions, &small());
}

#[gpu_kernel]
fn function_named_as_a_type(n: u32) -> Option<f32> {
    fn f32(n: u32) -> f32 {
        n as f32
    }
    None::<f32>.or(Some(f32(n)))
}

#[test]
fn a_generic_argument_is_a_type_first() {
    check(FunctionNamedAsAType::new, function_named_as_a_type, &small());
}
